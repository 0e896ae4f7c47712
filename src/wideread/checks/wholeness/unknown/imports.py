"""An import of a module or a name that the project lacks, or of a package that it has never heard of."""

import re
from collections.abc import Iterator
from posixpath import basename

from wideread.checks.wholeness.unknown.evidence import Evidence, Unknown, name_sources_of
from wideread.checks.wholeness.unknown.exports import is_kept_private, missing_export
from wideread.index.imports.graph import Import, ImportGraph
from wideread.index.names.definitions import Definition
from wideread.index.names.members import Wanted
from wideread.languages import language_in
from wideread.languages.imports import Reach
from wideread.languages.name_sources import is_one

# A build writes these, so a checkout lacks them.
_BUILT = re.compile(
    r"(?:\b|_)(?:dist|build|out|esm|cjs|pkg|target|gen|generated|node_modules|version|pb2?|proto|wasm|local)(?:\b|_)"
    r"|[$+]types|[?!]|/\.\w|\.(?:R|BuildConfig)\b|\._\w+$"
)
_LINES_ABOVE = 12


def missing_imports(file: Definition, evidence: Evidence, earlier: ImportGraph) -> Iterator[Unknown]:
    """`earlier` is the graph before the change. A package that it imports is taken to be installed."""
    for statement in evidence.index.imports.imports.get(file.path, ()):
        if statement.form == "implicit":
            continue
        if statement.reach is Reach.UNRESOLVED:
            missing = _missing_module(statement, file, evidence, earlier)
        elif statement.reach is Reach.EXTERNAL:
            missing = _unheard_of(statement, file, evidence, earlier)
        else:
            missing = _missing_names(statement, file, evidence)
        for found in missing:
            is_optional = not found.doubt and _is_optional(statement, evidence)
            yield found._replace(doubt="the code may expect that") if is_optional else found


def _is_optional(statement: Import, evidence: Evidence) -> bool:
    lines = evidence.index.snapshot.load(statement.path).lines
    *above, own = lines[max(0, statement.line - _LINES_ABOVE) : statement.line]
    return bool(
        re.search(evidence.sources.optional_import, "\n".join([*above, own.removesuffix(own.lstrip())]))
    )


def _missing_names(statement: Import, file: Definition, evidence: Evidence) -> Iterator[Unknown]:
    """In Go, Rust and C#, each name that is taken from a module is a mention, and is checked as a member."""
    names_them = file.scoping.dynamic or file.scoping.imports_members
    module = evidence.resolver.modules.file_of(statement) if names_them else None
    for name in (name for name, _ in statement.names if name.isidentifier()):
        if module is None:
            return
        if is_kept_private(module, name, evidence):
            found: Unknown | None = Unknown(name, statement.line, f"{module.path} does not export `{name}`")
        elif name == "default" or evidence.resolver.exports.exported(module, name, Wanted.VALUE):
            continue
        else:
            found = missing_export(module, name, statement.line, evidence)
        if found:
            # A statement can span lines.
            lines = (
                place.line for _, place in evidence.places(name, [file.path]) if place.line >= statement.line
            )
            yield found if name == "default" else found._replace(line=min(lines, default=statement.line))


def _missing_module(
    statement: Import, file: Definition, evidence: Evidence, earlier: ImportGraph
) -> Iterator[Unknown]:
    module = statement.module
    if module.startswith("("):
        return  # It is computed.
    written = module if module.strip(".") or not file.scoping.calls_classes else statement.names[0].name
    stem = basename(written).partition(".")[0] if "/" in written else re.split(r"[.:]+", written)[-1]
    files, doubt = evidence.index.snapshot.files, ""
    is_unread = any(path not in files or not language_in(path) for path in evidence.stems.get(stem, ()))
    is_an_alias = file.scoping.default_exports and not module.startswith(".")
    is_generated = _BUILT.search(module) or (evidence.is_generating and not file.scoping.dynamic)
    # A manifest names a module that is compiled, and other files import one that is made.
    is_known = re.search(rf"[/.]{re.escape(stem)}\b", evidence.manifests) or any(
        link.module == module and link.path != file.path for link in earlier.unresolved
    )
    if is_unread or is_an_alias or is_generated or is_known:
        doubt = "the build may provide it"
    elif file.scoping.module_tree:
        doubt = evidence.makes_names(file)
    yield Unknown(written, statement.line, f"`{statement.text}` names nothing in the project", doubt)


def _unheard_of(
    statement: Import, file: Definition, evidence: Evidence, earlier: ImportGraph
) -> Iterator[Unknown]:
    package = statement.target
    known = [
        link for link in earlier.reaching(Reach.EXTERNAL) if name_sources_of(link.path) is evidence.sources
    ]
    if file.scoping.imports_members and f"/{package.replace('.', '/')}/" in f"/{file.path}":
        # It starts as the project's own packages do, as those of a sister project may too.
        package = statement.module.rpartition(".")[0]
        is_heard_of = any(link.module.startswith(package) for link in known)
    else:
        has_a_scheme = re.match(r"\w+:(?!:)", statement.module)
        is_heard_of = bool(has_a_scheme) or any(link.target == package for link in known)
        is_heard_of = is_heard_of or _is_declared(package, file, evidence)
    if not is_heard_of:
        said = f"`{package}` is not in the project, the standard library or a manifest, and was not imported before"
        is_certain = _needs_a_manifest(package, file, evidence, has_packages=bool(known))
        yield Unknown(package, statement.line, said, "" if is_certain else "it may be installed all the same")


def _is_declared(package: str, file: Definition, evidence: Evidence) -> bool:
    """A distribution's name often holds that of its module, as `PyYAML` does, and an artifact's that of its package."""
    words = re.split(r"[-_.]", package)[-1 if file.scoping.imports_members else 0 :]
    spelled = "[-_.]".join(map(re.escape, words))
    return bool(re.search(rf"(?:(?<![a-z])|py){spelled}(?:py|(?![a-z]))", evidence.manifests, re.I))


def _needs_a_manifest(package: str, file: Definition, evidence: Evidence, *, has_packages: bool) -> bool:
    """Go builds with nothing that go.mod lacks. A project of plain Python files has shown that it installs nothing."""
    language = language_in(file.path)
    if file.scoping.family != "python" or language is None or language.libraries is None:
        return file.scoping.family == "go" and bool(evidence.manifests)
    frameworks = re.split(r"[=, ]", language.libraries())
    is_famous = package in frameworks or is_one(evidence.sources.well_known_packages, package)
    return not (evidence.manifests or has_packages or is_famous or package in evidence.stems)
