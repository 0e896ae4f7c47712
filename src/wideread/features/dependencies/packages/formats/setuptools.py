"""The parsers of setup.cfg and setup.py. The script is never run: only requirements in plain strings are seen."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import replace

from wideread.domain.text import some_of
from wideread.features.dependencies.packages.formats import python
from wideread.features.dependencies.packages.formats.parsed import BadManifest, FileText, Parsed
from wideread.features.dependencies.packages.formats.values import from_ini, sounds_like_dev

_EXTRAS = "options.extras_require"

_Constants = dict[str, ast.expr]
_NAME = re.compile(r"""\b(?:name|NAME) *= *["']([\w.-]+)["']""")


def parse_config(source: FileText) -> Parsed:
    """Read setup.cfg, which often holds only the settings of other tools."""
    config, parsed, bad = from_ini(source.text if "[options" in source.text else ""), Parsed(), []
    parsed.project = config.get("metadata", "name", fallback="")
    lists = [("options", "install_requires", False), ("options", "tests_require", True)]
    if config.has_section(_EXTRAS):
        lists += [(_EXTRAS, name, sounds_like_dev(name)) for name in config.options(_EXTRAS)]
    for section, key, dev in lists:
        value = config.get(section, key, fallback="")
        if value.strip().startswith("file:") or "%(" in value:
            parsed.unseen.append(f"its {key} is kept elsewhere, and is not followed")
            continue
        for _, entry in python.requirements_in(value, 1):
            line = source.line_of(f"[{section}]", f"\n{key}", entry.name if entry else "")
            if entry:
                parsed.add(replace(entry, line=line, direct=True, dev=dev))
            else:
                bad.append(line)
    parsed.cannot_read(bad)
    parsed.says_nothing = not parsed.entries
    return parsed


def parse_script(source: FileText) -> Parsed:
    named = _NAME.search(source.text)
    parsed = Parsed(project=named[1] if named else "")
    tree = _tree(source.text) if "_require" in source.text else ast.Module([], [])
    names, computed, bad = _constants(tree), [], []
    for value, dev in _lists(tree, names):
        for item in value.elts if isinstance(value, ast.List | ast.Tuple) else [value]:
            if not (isinstance(item, ast.Constant) and isinstance(item.value, str)):
                computed.append(str(item.lineno))
                continue
            for line, entry in python.requirements_in(item.value, item.lineno):
                if entry:
                    parsed.add(replace(entry, direct=True, dev=dev))
                else:
                    bad.append(line)
    parsed.cannot_read(bad)
    if computed:
        lines = some_of(list(dict.fromkeys(computed)))
        parsed.unseen.append(f"it is not run, so the requirements that line {lines} computes are not seen")
    parsed.says_nothing = not parsed.entries
    return parsed


def _tree(text: str) -> ast.Module:
    try:
        with warnings.catch_warnings():
            # Such as for an odd escape in a string, which is no concern of ours.
            warnings.simplefilter("ignore", SyntaxWarning)
            warnings.simplefilter("ignore", DeprecationWarning)
            return ast.parse(text)
    except SyntaxError as error:
        raise BadManifest(f"it is cut off or not valid Python 3, at line {error.lineno or 1}") from None
    except (ValueError, RecursionError, MemoryError):
        raise BadManifest("it is not valid Python 3") from None


def _constants(tree: ast.Module) -> _Constants:
    """What each name is set to. One that may be changed later is marked as having more."""
    values: _Constants = {}
    changed = set()
    for node in ast.walk(tree):
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                changed |= {name} & values.keys()
                values[name] = value
            case (
                ast.AugAssign(ast.Name(name)) | ast.Attribute(ast.Name(name)) | ast.Subscript(ast.Name(name))
            ):
                changed.add(name)
    for name in changed & values.keys():
        values[name] = _and_more(values[name])
    return values


def _and_more(value: ast.expr) -> ast.expr:
    """Mark a value as incomplete: what is written out still counts, but the script may add to it."""
    more = ast.copy_location(ast.Name(""), value)
    if isinstance(value, ast.Dict):
        return ast.copy_location(ast.Dict([*value.keys, None], [*value.values, more]), value)
    return ast.List([*value.elts, more]) if isinstance(value, ast.List | ast.Tuple) else more


def _lists(tree: ast.Module, names: _Constants) -> Iterator[tuple[ast.expr, bool]]:
    def resolved(value: ast.expr) -> ast.expr:
        return names.get(value.id, value) if isinstance(value, ast.Name) else value

    for name, given in _arguments(tree):
        value = resolved(given)
        if name == "extras_require" and isinstance(value, ast.Dict):
            for key, extra in zip(value.keys, value.values, strict=True):
                yield resolved(extra), isinstance(key, ast.Constant) and sounds_like_dev(str(key.value))
        elif name in ("install_requires", "tests_require", "extras_require"):
            yield value, name == "tests_require"


def _arguments(tree: ast.Module) -> Iterator[tuple[object, ast.expr]]:
    """Yield keyword arguments and dictionary items, as some scripts gather the arguments of `setup` first."""
    for node in ast.walk(tree):
        if isinstance(node, ast.keyword):
            yield node.arg, node.value
        elif isinstance(node, ast.Dict):
            pairs = zip(node.keys, node.values, strict=True)
            yield from ((key.value, value) for key, value in pairs if isinstance(key, ast.Constant))
