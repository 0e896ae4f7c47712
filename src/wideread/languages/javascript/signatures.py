"""The parameters and arguments of JavaScript and TypeScript."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from wideread.languages.nodes import child_of_type, field_text, line_of, parts, text_of
from wideread.languages.scopes import SUPER
from wideread.languages.signatures import (
    Arguments,
    Excuse,
    Fact,
    Mark,
    Parameter,
    Passed,
    SignatureRules,
    header,
    invocation,
    last_name,
)

_FUNCTIONS = (
    "function_declaration generator_function_declaration function_expression generator_function arrow_function "
    "method_definition method_signature abstract_method_signature function_signature function_type".split()
)
_TYPES = ("class", "class_declaration", "abstract_class_declaration", "interface_declaration")
_TYPED_SCRIPT = re.compile(r"""<script\b[^>]*\blang=["']?ts""")
_READS_ARGUMENTS = re.compile(r"\barguments\s*[\[.,);]")


def _function(node: Node) -> Iterator[Fact]:
    holder = node.parent or node
    if holder.child_by_field_name("type") and holder.child_by_field_name("value") == node:
        return  # Callers see the type of the variable that holds it.
    single = node.child_by_field_name("parameter")
    listed = [single] if single else parts(node.child_by_field_name("parameters"))
    parameters = [_parameter(part, node) for part in listed if field_text(part, "pattern") != "this"]
    if _READS_ARGUMENTS.search(field_text(node, "body")):
        parameters.append(Parameter("arguments", Passed.OTHER_POSITIONS))
    is_abstract = node.type == "abstract_method_signature" or (
        node.type == "method_signature" and holder.type != "class_body" and not child_of_type(node, "?")
    )
    yield header(node, parameters, Mark.ABSTRACT * is_abstract)


def _parameter(node: Node, function: Node) -> Parameter:
    pattern = node.child_by_field_name("pattern") or node.child_by_field_name("left") or node
    name = text_of(pattern) if pattern.type in ("identifier", "rest_pattern") else "{…}"
    if pattern.type == "rest_pattern":
        return Parameter(name, Passed.OTHER_POSITIONS)
    is_optional = node.type == "optional_parameter" or child_of_type(node, "=") is not None
    return Parameter(name, has_default=is_optional or _may_be_void(field_text(node, "type"), function))


def _may_be_void(declared: str, function: Node) -> bool:
    """An argument of the type `void` can be left out, and a type parameter of the class may be that."""
    names, around = {"void"}, function.parent
    while around and declared:
        names |= {field_text(part, "name") for part in parts(around.child_by_field_name("type_parameters"))}
        around = around.parent
    return any(part.strip(": ") in names for part in declared.split("|"))


def _type(node: Node) -> Iterator[Fact]:
    is_interface = node.type not in ("class", "class_declaration", "abstract_class_declaration")
    body = node.child_by_field_name("body") or node.child_by_field_name("value")
    properties = [
        field_text(member, "name")
        for member in parts(body)
        if member.type == "property_signature" or child_of_type(member, "abstract")
        if member.type != "abstract_method_signature" and not child_of_type(member, "?")
    ]
    is_ambient = node.parent is not None and node.parent.type == "ambient_declaration"
    yield header(
        node, None, Mark.ABSTRACT * (is_interface or is_ambient or "abstract" in node.type), properties
    )


def _call(node: Node) -> Iterator[Fact]:
    callee = node.child_by_field_name("function") or node.child_by_field_name("constructor")
    listed = node.child_by_field_name("arguments")
    if callee is None or (listed and listed.type != "arguments"):
        return
    spreads = sum(argument.type == "spread_element" for argument in parts(listed))
    arguments = Arguments(len(parts(listed)) - spreads, spreads=spreads > 0)
    if callee.type == "super":
        yield from invocation(node, callee, arguments, SUPER)
    elif text_of(name := last_name(callee)) == "expectError":
        yield Excuse(line_of(node), node.end_point.row + 1)
    else:
        yield from invocation(node, name, arguments)


def _comment(node: Node) -> Iterator[Fact]:
    if re.search(r"@ts-(?:expect-error|ignore)", text_of(node)):
        # It may stand above an argument, in the middle of its call.
        around = node.parent if node.parent and node.parent.type == "arguments" else node
        below = node.next_named_sibling
        while below and below.type == "comment":
            below = below.next_named_sibling
        yield Excuse(line_of(around), max(node.end_point.row + 2, line_of(below or node)))


def _is_typescript(path: str, text: str) -> bool:
    is_typed = path.endswith((".ts", ".tsx", ".mts", ".cts", ".astro")) or (
        path.endswith((".vue", ".svelte")) and _TYPED_SCRIPT.search(text)
    )
    return bool(is_typed) and "@ts-nocheck" not in text


SIGNATURES = SignatureRules(
    {
        **dict.fromkeys(_FUNCTIONS, _function),
        **dict.fromkeys([*_TYPES, "type_alias_declaration"], _type),
        **dict.fromkeys(["call_expression", "new_expression"], _call),
        "comment": _comment,
    },
    universal=frozenset({"toString", "toLocaleString", "valueOf", "hasOwnProperty", "constructor"}),
    is_enforced=_is_typescript,
)
