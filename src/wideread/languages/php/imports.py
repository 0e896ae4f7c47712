"""PHP: what a file declares, `use`s, requires, and names with no import. Every name is given in full.

A function's name ends in `()`, as it may be spelled like a class.
"""

from collections.abc import Iterator
from posixpath import basename, normpath

from tree_sitter import Node, Tree

from wideread.languages.imports import FileImports, Statement, one_line
from wideread.languages.nodes import ancestors, child_of_type, field_text, line_of, parts, text_of
from wideread.languages.parse import captured

_NAME = "[(name) (qualified_name) (relative_name)]"
_PATTERNS = f"""
(namespace_definition) @namespace
(namespace_use_declaration) @use
[(class_declaration) (interface_declaration) (trait_declaration) (enum_declaration) (function_definition)] @define
[(require_expression) (require_once_expression) (include_expression) (include_once_expression)] @require
(function_call_expression function: {_NAME} @function)
(named_type {_NAME} @class)
(base_clause {_NAME} @class)
(class_interface_clause {_NAME} @class)
(use_declaration {_NAME} @class)
(attribute {_NAME} @class)
(object_creation_expression {_NAME} @class)
(scoped_call_expression scope: {_NAME} @class)
(scoped_property_access_expression scope: {_NAME} @class)
(class_constant_access_expression . {_NAME} @class)
(binary_expression operator: "instanceof" right: {_NAME} @class)
"""
_FUNCTIONS = frozenset({"function_definition", "method_declaration", "anonymous_function", "arrow_function"})


def read(path: str, text: str, tree: Tree | None) -> FileImports:
    if tree is None:
        return FileImports([])
    statements: list[Statement] = []
    defines, named = [], set()
    namespace = ""
    aliases: dict[str, str] = {}
    for kind, node in captured(tree, _PATTERNS):
        if kind == "namespace":
            namespace, aliases = field_text(node, "name"), {}
        elif kind == "define":
            ending = "()" * (node.type == "function_definition")
            defines.append(_within(namespace, field_text(node, "name") + ending))
        elif kind == "require":
            statements.append(_required(path, node, tree))
        elif kind == "use":
            for name, local in _used(node):
                aliases[local.lower()] = name
                named.add(name)
                statements.append(Statement(name, line_of(node), one_line(text_of(node))))
        else:
            name = _in_full(text_of(node) + "()" * (kind == "function"), namespace, aliases)
            if name not in named:
                named.add(name)
                statements.append(Statement(name, line_of(node), text_of(node), form="implicit"))
    return FileImports(statements, defines=defines)


def _used(declaration: Node) -> Iterator[tuple[str, str]]:
    """Yield each name of a `use`, with what the file calls it."""
    prefix = text_of(child_of_type(declaration, "namespace_name"))
    group = child_of_type(declaration, "namespace_use_group") or declaration
    clauses = [clause for clause in parts(group) if clause.type == "namespace_use_clause"]
    for clause in clauses:
        # Outside a group, the grammar gives the first clause the keyword that holds for them all.
        marked = (declaration, clauses[0] if group == declaration else clause)
        ending = "()" * any(child_of_type(node, "function") for node in marked)
        name = _within(prefix, text_of(clause.named_child(0)))
        yield name + ending, (field_text(clause, "alias") or name.rpartition("\\")[2]) + ending


def _in_full(written: str, namespace: str, aliases: dict[str, str]) -> str:
    first, slash, rest = written.partition("\\")
    if first in ("", "namespace"):
        return _within(namespace if first else "", rest)
    return aliases.get(first.lower(), _within(namespace, first)) + slash + rest


def _within(namespace: str, name: str) -> str:
    return f"{namespace}\\{name}".lstrip("\\")


def _required(path: str, node: Node, tree: Tree) -> Statement:
    argument = next(iter(parts(node)), node)
    return Statement(
        # A computed name is kept in brackets, which no resolver finds.
        _path_in(argument, basename(path)) or f"({one_line(text_of(argument))})",
        line_of(node),
        one_line(text_of(node)),
        in_function=any(around.type in _FUNCTIONS for around in ancestors(node, tree)),
    )


def _path_in(node: Node, file: str) -> str | None:
    """Work out a path that is made of literals, `__DIR__`, `__FILE__` and `dirname`. `.` is the file's folder."""
    inner = parts(node)
    if node.type in ("string", "encapsed_string"):
        return text_of(node)[1:-1] if all(part.type == "string_content" for part in inner) else None
    if node.type == "name":
        return {"__DIR__": ".", "__FILE__": f"./{file}", "DIRECTORY_SEPARATOR": "/"}.get(text_of(node))
    if node.type in ("parenthesized_expression", "argument") or field_text(node, "operator") == ".":
        pieces = [_path_in(part, file) for part in inner]
        return None if None in pieces else "".join(filter(None, pieces))
    arguments = parts(node.child_by_field_name("arguments"))
    if field_text(node, "function").lstrip("\\") == "dirname" and arguments:
        start, levels = _path_in(arguments[0], file), text_of(arguments[1]) if arguments[1:] else "1"
        if start and len(levels) == 1 and levels in "123456789":
            return normpath(start + "/.." * int(levels))
    return None
