"""Building the graph: read each file's statements, then resolve them as its language does."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache

from wideread.domain.progress import Progress
from wideread.index.extract import extract
from wideread.index.hints import Role, hinted_role
from wideread.index.imports.extractor import IMPORTS
from wideread.index.imports.graph import Import, ImportGraph, Name
from wideread.languages import imports_of, is_code, language_name
from wideread.languages.imports import FileImports, ImportResolver, Reach, Resolved, Statement, TreeResolver
from wideread.languages.project import Project
from wideread.languages.record import Imports
from wideread.store.extracts import Extracts
from wideread.workspace.snapshot import Snapshot


def build_graph(snapshot: Snapshot, store: Extracts, progress: Progress) -> ImportGraph:
    def read(files: Snapshot) -> tuple[dict[str, FileImports], dict[str, str]]:
        extracted = extract(files, store, progress, [IMPORTS], filter(imports_of, files.files))
        return {
            path: FileImports.from_json(data) for path, data in extracted[IMPORTS].items()
        }, extracted.unparsed

    @cache
    def resolver_for(family: Imports) -> ImportResolver:
        return family.resolver()(project)

    sources, unparsed = read(snapshot)
    progress.report("Resolving imports", 35)
    project = Project(
        snapshot, sources, lambda beyond: read(beyond)[0], lambda path: hinted_role(path) is Role.SOURCE
    )
    imports: dict[str, list[Import]] = {path: [] for path in unparsed}
    roots: dict[str, Mapping[str, Resolved]] = {}
    for path, source in sources.items():
        progress.check()
        resolver = resolver_for(imports_of(path))
        imports[path] = [
            _import(path, statement, link, snapshot)
            for statement in sorted(source.statements, key=lambda statement: statement.line)
            for link in resolver.resolve(path, statement)
        ]
        if isinstance(resolver, TreeResolver):
            roots[path] = resolver.roots(path)
    unsupported = _languages(path for path in snapshot.files if path not in imports)
    return ImportGraph(imports, unsupported, unparsed, roots)


def _import(path: str, statement: Statement, link: Resolved, snapshot: Snapshot) -> Import:
    is_outside = link.reach is Reach.INTERNAL and link.target not in snapshot.files
    return Import(
        path,
        statement.line,
        statement.text,
        statement.module,
        Reach.OUTSIDE if is_outside else link.reach,
        link.target or statement.module,
        tuple(map(Name._make, statement.names if link.names is None else link.names)),
        statement.form,
        statement.type_only or link.erased,
        statement.in_function,
        statement.in_test,
    )


def _languages(paths: Iterable[str]) -> dict[str, int]:
    """Count the source files of each language, by its title."""
    titles = (language_name(path) for path in paths if is_code(path))
    return dict(Counter(filter(None, titles)).most_common())
