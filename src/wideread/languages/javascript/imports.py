"""The imports of JavaScript and TypeScript, also in the scripts of Vue, Svelte and Astro."""

import re
from collections.abc import Iterator

from tree_sitter import Node, Tree

from wideread.languages import language_of
from wideread.languages.imports import FileImports, Form, Statement, one_line
from wideread.languages.javascript.embedded import linked_scripts
from wideread.languages.nodes import ancestors, child_of_type, field_text, line_of, nodes_at, text_of

_WORDS = re.compile(rb"import\b|require\b|from(?=\s*['\"/])|///[ \t]*<reference")
_NAMES = (b"require", b"from")
_REMNANT = re.compile(rb"""(?<![.\w])(?:require\(|from)\s*['"]([^'"\n]+)['"]\)?""")
_TYPE_IMPORT = re.compile(rb"\s*(?:import|export) type(?:of)?\b")
_REFERENCE = re.compile(r"""///\s*<reference\s+(path|types)\s*=\s*["']([^"']+)""")
_FUNCTIONS = frozenset(
    "function_declaration function_expression arrow_function method_definition generator_function "
    "generator_function_declaration".split()
)
_TYPES = frozenset(
    "type_annotation type_alias_declaration interface_declaration type_query type_arguments".split()
)

Pairs = list[tuple[str, str]]

_DECLARING_TYPES = ("interface_declaration", "type_alias_declaration")
_VALUES = ("identifier", "shorthand_property_identifier")
# A plain identifier in these is part of a type, as in `typeof x` and `space.Name`.
_WITHIN_TYPES = frozenset({"type_query", "nested_type_identifier", "type_annotation", *_DECLARING_TYPES})


def read(path: str, text: str, tree: Tree | None) -> FileImports:
    statements = list(_statements(text, tree)) if tree else []
    if language_of(path) is None:
        statements += linked_scripts(text)
    elif path.endswith((".d.ts", ".d.mts", ".d.cts")):
        statements = [statement._replace(type_only=True) for statement in statements]
    elif tree and path.endswith((".ts", ".tsx", ".mts", ".cts")):
        return FileImports(_with_type_uses(statements, text, tree), types=_declared_types(tree))
    return FileImports(statements)


def _statements(text: str, tree: Tree) -> Iterator[Statement]:
    damaged = text.encode("utf-8", "replace") if tree.root_node.has_error else b""
    for word in nodes_at(_WORDS, text, tree):
        if word.type == "comment":
            yield from _reference(word)
        elif word.type in ("import", "from") or (word.type.endswith("identifier") and word.text in _NAMES):
            around = [node for node in ancestors(word, tree) if node.type != "import"]
            if statement := _statement(word, around):
                yield statement
            elif found := _REMNANT.match(damaged, word.start_byte):
                # Syntax that the grammar lacks, such as Flow's, leaves a statement in pieces.
                yield from _remnant(word, around[-1], found)


def _remnant(word: Node, parent: Node, found: re.Match[bytes]) -> Iterator[Statement]:
    if parent.type != "import_statement" or parent.child_by_field_name("source") is None:
        written, module = (found[group].decode("utf-8", "replace") for group in (0, 1))
        line = found.string[max(0, found.start() - 200) : found.start()].rpartition(b"\n")[2]
        yield Statement(module, line_of(word), one_line(written), type_only=bool(_TYPE_IMPORT.match(line)))


def _reference(comment: Node) -> Iterator[Statement]:
    if found := _REFERENCE.match(text_of(comment)):
        module = "./" + found[2] if found[1] == "path" and not found[2].startswith(".") else found[2]
        yield Statement(module, line_of(comment), one_line(text_of(comment)), type_only=True)


def _statement(word: Node, around: list[Node]) -> Statement | None:
    node = around[-1]
    if node.type == "call_expression" and word.text != b"from":
        return _call(node, around, "dynamic" if word.type == "import" else "import")
    if (word.type, node.type) == ("import", "import_statement"):
        return _declaration(node, "import")
    if (word.type, node.type) == ("from", "export_statement"):
        return _declaration(node, "reexport")
    return None


def _declaration(node: Node, form: Form) -> Statement | None:
    clause = child_of_type(node, "import_require_clause")
    source = (clause or node).child_by_field_name("source")
    if source is None:
        return None
    bound = list(_bindings(node))
    type_only = _says_type(node) or (bool(bound) and all(is_type for *_, is_type in bound))
    names = [(name, local) for name, local, _ in bound]
    return Statement(text_of(source)[1:-1], line_of(node), one_line(text_of(node)), names, form, type_only)


def _bindings(node: Node) -> Iterator[tuple[str, str, bool]]:
    for child in node.children:
        if child.type in ("import_clause", "named_imports", "export_clause"):
            yield from _bindings(child)
        elif child.type in ("import_specifier", "export_specifier"):
            name = field_text(child, "name")
            yield name, field_text(child, "alias") or name, _says_type(child)
        elif child.type in ("namespace_import", "namespace_export", "import_require_clause"):
            yield "", text_of(child.named_child(0) if child.named_child_count else child.children[-1]), False
        elif child.type == "identifier":
            yield "default", text_of(child), False
        elif child.type == "*":
            yield "*", "*", False


def _says_type(node: Node) -> bool:
    """The grammars take Flow's `import type` and TypeScript's `export type *` for errors."""
    words = (child for child in node.children[:2] if child.type in ("type", "typeof", "ERROR"))
    return any(word.text in (b"type", b"typeof") for word in words)


def _call(call: Node, around: list[Node], form: Form) -> Statement | None:
    arguments = call.child_by_field_name("arguments")
    given = (
        [argument for argument in arguments.named_children if argument.type != "comment"] if arguments else []
    )
    if not given:
        return None
    is_literal = given[0].type in ("string", "template_string") and not child_of_type(
        given[0], "template_substitution"
    )
    kinds = {node.type for node in around}
    return Statement(
        # A computed name is kept in brackets, which no resolver finds.
        text_of(given[0])[1:-1] if is_literal else f"({one_line(text_of(given[0]))})",
        line_of(call),
        one_line(text_of(call)),
        _assigned(around[:-1]),
        form,
        type_only=not kinds.isdisjoint(_TYPES),
        in_function=not kinds.isdisjoint(_FUNCTIONS),
    )


def _assigned(around: list[Node]) -> Pairs:
    """The names in `const a = require(…)`, `const a = require(…).b` and `const {a, b: c} = require(…)`."""
    nodes = [node for node in around[-3:] if node.type != "await_expression"]
    member = field_text(nodes.pop(), "property") if nodes and nodes[-1].type == "member_expression" else ""
    bound = (
        nodes[-1].child_by_field_name("name") if nodes and nodes[-1].type == "variable_declarator" else None
    )
    if bound is None or bound.type == "identifier":
        return [(member, text_of(bound))] if bound else []
    return [
        (field_text(part, "key") or text_of(part), field_text(part, "value") or text_of(part))
        for part in bound.named_children
        if not member and part.type in ("pair_pattern", "shorthand_property_identifier_pattern")
    ]


def _declared_types(tree: Tree) -> list[str]:
    """Return the names that a file declares as types, and not also as values."""
    types, values = set(), set()
    for statement in tree.root_node.named_children:
        node = statement.child_by_field_name("declaration") or statement
        if node.type in _DECLARING_TYPES:
            types.add(field_text(node, "name"))
        else:
            values |= {field_text(part, "name") for part in (node, *node.named_children)}
    return sorted(types - values)


def _with_type_uses(statements: list[Statement], text: str, tree: Tree) -> list[Statement]:
    """Mark the imports whose names are used only as types. The compiler erases those, even without `type`."""
    open_ones = [
        statement
        for statement in statements
        if statement.text.startswith("import") and statement.form == "import"
    ]
    names = {
        local for statement in open_ones if not statement.type_only for _, local in statement.names if local
    }
    if not names or tree.root_node.has_error:
        return statements
    types, values = _uses(names, text, tree)

    def marked(statement: Statement) -> Statement:
        own = {local for _, local in statement.names}
        return statement._replace(used_as_types=bool(own & types) and not own & values)

    return list(map(marked, statements))


def _uses(names: set[str], text: str, tree: Tree) -> tuple[set[str], set[str]]:
    """Return the names that are used as types, and those that are used as values."""
    words = re.compile(rf"(?<![\w$])(?:{'|'.join(map(re.escape, names))})(?![\w$])".encode())
    types: set[str] = set()
    values: set[str] = set()
    for node in nodes_at(words, text, tree):
        if node.type == "type_identifier":
            types.add(text_of(node))
        elif node.type in _VALUES and text_of(node) not in values:
            around = {ancestor.type for ancestor in ancestors(node, tree)}
            if "import_statement" not in around:
                (types if around & _WITHIN_TYPES else values).add(text_of(node))
    return types, values
