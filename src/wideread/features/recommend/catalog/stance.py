"""What an English sentence says of a technology that it names.

In the text on either side of the name, `§` stands for each other technology.
"""

import re
from enum import Enum, auto


class Stance(Enum):
    """A design's attitude to a technology, in one sentence."""

    CHOSEN = auto()
    KEPT = auto()
    USED = auto()
    PASSING = auto()
    """Neither for nor against: a comparison, an example, a maybe, or a denial of one use."""
    WEIGHED = auto()
    """It was considered, so the sentences that follow may describe it without taking it up."""
    REJECTED = auto()
    LEFT = auto()
    """It is in use, and so is named often, but the design does away with it."""


_USE = r"(?:us(?:e|es|ed|ing)|need\w*|requir\w+|adopt\w*|introduc\w+|add(?:ing)?|depend\w*|rely\w*|want)"
_NOT = r"(?:not|never|no longer|cannot|\w+n['\u2019]t)"
# The cue nearest to the name decides. `plain` cues only end the reach of those before them.
_CUES = re.compile(
    r"\b(?:(?P<plain>not only|not just|no (?:more|less|later|fewer) than|no matter|whether or not|if not"
    r"|but|however|so|because|since|although|though|while|whereas|therefore|then|when|if|unless|until|once"
    r"|which|where|except|other than|only|before|after|instead(?! of)|(?:would|we['\u2019]d) like"
    r"|(?:replaced|superseded) (?:by|with)|no changes? to)"
    rf"|(?P<rejected>{_NOT} (?:be |going to |to |plan to )?{_USE}|no need (?:for|of|to)|decided? (?:against|not)"
    r"|(?<!that were )(?<!that are )reject(?:ed|ing)|rul(?:ed?|es|ing) out|opted against"
    r"|there (?:is|will be) no|(?:needs?|requires?|uses?) no)"
    r"|(?P<left>(?:migrat|mov|switch|transition)\w* (?:away from|off(?: of)?|from)|away from"
    r"|(?:mov|switch|port)\w* (?:the |our )?(?:\w+ )?(?:app\w*|api|services?|site"
    r"|backend|hosting|everything) (?:from|off)"
    r"|migrat\w+ (?:[\w-]+ ){1,5}?(?:from|off)|(?:replac|retir|decommission|deprecat|sunsett?)(?:e|es|ing)?"
    r"|phas\w+ out|get(?:ting)? rid of|(?:replacement|successor) (?:for|of|to)|shut(?:ting)? down)"
    r"|(?P<removed>drop(?:s|ped|ping)?|remov(?:e|es|ed|ing|al of)|eliminat\w+)"
    r"|(?P<adjacent>avoid\w*|skip\w*|leav(?:e|ing)|(?<!run )(?<!runs )(?<!search )(?<!queries )over|than"
    r"|like|as (?:in|with)|à la|former|previous|non|experience (?:with|in|of)|(?:sign|log)[ -]?in with)"
    rf"|(?P<passing>{_NOT}|no|nothing|neither|nor|without|instead of|rather than"
    r"|in place of|as opposed to|unlike|versus|vs"
    r"|similar(?:ly)? to|compar\w+ (?:to|with)|inspired by|model+ed (?:on|after)|borrow\w*|akin to|analogous to"
    r"|the (?:same )?way|(?:style|spirit) of|reminiscent of|mimic\w*|alternatives? to|familiar (?:with|from)|think"
    r"|such as|e\.g|for (?:example|instance)|previously|formerly"
    r"|used to (?:use|run|be)|(?:could|might|may|(?<=we )can) (?:\w+ )?(?:use|add"
    r"|adopt|move|switch|integrate|support|introduce"
    r"|be (?:added|moved|replaced (?:by|with))|migrate|swap|upgrade|want|need)(?<!we can use)|competitors?)"
    r"|(?P<weighed>consider(?:ed|ing)?|evaluated|looked at|tried|weighed|prototyped)"
    r"|(?P<kept>keep(?:s|ing)?|continues? (?:to use|using)|stay(?:s|ing)? (?:on|in|with)|remains? (?:in|on)"
    r"|already (?:\w+ )?(?:run|use|have|operate|in|on)s?)"
    r"|(?P<chosen>chose|choose|chosen|selected|picked|settled on|(?:went|go|going) with|opted for|in favou?r of"
    r"|decided (?:on|to use)|standardi[sz]ed? on))\b"
)
_SMALL_WORDS = frozenset(
    """a an the our any or and of to be use using for need on § existing current separate dedicated dependency
    both either s amazon google""".split()
)
_NEW_CLAUSE = re.compile(
    r"[;—\u2013)]|\s-\s|->|→|\b(?:we|it|they|is|are|will|uses|runs)\b|,\s*(?:just|use|using|with)\b"
    r"|\band (?:use|store|keep|run|send|put|write|read|deploy|rely|go)\w*"
)
_DESTINATION = re.compile(r"\b(?:with|by|to|onto|into)\b")
_PLACE = re.compile(r"\b(?:in|on|from|via|through|at|against|with|to|into)\b")
_LISTED = r"(?:[\s,/]*(?:(?:and|or|nor) )?§){0,6}"
_SUBJECT = rf"{_LISTED}\)?(?: [\w-]+){{0,2}}?[\s:(,—\u2013-]+"
_IS = r"(?:(?:is|are|was|were|will|would|has|have|be|been|being|also|then|now|therefore|explicitly|both|all) ){0,4}"
_AFTER = {
    Stance.PASSING: re.compile(
        r"(?: api)?(?:['\u2019]s)? (?:conventions?|approach|style)\b|[- ](?:like|style|inspired|esque"
        r"|free|clone)\b|(?:['\u2019]s)?(?: \w+){0,2} (?:does|do)(?: it)?(?:[,.;)]|$)| (?:vs|versus)\b"
        rf"|{_SUBJECT}(?:would|could|might)\b|{_SUBJECT}{_IS}(?:considered|evaluated|an option|an alternative)\b"
        r"(?! and (?:chosen|selected))"
    ),
    Stance.LEFT: re.compile(
        rf"{_SUBJECT}{_IS}(?:replaced|retired|decommissioned|phased out|shut down|switched off|going away|goes away"
        rf"|deprecated|no longer (?:used|needed))\b|{_LISTED} {_IS}(?:removed|dropped)\b(?! from)"
        r"|(?:[- ]to[- ]| ?(?:→|->) ?)§ migration"
    ),
    Stance.REJECTED: re.compile(
        rf"{_SUBJECT}{_IS}(?:rejected|ruled out|dismissed|overkill|unnecessary|out of scope|deferred|postponed"
        rf"|too (?:heavy|costly|expensive|complex|much)|(?:\w+ )?{_NOT} (?:be )?(?:used|needed|required|necessary"
        r"|chosen|selected|supported|planned|included|involved|allowed|an option"
        r"|in scope|part of|worth|a goal|a (?:good )?fit))\b"
        r"|[^§]{0,100}\b(?:(?:rejected|dropped|dismissed|against) (?:it|them|that|both)|ruled (?:it|them|that) out"
        r"|(?:but|and) (?:was |were )?(?:rejected|ruled out)|decided not to)\b"
    ),
    Stance.CHOSEN: re.compile(
        rf"{_SUBJECT}{_IS}(?:chosen|selected|the winner|wins|won|our choice)\b(?!['\u2019])"
        r"|[^§]{0,80}\b(?:chose|picked|selected|adopted|went with) it\b"
    ),
    Stance.KEPT: re.compile(rf"{_SUBJECT}{_IS}(?:remains?|stays?|continues?|kept|retained|unchanged)\b"),
}
_SOME_DAY = re.compile(
    r"\b(?:in (?:the )?future|(?:future|later) (?:\w+ )?(?:version|release|phase|iteration|work|enhancement)s?"
    r"|future(?=[:)])|some ?day|one day|eventually,? (?:we|be)|down the (?:road|line)|post-mvp|out of scope"
    r"|(?:may|might|could|can|will) [^,]{0,60}\blater(?=\W*$| (?:if|on|when|be|add|move)\b|[,)])|later,? we"
    r"|maybe|perhaps|revisit|if (?:\w+ ){1,3}ever|next year)\b"
)
_CLAUSE_END = re.compile(
    r";|\b(?:but|for now|so that|although|though|while|whereas)\b|, (?:and|with|so|which)\b|\("
)
# A design says what is and what will be. The past tense tells of what was tried, or of others.
_PAST = re.compile(
    r"(?:^|§ |\b(?:we|it|they|someone|reviewers?|sketch|draft|prototype) )(?:\w+ly |once |also )?"
    r"(?:was|were|had|came|lost|took|wanted|asked|assumed|suggested|proposed|tried)\b(?! already)"
    r"|\b(?:asked for|came (?:up|from)|(?:left|found on) §|ha(?:s|ve) (?:lived|run) on)"
)
_CONDITION = re.compile(r"\b(?:if|when|unless|whether|once|after|while)\b")
_SOMEONE_ELSES = re.compile(r"\b(?:their|(?:its|their) own (?:\w+ ){1,2}(?:in|on)) §")
_NEXT_TO_THE_NAME = ("removed", "adjacent")
_LIST_GOES_ON = re.compile(r"\b(?:or|nor|and)\b|§(?:,|\W*$)")
_WHOLLY = re.compile(
    r"(?: (?:cluster|layer|dependency|instance|server))?(?:\W*$|,| (?:and|entirely|altogether|completely|in favo)"
    r"| from (?:the|our) (?:stack|architecture|system|project))"
)
# What follows a name can narrow a stance to one purpose, one part or a short while.
_LIMITS = {
    Stance.REJECTED: re.compile(r"(?: \w+)? (?:for|as|to) (?!now|this|the (?:mvp|first)|v\d|any)"),
    Stance.LEFT: re.compile(
        r"(?: \w+)? (?:key|entr|token|secret|record|row|value|connection|index|pod|node|version)\w*\b"
        r"|.*\b(?:mocks?|fakes?|stubs?|in (?:\w+ )?tests)\b| v?[\d.]+ (?:to|with) (?:§ )?v?\d"
    ),
    Stance.KEPT: re.compile(r".*\b(?:until|during|read-only|rollback|for \w+ (?:days?|weeks?|months?))\b"),
}


def stance_of(before: str, after: str) -> Stance:
    before, after = _plain(before), _plain(after).rstrip("_ ")
    stance = _from_cue(before, after)
    if stance in (Stance.USED, Stance.PASSING, Stance.WEIGHED):
        stated = next((candidate for candidate, pattern in _AFTER.items() if pattern.match(after)), None)
        stance = stated if stated and (stance is Stance.USED or stated is not Stance.KEPT) else stance
    limit = _LIMITS.get(stance)
    if after.endswith("?") or (limit and limit.match(after)):
        return Stance.PASSING
    clause = f"{_CLAUSE_END.split(before)[-1]}§{_CLAUSE_END.split(after.replace('(future', ' future'))[0]}"
    if stance is Stance.USED and _is_of_the_past_or_of_others(clause):
        return Stance.WEIGHED
    return Stance.PASSING if stance is not Stance.REJECTED and _SOME_DAY.search(clause) else stance


def _is_of_the_past_or_of_others(clause: str) -> bool:
    return bool(_SOMEONE_ELSES.search(clause) or (_PAST.search(clause) and not _CONDITION.search(clause)))


def _plain(text: str) -> str:
    return re.sub(r"\s+", " ", re.sub(r"[*`\"“”\[\]]", "", text.lower()))


def _from_cue(before: str, after: str) -> Stance:
    for cue in reversed(list(_CUES.finditer(before))):
        kind, between = cue.lastgroup or "plain", before[cue.end() :]
        if kind == "plain":
            break
        if _reaches(kind, cue[0], between, after):
            if kind == "removed" and _WHOLLY.match(after):
                return Stance.LEFT
            return Stance.PASSING if kind in _NEXT_TO_THE_NAME else Stance[kind.upper()]
    return Stance.USED


def _reaches(kind: str, cue: str, between: str, after: str) -> bool:
    if _NEW_CLAUSE.search(between) or re.search(r"\w.*:", between):
        return False
    *earlier, last = between.lstrip(".,: ").split(",")
    # "Without a cache, Redis ..." has ended its phrase, and "no Kafka, Redis or ..." has not.
    if earlier and not _is_a_list(cue, earlier, last, after):
        return False
    # "It does not store anything in Redis or send events to PostHog" denies both.
    last = last.rpartition("§ or ")[2]
    words = [word for word in re.findall(r"[\w'-]+|§", last) if word not in _SMALL_WORDS]
    if kind == "left":
        return len(words) <= 2 and not _DESTINATION.search(between) and not (words and _PLACE.search(between))
    if kind in _NEXT_TO_THE_NAME:
        return not words and not re.search(r"\b(?:to|for)\b", between.replace("need for", ""))
    if cue in ("no", "without") and words and _PLACE.search(between):
        return False
    return len(words) <= (2 if kind in ("kept", "chosen") else 3)


def _is_a_list(cue: str, earlier: list[str], last: str, after: str) -> bool:
    if len(earlier) == 1 and (last.startswith(" and ") or not _LIST_GOES_ON.search(f"{last}§{after[:6]}")):
        return False
    if any(len(item.split()) > 4 for item in [*earlier[1:], last]) or len(earlier[0].split()) > 6:
        return False
    opens_a_sentence = cue in ("instead of", "rather than", "unlike", "without", "like", "in place of")
    return not opens_a_sentence or bool(re.match(r"\s*(?:or|and|nor)\b", last))
