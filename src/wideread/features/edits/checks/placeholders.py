"""Comments that stand in for code which the model did not write out."""

import re

from wideread.features.edits.model import EditBlock, Reason, Rejected

_PROSE_ENDINGS = (".md", ".mdx", ".markdown", ".rst", ".adoc", ".txt")
_ELLIPSIS = r"(?:\.\.\.+|\u2026)"
_COMMENT = re.compile(
    rf"(?:^|\s)(?:#+|//+|\{{?/\*+|<!--|\{{#|--|;+|\"\"\"(?={_ELLIPSIS}))(.*)|^\s*([\[(]?{_ELLIPSIS}\s.*)"
)
_PROSE_COMMENT = re.compile(rf"<!--(.*)|^\s*([\[(]?{_ELLIPSIS}\s.*)")
_CODE = (
    r"(?:code|file|function|method|class|module|implementation|logic|body|content|component|import|field|"
    r"test|case|line|route|handler|prop|propertie|setting|config|style|definition|section|member|block|loop)s?"
)
_OTHER = r"(?:rest|remainder|remaining|existing|previous|original|other|same|more|everything else|unchanged)"
_STAYS = (
    r"(?:(?:is |are |remains? |stays? |left |kept )?(?:unchanged|unmodified|the same|as (?:is|before|above))"
    r"|omitted|elided|truncated)(?: for brevity)?"
)
_PLACEHOLDER = re.compile(
    rf"(?:the |all |keep |your )*{_OTHER} (?:of )?(?:the |your )?(?:\S+ )?{_CODE}(?: (?:goes )?here| follows)?"
    rf"|(?:the |all |keep )*{_OTHER}(?: \S+){{0,4}} {_STAYS}(?: here| below| above)?"
    rf"|(?:\S+ )?{_CODE} {_STAYS}"
    r"|unchanged|same as before|no changes? (?:here|below|above)|.*\b(?:omitted|elided) for brevity"
)
_AFTER_AN_ELLIPSIS = re.compile(rf"\W*{_ELLIPSIS}\W*(?:the |keep )*(?:{_OTHER}|omitted|etc)\b")
_TRAILS_OFF = re.compile(rf"\W*(?:{_ELLIPSIS}|rest of |remaining )")


def refuse_placeholders(block: EditBlock) -> None:
    """A bare `...` is code, and a comment that OLD has too is the file's own."""
    comment_in = _PROSE_COMMENT if block.path.lower().endswith(_PROSE_ENDINGS) else _COMMENT
    known = {line.strip() for line in block.old}
    growth = len(block.new) - len(block.old)
    for line in block.new:
        found = line.strip() not in known and len(line) < 200 and comment_in.search(line)
        is_alone = bool(found and not line[: found.start()].strip())
        if (
            found
            and (is_alone or growth < 0)
            and _stands_in_for_code((found[1] or found[2] or "").lower(), growth)
        ):
            raise Rejected(Reason.PLACEHOLDER, f"NEW has a comment in place of code: {line.strip()}")


def _stands_in_for_code(comment: str, growth: int) -> bool:
    """The more lines an edit drops, the less it takes to suspect a comment."""
    words = " ".join(re.findall(r"\w+", comment))
    if _AFTER_AN_ELLIPSIS.match(comment) or (growth < 0 and _TRAILS_OFF.match(comment)):
        return True
    is_heading = growth > 0 and re.fullmatch(rf"{_OTHER} (?:\S+ )?{_CODE}", words)
    # "Other settings" above added lines is a heading, unless it trails off or says "code".
    if is_heading and not re.search(rf"{_ELLIPSIS}|\bcode\b|\brest\b", comment):
        return False
    return _PLACEHOLDER.fullmatch(words) is not None
