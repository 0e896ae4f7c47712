"""The parameters and arguments of Python, with the constructors of dataclasses and named tuples."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from wideread.languages.nodes import child_of_type, field_text, line_of, parts, text_of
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

# Any other decorator may return something that is called in another way.
_KEEP_THE_PARAMETERS = frozenset(
    "staticmethod classmethod abstractmethod overload override final cache lru_cache deprecated contextmanager "
    "asynccontextmanager no_type_check dataclass total_ordering runtime_checkable".split()
)
_OF_THE_CLASS = ("__new__", "__init_subclass__", "__class_getitem__")
_EXPECTS_AN_ERROR = re.compile(r"(?i:raises|suppress)\w*\([^)]*\b(?:TypeError|Exception)\b")
_SILENCED = re.compile(
    r"(?:type|pyright|ty): *ignore(?!\[)|call-arg|call-overload|reportCallIssue|\[abstract"
)
_SILENCED_FOR_PYLINT = re.compile(r"no-value-for-parameter|too-many-function-args|unexpected-keyword-arg")


def _decorators(node: Node) -> dict[str, Node]:
    found = [parts(part)[0] for part in parts(node.parent) if part.type == "decorator" and parts(part)]
    return {text_of(last_name(part.child_by_field_name("function") or part)): part for part in found}


def _options(call: Node | None) -> dict[str, str]:
    given = parts(call.child_by_field_name("arguments")) if call else []
    return {field_text(argument, "name"): field_text(argument, "value") for argument in given}


def _function(node: Node) -> Iterator[Fact]:
    decorators = _decorators(node).keys()
    marks = Mark.REWRITTEN * bool(decorators - _KEEP_THE_PARAMETERS)
    marks |= Mark.ABSTRACT * ("abstractmethod" in decorators)
    if "classmethod" in decorators or field_text(node, "name") in _OF_THE_CLASS:
        marks |= Mark.BOUND
    elif "staticmethod" not in decorators:
        marks |= Mark.RECEIVER
    yield header(node, _parameters(node.child_by_field_name("parameters")), marks)


def _parameters(listed: Node | None) -> list[Parameter]:
    found: list[Parameter] = []
    passed = Passed.EITHER_WAY
    for node in parts(listed):
        name = parts(node)[0] if node.type.endswith("parameter") else node
        if node.type == "positional_separator":
            found = [parameter._replace(passed=Passed.BY_POSITION) for parameter in found]
        elif name.type == "dictionary_splat_pattern":
            found.append(Parameter(text_of(name), Passed.OTHER_NAMES))
        elif name.type in ("list_splat_pattern", "keyword_separator"):
            found += [Parameter(text_of(name), Passed.OTHER_POSITIONS)] if parts(name) else []
            passed = Passed.BY_NAME
        else:
            found.append(Parameter(text_of(name), passed, "default" in node.type))
    return found


def _class(node: Node) -> Iterator[Fact]:
    decorators = _decorators(node)
    bases = parts(node.child_by_field_name("superclasses"))
    names = {text_of(base).partition("[")[0].replace("=", ".").rpartition(".")[2].strip() for base in bases}
    has_a_metaclass = (
        any(field_text(base, "name") == "metaclass" for base in bases) and "ABCMeta" not in names
    )
    marks = Mark.REWRITTEN * (has_a_metaclass or bool(decorators.keys() - _KEEP_THE_PARAMETERS))
    marks |= Mark.ABSTRACT * bool(names & {"ABC", "ABCMeta", "Protocol"})
    options = _options(decorators.get("dataclass"))
    if "dataclass" not in decorators and "NamedTuple" not in names:
        yield header(node, None, marks)
    elif "init" in options or "" in options or _has_conditional_fields(node):
        yield header(node, None, marks | Mark.REWRITTEN)
    else:
        yield header(node, list(_fields(node, options.get("kw_only", "False"))), marks | Mark.FIELDS)


def _has_conditional_fields(node: Node) -> bool:
    body = node.child_by_field_name("body")
    return bool(body and child_of_type(body, "if_statement", "try_statement"))


def _fields(node: Node, keyword_only: str) -> Iterator[Parameter]:
    for statement in parts(node.child_by_field_name("body")):
        field = child_of_type(statement, "assignment")
        declared = field_text(field, "type") if field else ""
        if declared.endswith("KW_ONLY"):
            keyword_only = "True"
        elif field and declared and not re.match(r"[\w.'\"]*\bClassVar\b", declared):
            value = field.child_by_field_name("right")
            is_described = value and text_of(last_name(value.child_by_field_name("function"))) == "field"
            options = _options(value) if is_described else {}
            has_default = options.keys() & {"default", "default_factory", ""} if is_described else value
            passed = Passed.BY_NAME if options.get("kw_only", keyword_only) == "True" else Passed.EITHER_WAY
            if options.get("init") != "False":
                yield Parameter(field_text(field, "left"), passed, bool(has_default))


def _call(node: Node) -> Iterator[Fact]:
    listed = node.child_by_field_name("arguments")
    given = [listed] if listed and listed.type == "generator_expression" else parts(listed)
    types = [argument.type for argument in given]
    labels = [
        field_text(argument, "name") if argument.type == "keyword_argument" else ""
        for argument in given
        if not argument.type.endswith("splat")
    ]
    arguments = Arguments.labelled(labels)._replace(
        spreads="list_splat" in types, spreads_names="dictionary_splat" in types
    )
    callee = node.child_by_field_name("function")
    yield from invocation(node, last_name(callee), arguments)
    if "lambda" in types and _EXPECTS_AN_ERROR.search(text_of(node)):
        yield Excuse(line_of(node), node.end_point.row + 1)


def _with(node: Node) -> Iterator[Fact]:
    if _EXPECTS_AN_ERROR.search(text_of(child_of_type(node, "with_clause"))):
        yield Excuse(line_of(node), node.end_point.row + 1)


def _try(node: Node) -> Iterator[Fact]:
    caught = (text_of(part.named_child(0)) for part in parts(node) if part.type == "except_clause")
    if (body := node.child_by_field_name("body")) and any("TypeError" in text for text in caught):
        yield Excuse(line_of(body), body.end_point.row + 1)


def _comment(node: Node) -> Iterator[Fact]:
    if _SILENCED.search(text_of(node)) or _SILENCED_FOR_PYLINT.search(text_of(node)):
        is_in_a_call = node.parent and node.parent.type == "argument_list"
        yield Excuse(line_of(node.parent if node.parent and is_in_a_call else node), line_of(node))


SIGNATURES = SignatureRules(
    {
        "function_definition": _function,
        "class_definition": _class,
        "call": _call,
        "with_statement": _with,
        "try_statement": _try,
        "comment": _comment,
    }
)
