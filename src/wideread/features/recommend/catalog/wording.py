"""How headings, labels and table cells say that something is not part of a design, or is its choice."""

import re


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.I)


_ASIDE = _words(
    r"\b(?:alternatives?(?! (?:flow|path|text))|considered|ruled out|non[- ]?goals?|out[- ]of[- ]scope|why not"
    r"|not in (?:scope|this|v\d|the mvp)|future(?![- ]proof)|(?<!implementation )roadmap|nice[- ]to[- ]haves?"
    r"|stretch goals?|post[- ](?:mvp|launch|v1)|prior art|related work|inspirations?|competitors?|competitive"
    r"|open questions?|parking lot|further reading|comparison (?:with|of|to)"
    # "Rejected payments" and "Deferred jobs" are parts of a design.
    r"|(?:rejected|discarded|dismissed|excluded|exclusions|deferred|postponed|backlog|comparison)(?=\s*(?:$|[^\w\s])"
    r"| (?:options?|approach|ideas?|designs?|work|features?|items?|tech|solutions?|to|from|for|until|and)\w*)"
    r"|(?:other|evaluated|possible|candidate) (?:options|approaches|solutions)|options evaluated"
    r"|options (?:weighed|compared|explored|reviewed)|(?:roads?|paths?|routes?) (?:we did )?not|objections"
    r"|(?:potential|possible|planned|later) (?:enhancements|extensions|improvements|work|phases?|ideas)"
    r"|not (?:doing|using|used|included|needed|chosen|taken|building|planned|covered)|won.t (?:do|have)"
    r"|(?:will|do|does|did) not (?:do|use|need|include|build|choose|pick)|(?:don|didn).t (?:use|need|choose|pick)"
    r"|decided against|follow[- ]ups?(?: work)?\W*$|(?:dependencies|packages|services) (?:removed|to remove)"
    r"|removed (?:dependencies|packages|services)|(?:sample|example) (?:output|input|data))\b"
    r"|^[\W\d]*(?:references|later|ideas|removed?|avoid|maybe|someday|see also|before)\W*$"
)
_ALSO_THE_PRESENT = _words(r"\b(?:goals|scope|decisions?) (?:and|&|/) ")
OPTION = _words(r"^[\W\d]*(?:option|alternative|candidate) (\d+|[a-z])\b")
OPTION_TAKEN = _words(
    r"\b(?:cho[os]+en?|selected|picked|(?:go|going|went) with|decision|recommend\w*)\W+(?:(?:we|will|use|is) )*"
    r"(?:option|alternative|candidate) (\d+|[a-z])\b"
)
INTRODUCES_ASIDE = _words(
    r"\b(?:considered|evaluated|rejected|ruled out|looked at|out of scope|deferred|in the future|later"
    r"|(?:not|won.t|never) (?:be )?(?:us|need|includ|support|cover|do|build|integrat|add)\w*)\b[^.]*$"
)
NAMES_THE_CHOICE = _words(
    r"^[\W\d]*(?:(?:the|our|final) )?(?:(?:chosen|selected|preferred|recommended)\b|in[- ]scope\b"
    r"|(?:decision|choice|outcome|conclusion|recommendation|goals)(?: outcome)?\W*$)"
)

_YES = r"chosen|selected|accepted|adopted|preferred|recommended|winner|picked|our choice"
_NO = (
    r"rejected|discarded|declined|dismissed|dropped|deferred|postponed|ruled out|out of scope|superseded"
    r"|not (?:chosen|selected|adopted|used|needed|now|planned|recommended|pursued|in scope)"
)
_NOT_NOW = r"future|later|post-mvp|removed|deprecated|retired"
_MARK = _words(
    rf"(?:[(\[—\u2013:]|\s-|\.\s|\*\*)[\s*_]{{0,4}}(?:(?P<yes>{_YES})[*_]{{0,2}}\s?(?:[)\].,:;!—\u2013]|$|because|option)"
    rf"|(?:{_NO})[*_]{{0,2}}\s?(?:[)\].,:;!—\u2013]|$|because|due|as\b|for\b))|^\W{{0,6}}[❌✗✘🚫]"
)
_STATED = _words(
    rf"^\W*(?:(?:status|verdict|decision|outcome|result)\W+|this (?:option |approach )?(?:is|was) (?:the )?)?"
    rf"(?:(?P<yes>{_YES})|{_NO})\b"
)
_CELL = _words(rf"\W*(?:(?P<yes>{_YES})|{_NO}|(?:{_NOT_NOW})(?=\W*$| (?:phase|release|work)))\b")
_ANSWER = _words(r"(?P<yes>[✅✓✔]|(?:yes|use|adopt|keep)\b)|[❌✗✘]|(?:no|reject|skip|drop|remove|defer)\b")
_VERDICT_COLUMN = _words(
    r"(?:decision|verdict|chosen|selected|outcome|status|use|used|in scope|adopt\w*|included|needed)\b"
)
COMPARES = _words(r"$|(?:criteri\w+|feature|aspect|factor|dimension|capability)$")
OPTIONS_COLUMN = _words(r"(?:options?|candidates?|ideas?|approach)\b")
WEIGHS = _words(r"\b(?:pros|cons|verdict|decision|outcome|chosen|selected|trade-?offs?|drawbacks|trial)\b")
BEFORE_COLUMN = _words(
    r"(?:before|until|old|current|today|from(?=\W*$)|legacy|was|previous|existing|as-is)\b"
)
AFTER_COLUMN = _words(r"(?:after|from \w+|new|target|proposed|to|replacement|replaced by)\b")


def sets_aside(name: str) -> bool:
    return bool(_ASIDE.search(name[:200])) and not _ALSO_THE_PRESENT.search(name)


def marked_verdict(text: str) -> bool | None:
    """Return whether an option is marked as taken, as in "Redis (chosen)", or None if it has no mark."""
    found = _MARK.search(text)
    # A mark far into a paragraph is about a part of it.
    return _verdict(found) if found and found.start() < 250 else None


def stated_verdict(text: str) -> bool | None:
    """Return the verdict of a line that judges the option above it, or None if it has none."""
    return _verdict(_STATED.match(text[:200]))


def cell_verdict(cell: str, column: str) -> bool | None:
    answer = _ANSWER.match(cell) if _VERDICT_COLUMN.match(column) else None
    if answer and answer[0].lower() == "no" and cell[2:4].strip().isalpha():
        answer = None
    verdict = _verdict(_CELL.match(cell[:200]) or answer)
    return True if verdict is None and marked_verdict(cell) else verdict


def _verdict(found: re.Match[str] | None) -> bool | None:
    return bool(found["yes"]) if found else None
