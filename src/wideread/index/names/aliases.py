"""The other names that imports and exports give to a symbol."""

from collections.abc import Collection, Iterator

from wideread.index.names.definitions import Definition, Value
from wideread.index.names.modules import Imported, scoping_of
from wideread.index.names.symbols import Names
from wideread.languages.scopes import EXPORT, USED, WHATEVER

Renaming = tuple[str, str, Value | None]
"""A file, a name that it gives, and what that name means."""


def aliases_of(
    targets: Collection[Definition], words: Collection[str], users: Collection[str], names: Names
) -> dict[str, set[str]]:
    """Return each further name of `targets`, with the files that give it.

    `words` are the names that are known so far, and `users` the files that use the targets by those.
    """
    exposing = {*users, *(target.path for target in targets)}
    aliases: dict[str, set[str]] = {}
    renamings = (found for find in (_imported, _exported, _used) for found in find(exposing, words, names))
    for path, word, value in renamings:
        if value and any(found in targets for found in value.means):
            aliases.setdefault(word, set()).add(path)
    return aliases


def doubtful_aliases(name: str, importers: Collection[str], names: Names) -> set[tuple[str, str]]:
    """Return each file and word by which these files import something called `name`, wherever it comes from."""
    return {
        (path, local)
        for path in importers
        for statement in names.resolver.modules.graph.imports.get(path, ())
        for imported, local in statement.names
        if imported.rpartition("::")[2] == name != local and local.isidentifier()
    }


def other_names_of(targets: Collection[Definition], names: Names) -> set[str]:
    """Return the words that mean `targets` by a rule of their language, or of another in its family."""
    return {word for target in targets for word in target.generated_accessors} | {
        word
        for target in targets
        if target.scoping.other_names
        if (target.is_type and target.scoping.has_usings)
        or _is_shared(target, names.resolver.modules.graph.imports)
        for word in target.scoping.other_names(target.name)
    }


def _is_shared(target: Definition, paths: Collection[str]) -> bool:
    """Return True for a property or an accessor that another language of the project can use."""
    is_an_accessor = target.kind == "function" and target.name.startswith(("get", "set"))
    is_seen_so = target.is_overridable_property if target.scoping.implicit_receivers else is_an_accessor
    others = (scoping for scoping in map(scoping_of, paths) if scoping and scoping is not target.scoping)
    return is_seen_so and any(scoping.family == target.scoping.family for scoping in others)


def _imported(exposing: Collection[str], words: Collection[str], names: Names) -> Iterator[Renaming]:
    for statement in names.resolver.modules.graph.edges:
        for name, local in statement.names:
            # What a module exports as a whole is imported under any name.
            is_whole = name in ("", "default") and statement.target in exposing
            if (name in words or is_whole) and local not in words and local.replace("$", "_").isidentifier():
                scoping = scoping_of(statement.path)
                if (
                    scoping
                    and (name or scoping.default_exports)
                    and (file := names.resolved_file(statement.path))
                ):
                    imported = Imported(statement, (name,) if name else ())
                    yield file.path, local, names.resolver.exports.imported(file, imported)


def _used(exposing: Collection[str], words: Collection[str], names: Names) -> Iterator[Renaming]:
    files = (file for file in map(names.resolved_file, exposing) if file and file.scoping.module_tree)
    for scope in (scope for file in files for scope in file.in_file):
        for name, bindings in scope.scope.names.items():
            word = name.removeprefix(USED)
            for chain, *_ in bindings if word not in (name, "*", *words) else ():
                if chain.rpartition(".")[2] in words:
                    yield scope.path, word, names.resolver.meaning(scope, f"{chain}.{WHATEVER}")


def _exported(exposing: Collection[str], words: Collection[str], names: Names) -> Iterator[Renaming]:
    for file in filter(None, map(names.resolved_file, exposing)):
        for name, bindings in file.scope.names.items():
            word = name.removeprefix(EXPORT)
            if word != name and word not in words and bindings[-1][0] in words:
                yield file.path, word, names.resolver.lookup.member(Value("definition", (file,)), word)
