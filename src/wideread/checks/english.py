"""The wordings by which a text shows that it does not claim a thing to be in the project."""

import re

from wideread.checks.prose import Code, Sentence

# The stems of verbs, which take "e", "ed" or "ing".
_MAKE = (
    r"(?:add|creat|introduc|defin|writ|extract|implement|mak|renam|mov|split|factor|put|giv|expos|declar|wrap"
    r"|replac|separat|refactor)"
)
_ADVICE = (
    r"(?:should|could|would|might|'d|suggest|recommend|propose|consider|need to|have to|want to|(?:you|we) can"
    r"|fix is to|option is to|better to)"
)
# Only the bare verb advises. "It creates `X`" and "in order to create `X`" describe.
_PROPOSING = re.compile(
    rf"(?:(?:^|[:;,(] ?|\b(?:then|or|and|first|next|finally|also|just|simply) ){_MAKE}e?\b"
    rf"|{_ADVICE}\b(?: \w+){{0,3}}? {_MAKE}(?:e|e?d|t?ing)?\b|\b(?:refactoring|proposal|proposed|hypothetical)\b)",
    re.I,
)
_ANOTHER_SPAN = r"`[^`]*`"
# The spans that come before this one in "`a`, `b` or `c`".
_IN_A_LIST = rf"(?:{_ANOTHER_SPAN},? (?:and |or )?)*"
# In advice, the words before a name that is new: "add a helper", "rename it to".
_INTRODUCING = re.compile(
    rf"(?:\b(?:{_MAKE}(?:e|t?ing)?|an?|new|to|into|as|named|called|like|with|e\.g\.,?|say,?|it)"
    rf"(?: (?!of |in |on |from |calls? |the )[\w-]+){{0,2}}[ (]+|[:(] ?){_IN_A_LIST}$",
    re.I,
)
# In advice, the words before a name that must exist already.
_USING = re.compile(r"\b(?:calls? to|the existing) $", re.I)
# "Call it `X`", "a new class `X`"
_NAMING = re.compile(
    rf"\b(?:(?:call|name) it|{_ADVICE} be (?:called|named)|(?:^|, )an? new(?: \w+)?) $", re.I
)
# "There is no such function `X`", "it was renamed from `X`", "I searched for `X`"
_DENIED_BEFORE = re.compile(
    r"\b(?:no|not|neither|nor|never|without|lacks?|\w+n't|cannot|instead of|rather than|formerly|used to be"
    r"|renamed from|began as|originally|previously|remove[sd]|delete[sd]|old|former|missing|non-?existent"
    r"|unlike|(?:grepp|search|look)ed for)"
    r"(?: (?:a|an|any|the|such|called|named|define[sd]?|have|has|contains?|find|see|uses?|provides?|longer"
    rf"|function|method|class|file|module|symbol|definition|of|for|separate|explicit))*[ (]+{_IN_A_LIST}$",
    re.I,
)
# "`X` does not exist", "`X` and `Y` were removed"
_DENIED_AFTER = re.compile(
    rf"(?:,? ?(?:and |or )?{_ANOTHER_SPAN})*,? ?(?:\w+ ){{0,2}}?"
    r"(?:(?:does|do|did) ?n[o']t (?:exist|appear|occur)|no longer exists?|exists? nowhere|appears? nowhere"
    r"|(?:is|are|was|were) ?n[o']t (?:defined|found|present|there|in (?:the|this)|a )"
    r"|(?:is|are) (?:missing|nowhere|undefined|absent|gone)|(?:was|were|been) (?:removed|renamed|deleted))",
    re.I,
)
# The text of such a link names something of another project.
_LINK_TO_THE_WEB = re.compile(r"\]\(https?://")
_EXAMPLE = re.compile(
    rf"\b(?:examples?|e\.g\.|for instance|(?<!looks )like|such as|pseudo\w*|simplified|roughly|sketch|conceptual\w*"
    rf"|equivalent|usage|use|run|try|fix|change|instead|becomes?|after|before|outputs?|prints?|if|{_ADVICE})\b",
    re.I,
)
# A placeholder may be a real name, so it passes only in an example or after such words as "given a".
_ONE_OF_MANY = re.compile(r"\b(?:an?|given|say|suppose|your|for) (?:\w+ ){0,2}$", re.I)
_PLACEHOLDER = re.compile(
    r"(?:^|[_./])(?:foo|bar|baz|qux|xxx|xyz)(?![a-z])|Foo|(?:^|[./])(?:[Mm]y|[Yy]our|some)(?:[_A-Z]|module|pkg|package|app)"
    r"|path/to/|XXX"
)


def is_not_claimed(span: Code, sentence: Sentence) -> bool:
    """Return True if a sentence proposes what is in a span, denies that it exists, or makes it up as an example."""
    before = sentence.before(span)
    if (
        (_PLACEHOLDER.search(span.text) and (_EXAMPLE.search(before) or _ONE_OF_MANY.search(before)))
        or _DENIED_BEFORE.search(before)
        or _DENIED_AFTER.match(sentence.after(span))
        or _LINK_TO_THE_WEB.match(sentence.after(span))
    ):
        return True
    if _NAMING.search(before):
        return True
    is_advice = _PROPOSING.search(before) or any(map(_proposes, list(sentence.and_its_leads())[1:]))
    return bool(
        is_advice and (_INTRODUCING.search(before) or not before.strip()) and not _USING.search(before)
    )


def introduces_an_example(sentence: Sentence) -> bool:
    """Return True if the code that follows a sentence is advice or an illustration."""
    words = re.sub(_ANOTHER_SPAN, "X", sentence.words)
    return bool(_EXAMPLE.search(words) or _PROPOSING.search(words)) or any(
        map(_proposes, sentence.and_its_leads())
    )


def _proposes(sentence: Sentence) -> bool:
    """Return True for a heading or the lead of a list under which changes are proposed."""
    return not sentence.words.endswith(".") and bool(_PROPOSING.search(sentence.words))
