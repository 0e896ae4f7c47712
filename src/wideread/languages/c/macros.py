"""Blanks out the uses of the preprocessor that derail the C and C++ grammars.

The macros' definitions are in other files, so this goes by the shape of a name and what stands around it.
"""

import re

_CONTEXT_BYTES = 200
_TO_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))

_BLOCK_COMMENT = rb"/\*(?s:.*?)(?:\*/|\Z)"
_REST_OF_DIRECTIVE = rb"(?:\\\n|" + _BLOCK_COMMENT + rb"|[^\n])*+"
_LITERAL = rb"""R"\((?s:.*?)(?:\)"|\Z)|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])'"""
_DIRECTIVE = rb"#" + _REST_OF_DIRECTIVE
_CONDITIONAL = rb"#[ \t]*(?:if|el|endif|pragma|error|warning)" + _REST_OF_DIRECTIVE
_NOISE = re.compile(
    rb"(?=[/#\"'R])(?:(?P<noise>//[^\n]*|%b|%b)|%b|%b)" % (_BLOCK_COMMENT, _CONDITIONAL, _DIRECTIVE, _LITERAL)
)

_NAME = rb"(?:_*[A-Z][A-Z0-9_]{2,}|__\w+|_\w+_[A-Z_]{4,})\b"
_ARGUMENTS = rb"[ \t]*\((?:[^()]|\((?:[^()]|\([^()]{0,200}+\)){0,200}+\)){0,400}+\)"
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


def blank_macros(source: bytes) -> bytes:
    """Replace with spaces the conditionals, the comments, and the macros used as attributes."""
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
    return bool(_ATTRIBUTE_WORD.search(name)) and after[:1].isspace() and not _is_operand(after)


def _is_operand(after: bytes) -> bool:
    return after.lstrip()[:1] in b"=,;)|&"


def _spaces(text: bytes) -> bytes:
    return text.translate(_TO_SPACES)
