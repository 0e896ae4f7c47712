"""Ruby: the files that a file requires, the constants that it defines, and those that it uses.

A use's `scope` lists the classes and modules around it, the innermost first.
"""

import re
from collections.abc import Iterator
from posixpath import basename, join, normpath

from tree_sitter import Node, Tree

from wideread.languages.imports import FileImports, Statement, one_line
from wideread.languages.nodes import ancestors, field_text, line_of, parts, text_of
from wideread.languages.parse import captured

_PATTERNS = """
[(class) (module)] @type
(assignment left: [(constant) (scope_resolution)] @assigned)
[(constant) (scope_resolution)] @constant
(call method: (identifier) @method (#match? @method "^(require(_relative|_dependency)?|load|autoload)$")) @require
"""
_CONSTANT = re.compile(r"(?:::)?[A-Z]\w*(?:::[A-Z]\w*)*")
_DEFERRING = frozenset({"method", "singleton_method", "lambda", "block", "do_block"})


def read(path: str, text: str, tree: Tree | None) -> FileImports:
    if tree is None:
        return FileImports([])
    statements: list[Statement] = []
    uses: dict[tuple[str, str], Statement] = {}
    defines: set[str] = set()
    around: list[tuple[Node, str]] = []
    done = 0
    for kind, node in captured(tree, _PATTERNS):
        around = [(body, name) for body, name in around if node.start_byte < body.end_byte]
        nesting = [name for body, name in reversed(around) if body.start_byte <= node.start_byte]
        if kind == "require":
            statements += _required(path, node, tree)
        elif kind == "assigned":
            defines.add(_within(nesting, text_of(node)))
        elif kind == "type" and (named := node.child_by_field_name("name")):
            name, body, done = (
                _within(nesting, text_of(named)),
                node.child_by_field_name("body"),
                named.end_byte,
            )
            around += [(body, name)] if body else []
            if node.child_by_field_name("superclass") or not _only_nests(body):
                defines.add(name)
            if name.endswith("Test") and path.endswith("_test.rb"):
                # Rails tells what a test is of from its name, so the test may never mention that.
                statements.append(Statement(name.removesuffix("Test"), line_of(node), name, form="implicit"))
        elif kind == "constant" and node.start_byte >= done and _CONSTANT.fullmatch(name := text_of(node)):
            scope, done = " ".join(nesting), node.end_byte
            uses.setdefault((scope, name), Statement(name, line_of(node), name, form="implicit", scope=scope))
    return FileImports([*statements, *uses.values()], defines=sorted(defines))


def _within(nesting: list[str], name: str) -> str:
    return name.removeprefix("::") if name.startswith("::") else "::".join([*nesting[:1], name])


def _only_nests(body: Node | None) -> bool:
    """Return True for a body that is opened only as the namespace of other classes and modules."""
    return bool(parts(body)) and all(part.type in ("class", "module") for part in parts(body))


def _required(path: str, call: Node, tree: Tree) -> Iterator[Statement]:
    method, arguments = field_text(call, "method"), parts(call.child_by_field_name("arguments"))
    is_lazy = method == "autoload"
    if len(arguments) != 1 + is_lazy or (field_text(call, "receiver") not in ("", "Kernel") and not is_lazy):
        return
    written = _path_in(arguments[-1], basename(path))
    if written is None and method == "load":
        return  # Many classes have a `load` of their own.
    yield Statement(
        # A computed name is kept in brackets, which no resolver finds.
        join("." * (method == "require_relative"), written)
        if written
        else f"({one_line(text_of(arguments[-1]))})",
        line_of(call),
        one_line(text_of(call)),
        form="dynamic" if is_lazy else "import",
        in_function=any(around.type in _DEFERRING for around in ancestors(call, tree)),
    )


def _path_in(node: Node, file: str) -> str | None:
    """Work out a path made of literals, `__dir__`, `__FILE__` and `File`'s methods. `.` is the file's folder."""
    if not node.named_child_count:
        literal = text_of(node) if node.type == "string_content" else None
        return {"__dir__": ".", "__FILE__": f"./{file}"}.get(text_of(node), literal)
    is_a_call = node.type == "call" and field_text(node, "receiver").lstrip(":") == "File"
    if not (is_a_call or node.type in ("string", "interpolation") or field_text(node, "operator") == "+"):
        return None
    given = [
        _path_in(part, file) for part in parts(node.child_by_field_name("arguments") if is_a_call else node)
    ]
    pieces = list(filter(None, given))
    if not pieces or None in given:
        return None
    if not is_a_call:
        return "".join(pieces)
    ways = {"join": pieces, "expand_path": pieces[::-1], "dirname": [pieces[0], ".."]}
    steps = ways.get(field_text(node, "method"))
    return join("." * steps[0].startswith("."), normpath("/".join(steps))) if steps else None
