"""Telling that a class has no member of some name, although both names are in the project."""

from wideread.domain.source import Place
from wideread.index.index import Index
from wideread.index.names.definitions import Definition

# A class that has one of these can answer to any name.
_DYNAMIC = ("__getattr__", "__getattribute__", "setattr", "metaclass", "Proxy", "prototype")


def surely_lacks(owner: str, name: str, index: Index) -> Place | None:
    """Return the place of the class `owner` if no type of that name can have the member."""
    whole = index.of_the_root()
    if not whole.definitions(owner):
        return None
    named = whole.names.definitions(owner)
    types = [
        symbol.declarations[0] for symbol in named if symbol.declarations and symbol.declarations[0].is_type
    ]
    if not types or len(types) < len(named) or whole.search.assigning(name, owner):
        return None
    # A method can be written outside its type, as in Go, in Rust and in an extension.
    if any(
        _is_written_outside(found)
        for symbol in whole.names.definitions(name)
        for found in symbol.declarations
    ):
        return None
    if any(_may_have(found, name, whole) for found in types) or named[0].path not in index.snapshot.files:
        return None
    return Place(named[0].path, named[0].line, named[0].line)


def _is_written_outside(member: Definition) -> bool:
    return bool(
        member.scope.owner or member.scope.receiver or (member.parent and member.parent.kind == "impl")
    )


def _may_have(owner: Definition, name: str, index: Index) -> bool:
    hierarchy = index.names.resolver.hierarchy
    for ancestor in hierarchy.ancestors(owner):
        file, scope = index.snapshot.load(ancestor.path), ancestor.scope
        # A decorator or an annotation on the line above can add members.
        text = file.excerpt(max(1, scope.line - 1), scope.end_line)
        is_decorated = text.lstrip().startswith(("@", "#[", "["))
        if is_decorated or any(word in text for word in (name, *_DYNAMIC)):
            return True
        if any(base.definition is None and base.written != "object" for base in hierarchy.bases(ancestor)):
            return True
    return False
