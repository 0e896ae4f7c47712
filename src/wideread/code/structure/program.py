"""A snapshot's code as a whole: which files count, and what their names resolve to."""

from functools import partial
from weakref import WeakKeyDictionary

from wideread.index.hints import Role
from wideread.index.imports.extractor import IMPORTS
from wideread.index.index import Index
from wideread.index.names.extractor import SCOPES
from wideread.index.names.resolver import Resolver
from wideread.languages import has_scopes

_RESOLVERS: WeakKeyDictionary[Index, dict[str, Resolver]] = WeakKeyDictionary()


def code_paths(index: Index, start: str = "") -> list[str]:
    """Tests and examples count only where the target has no other code, or the start is one of them."""
    code = [path for path in index.snapshot.files if has_scopes(path)]
    roles = {Role.SOURCE, index.roles[start]} if start else {Role.SOURCE}
    return [path for path in code if index.roles[path] in roles] or code


def resolver_of(index: Index, start: str = "") -> Resolver:
    """One for all the diagrams of a call."""
    known = _RESOLVERS.setdefault(index, {})
    if start not in known:
        paths = dict.fromkeys(code_paths(index, start))
        index.extract([SCOPES, IMPORTS], paths)
        known[start] = Resolver(paths, partial(index.search.scopes, with_tests=False), index.imports)
        known[start].modules.read(paths)
    return known[start]
