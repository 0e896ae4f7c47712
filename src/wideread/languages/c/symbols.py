"""The definitions of C and C++, where a declaration's name and kind are inside its declarator."""

import re

from tree_sitter import Node

from wideread.languages.symbols import (
    Nesting,
    SymbolKind,
    SymbolRule,
    SymbolRules,
    SymbolWalk,
    containers,
    definition,
)

_CONTEXT_BYTES = 200
_TO_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))

_BLOCK_COMMENT = rb"/\*(?s:.*?)(?:\*/|\Z)"
_REST_OF_DIRECTIVE = rb"(?>(?:\\\n|" + _BLOCK_COMMENT + rb"|[^\n])*)"
_LITERAL = rb"""R"\((?s:.*?)(?:\)"|\Z)|"(?>(?:\\.|[^"\\\n])*)"?|'(?:\\.|[^'\\\n])'"""
_DIRECTIVE = rb"#" + _REST_OF_DIRECTIVE
_CONDITIONAL = rb"#[ \t]*(?:if|el|endif|pragma|error|warning)" + _REST_OF_DIRECTIVE
_NOISE = re.compile(
    rb"(?=[/#\"'R])(?:(?P<noise>//[^\n]*|%b|%b)|%b|%b)" % (_BLOCK_COMMENT, _CONDITIONAL, _DIRECTIVE, _LITERAL)
)

_NAME = rb"(?:_*[A-Z][A-Z0-9_]{2,}|__\w+|_\w+_[A-Z_]{4,})\b"
_ARGUMENTS = rb"[ \t]*\((?>(?:[^()]|\((?>(?:[^()]|\([^()]{0,200}+\)){0,200})\)){0,400})\)"
_MACRO = re.compile(rb"%b|%b|\b(?P<name>%b)" % (_DIRECTIVE, _LITERAL, _NAME))
_CALL = re.compile(_ARGUMENTS)

_ATTRIBUTE_WORD = re.compile(rb"_(?:CONSTEXPR|NODISCARD|EXPLICIT|NAMESPACE|DECLS)|^Q_OBJECT$|_HEAD_EXTRA$")
_AFTER_PARAMETERS = re.compile(rb"\)(?:\s*(?:const|noexcept|override))*\Z")
_AFTER_CAST = re.compile(rb"(?:[=,?+|&-]|return)\s*\([\w\s*]*\)\Z")
_AFTER_TYPE = re.compile(rb"\b(?:void|char|short|int|long|float|double|bool|\w+_t)\Z|\*\Z")
_AFTER_CLASS_KEY = re.compile(rb"\b(?:class|struct|union)\Z")
_AFTER_NAMESPACE_NAME = re.compile(rb"\bnamespace \w+\Z")
_ENDS_DECLARATOR = re.compile(rb"\s*(?:[;{:=]|%b)" % _NAME)
_CLASS_NAME = re.compile(rb"\s+(?!final\b)\w+\s*(?:[:{]|final\b)")
_FUNCTION_NAME = re.compile(rb"\s+(?!%b)\w+\s*\(" % _NAME)
_TYPE_AND_MORE = re.compile(
    rb"\s+(?!operator\b|const\s*[*&])[A-Za-z_]\w*+(?:\s*[*&<]|::\w+[\s<*&]|\s+(?!%b\s*[;=])[A-Za-z_])" % _NAME
)
_OLD_STYLE_PARAMETERS = re.compile(rb"(?<=[\w)] )(?:OF|__P)(\(\([^()]{0,400}+\)\))")

_POINTERS = frozenset({"pointer_declarator", "reference_declarator", "array_declarator"})
_TEMPLATES = frozenset({"template_type", "template_function", "template_method"})
_QUALIFIED = frozenset({"qualified_identifier", "nested_namespace_specifier"})
_NAMES = frozenset(
    {"identifier", "field_identifier", "type_identifier", "primitive_type"}
    | {"destructor_name", "operator_name", "operator_cast"}
)
_CALL_CONVENTIONS = frozenset({"ms_call_modifier", "comment"})


def _blank_macros(source: bytes) -> bytes:
    """Blank the conditionals, comments and attribute macros. Macros are defined elsewhere, so their shape decides."""
    code = _NOISE.sub(lambda match: _spaces(match[0]) if match["noise"] else match[0], source)
    code = _OLD_STYLE_PARAMETERS.sub(lambda match: match[1][1:-1].rjust(len(match[0]) - 1) + b" ", code)
    result = bytearray(code)
    blanked_to = 0
    for match in _MACRO.finditer(code):
        start, name = match.start(), match["name"]
        if name is None or start < blanked_to:
            continue
        end = (_CALL.match(code, match.end()) or match).end()
        before = bytes(result[max(0, start - _CONTEXT_BYTES) : start]).rstrip()[-40:]
        after = code[end : end + _CONTEXT_BYTES]
        is_function = end > match.end() and _AFTER_TYPE.search(before) and _ENDS_DECLARATOR.match(after)
        if not is_function and _is_attribute(before, name, after):
            result[start:end] = _spaces(code[start:end])
            blanked_to = end
    return bytes(result)


def _is_attribute(before: bytes, name: bytes, after: bytes) -> bool:
    if _AFTER_CLASS_KEY.search(before):
        return bool(_CLASS_NAME.match(after))
    if _TYPE_AND_MORE.match(after) or _AFTER_NAMESPACE_NAME.search(before):
        return True
    if _ENDS_DECLARATOR.match(after) and _AFTER_PARAMETERS.search(before):
        return not _AFTER_CAST.search(before)
    if _FUNCTION_NAME.match(after) and _AFTER_TYPE.search(before):
        return True
    is_operand = after.lstrip()[:1] in b"=,;)|&"
    return bool(_ATTRIBUTE_WORD.search(name)) and after[:1].isspace() and not is_operand


def _spaces(text: bytes) -> bytes:
    return text.translate(_TO_SPACES)


def _declared(declarator: Node | None) -> tuple[Node | None, bool]:
    """Return the name, and True for a function: `*f(void)` is one, while `(*f)(void)` is a pointer."""
    is_function = False
    while declarator is not None and declarator.type.endswith("_declarator"):
        if declarator.type == "function_declarator":
            is_function = True
        elif declarator.type in _POINTERS:
            is_function = False
        declarator = declarator.child_by_field_name("declarator") or next(
            (child for child in declarator.named_children if child.type not in _CALL_CONVENTIONS), None
        )
    return declarator, is_function


def _without_arguments(name: Node) -> Node:
    return name.child(0) if name.type in _TEMPLATES else name


def _resolve(walk: SymbolWalk, name: Node | None, scope: Nesting) -> tuple[Node | None, Nesting]:
    """Move the qualifiers of `a::Foo<T>::bar` from the name to the scope."""
    while name is not None and name.type in _QUALIFIED:
        *qualifiers, name = name.named_children or [name.child(0)]
        if qualifiers:
            scope = scope.inside(walk.text(_without_arguments(qualifiers[0])))
    return name and _without_arguments(name), scope


def _declare(walk: SymbolWalk, node: Node, declarator: Node, scope: Nesting) -> None:
    qualified, is_function = _declared(declarator)
    name, scope = _resolve(walk, qualified, scope)
    if name is None or name.type not in _NAMES:
        return
    spelling = " ".join(walk.text(name).split())
    if name.type == "operator_cast":
        spelling, is_function = spelling.partition("(")[0].rstrip(), True
    kind: SymbolKind = "function" if is_function or node.type == "function_definition" else "variable"
    if node.type == "type_definition":
        kind = "type"
    elif is_function and scope.level == "type" and spelling == scope.path.rpartition(".")[2]:
        kind = "constructor"
    walk.define(node, name, kind, scope, spelling)


def _declaration(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    walk.visit(node.children_by_field_name("type"), scope)
    for declarator in node.children_by_field_name("declarator"):
        _declare(walk, node, declarator, scope)


def _typedef(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    """An unnamed struct or enum takes the name that the typedef gives it."""
    value, alias = node.child_by_field_name("type"), node.child_by_field_name("declarator")
    if value is None or alias is None or value.type not in _TYPE_KINDS or value.child_by_field_name("name"):
        _declaration(walk, node, scope)
        return
    inner = walk.define(node, _declared(alias)[0], _TYPE_KINDS[value.type], scope)
    walk.enter(value.child_by_field_name("body"), inner)
    for declarator in node.children_by_field_name("declarator")[1:]:
        _declare(walk, node, declarator, scope)


def _with_body(kind: SymbolKind) -> SymbolRule:
    def read(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
        body = node.child_by_field_name("body")
        name, scope = _resolve(walk, node.child_by_field_name("name"), scope)
        if body is not None:
            walk.enter(body, walk.define(node, name, kind, scope) if name else scope)

    return read


def _macro(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    """The preprocessor knows no scopes."""
    walk.define(node, node.child_by_field_name("name"), "macro", Nesting("", "module"))


_TYPE_KINDS: dict[str, SymbolKind] = {
    "class_specifier": "class",
    "struct_specifier": "struct",
    "union_specifier": "struct",
    "enum_specifier": "enum",
}

SYMBOLS = SymbolRules(
    {
        **containers("declaration_list linkage_specification template_declaration"),
        **{node_type: _with_body(kind) for node_type, kind in _TYPE_KINDS.items()},
        **dict.fromkeys(["function_definition", "declaration", "field_declaration"], _declaration),
        **dict.fromkeys(["preproc_def", "preproc_function_def"], _macro),
        "namespace_definition": _with_body("module"),
        "type_definition": _typedef,
        "alias_declaration": definition("type"),
        "concept_definition": definition("interface"),
        "enumerator": definition("variable"),
    },
    simplify=_blank_macros,
)
