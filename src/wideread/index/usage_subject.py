"""Which symbols a caller means by `name`, `Class.name`, `path::name`, `path:line` or `path:line:name`."""

import re
from typing import NamedTuple

from wideread.domain.errors import Cause, WidereadError
from wideread.domain.text import some_of
from wideread.index.index import Index
from wideread.index.names.definitions import Value
from wideread.index.names.symbols import Defined, Names
from wideread.workspace.snapshot import Snapshot

NAME = re.compile(r"#?(?:[^\W\d]|\$)[\w$]*[?!]?")
_AT_A_LINE = re.compile(r"(?P<path>.+?):(?P<line>\d+)(?:-\d+)?(?::(?P<name>\D.*)|:\d+)?")
_IN_A_FILE = re.compile(r"(?P<path>[^:]*(?:/[^:]*|\.\w+))::?(?P<name>.+)")
_SEPARATOR = re.compile(r"\.|::|->|(?<=\w)#")
_FORMS = "Give `name`, `Class.name`, `path::name`, `path:line` or `path:line:name`."


class Meant(NamedTuple):
    """A name, and the definitions of it that fit what was asked. It has none if the project does not define it."""

    name: str
    symbols: list[Defined]


def meant_by(written: str, index: Index) -> Meant:
    names, snapshot = index.names, index.snapshot
    written = written.strip().strip("`").removesuffix("()")
    if found := _AT_A_LINE.fullmatch(written):
        return _at_a_line(_file(found["path"], snapshot), int(found["line"]), found["name"], index)
    if (found := _IN_A_FILE.fullmatch(written)) and ("/" in found["path"] or snapshot.find(found["path"])):
        return _by_name(found["name"], _file(found["path"], snapshot), names)
    meant = _by_name(written, None, names)
    if not meant.symbols and "." in written and snapshot.find(written):
        raise WidereadError(Cause.INVALID_ARGUMENT, f"symbol: {written} is a file.", suggestion=_FORMS)
    return meant


def _file(written: str, snapshot: Snapshot) -> str:
    paths = snapshot.find(written)
    if len(paths) != 1:
        why = snapshot.omitted.get(snapshot.relative(written))
        problem = (
            f"could be {some_of(paths)}" if paths else f"was left out ({why})" if why else "is no file here"
        )
        raise WidereadError(Cause.INVALID_ARGUMENT, f"symbol: {written} {problem}.", suggestion=_FORMS)
    return paths[0]


def _by_name(written: str, path: str | None, names: Names) -> Meant:
    *qualifiers, name = _SEPARATOR.split(written)
    if not NAME.fullmatch(name) or not all(qualifiers):
        raise WidereadError(Cause.INVALID_ARGUMENT, f"symbol: {written!r} is not a name.", suggestion=_FORMS)
    named = names.definitions(name, [path] if path else None)
    symbols = [symbol for symbol in named if _is_within(symbol, qualifiers)]
    # A local variable or a parameter is meant only if nothing else fits.
    symbols = [symbol for symbol in symbols if not _is_a_local_variable(symbol)] or symbols
    if qualifiers and not symbols:
        symbols = _inherited(qualifiers[-1], name, names)
    if path and not symbols and not qualifiers:
        lines = [occurrence.line for occurrence in names.search(name, [path]).get(path, ())]
        symbols = next(filter(None, (names.referred_to(path, line, name) for line in lines)), [])
    if path and not symbols:
        raise WidereadError(
            Cause.INVALID_ARGUMENT, f"symbol: {path} does not define {written}.", suggestion=_FORMS
        )
    return Meant(name, symbols)


def _is_within(symbol: Defined, qualifiers: list[str]) -> bool:
    """Return True if the names before the symbol's own are its classes, or the end of its module's path."""
    folders, _, file = symbol.path.rpartition("/")
    module = [*folders.split("/"), file.partition(".")[0]]
    around = symbol.symbol.split(".")[:-1]
    places = ([*module, *around], [*module[:-1], *around])
    return not qualifiers or any(place[-len(qualifiers) :] == qualifiers for place in places)


def _is_a_local_variable(symbol: Defined) -> bool:
    return bool(symbol.declarations) and symbol.kind == "variable" and symbol.declarations[0].is_local


def _inherited(owner: str, name: str, names: Names) -> list[Defined]:
    types = [symbol.declarations[0] for symbol in names.definitions(owner) if symbol.declarations]
    members = (
        names.resolver.follow(found, Value("definition", (found,)), steps)
        for found in types
        for steps in ([name], [name, "("])
        if found.is_type
    )
    return list(dict.fromkeys(names.defined(found) for value in members if value for found in value.means))


def _at_a_line(path: str, line: int, written: str | None, index: Index) -> Meant:
    names, file = index.names, index.snapshot.load(path)
    line = next((number for number, origin in enumerate(file.origins, 1) if origin.line == line), line)
    if not 0 < line <= len(file.lines):
        raise WidereadError(Cause.INVALID_ARGUMENT, f"symbol: {path} has no line {line}.", suggestion=_FORMS)
    words = list(dict.fromkeys(NAME.findall(file.lines[line - 1].replace("?", " ").replace("!", " "))))
    wanted = [_SEPARATOR.split(written)[-1]] if written else words[:12]
    here = [
        symbol
        for word in wanted
        for symbol in names.definitions(word, [path])
        if line in (symbol.line, *(found.scope.line for found in symbol.declarations if found.path == path))
    ]
    if here:
        first = next((symbol for symbol in here if not _is_a_local_variable(symbol)), here[0])
        return Meant(first.name, [first])
    if written and any(place.line == line for place in names.search(wanted[0], [path]).get(path, ())):
        return Meant(
            wanted[0], names.referred_to(path, line, wanted[0]) or _by_name(wanted[0], None, names).symbols
        )
    if written:
        return _by_name(written, path, names)
    if file.lines[line - 1].lstrip().startswith("@") and line < len(file.lines):
        # A decorator or an annotation belongs to the definition below it.
        return _at_a_line(path, line + 1, None, index)
    return _around(path, line, index)


def _around(path: str, line: int, index: Index) -> Meant:
    if file := index.names.resolved_file(path):
        scopes = (found for found in file.in_file if found.scope.line <= line <= found.scope.end_line)
        symbols = [index.names.defined(found) for found in scopes if found.name]
    else:
        symbols = [
            Defined(path, found.line, found.end_line, found.qualified_name, found.kind)
            for found in index.symbols(path)
            if found.line <= line <= found.end_line
        ]
    if not symbols:
        message = f"symbol: nothing is defined at {path}:{line}."
        raise WidereadError(Cause.INVALID_ARGUMENT, message, suggestion=_FORMS)
    return Meant(symbols[-1].name, symbols[-1:])
