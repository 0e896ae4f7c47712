"""The words of a question that are not its subject: the form of the answer, and the files to leave aside."""

import re

from wideread.index.hints import Role

_NUMBER = r"(?:\d+|an?|one|two|three|four|five|six|ten|a few)"
_PLACES = r"(?:file(?: ?names?| paths?|s)?|paths?|lines?(?: numbers?)?|citations?|references|quotes|snippets)"
_SENTENCE_START = r"(?:^|(?<=[.?!;] ))(?:please,? )?"
_CLAUSE_END = r"(?=\s*(?:$|[.,;:?!)]|and\b))"
_FORM = re.compile(
    # A whole sentence of instructions, after the question.
    r"(?:(?<=[.?!;] )|(?<=[.?!]\n))(?:please,? )?(?:(?:answer|reply|respond) (?:in|with|as|only|briefly|using)"
    r"|keep (?:it|the answer|your answer)|be (?:brief|concise|short|specific|thorough|exhaustive|precise)"
    r"|(?:format|give|write|present|return|put) (?:it as|(?:the|your) (?:answer|reply))|cite\b)[^.?!\n]*"
    # The words that open a request.
    rf"|{_SENTENCE_START}(?:briefly )?(?:explain|describe|summari[sz]e|(?:tell|show|give) me|walk me through"
    r"|(?:list|find|show|name)(?= (?:all|every|each|the)\b))\b"
    r"|\b(?:all(?: the)?|every|each) (?:places?|locations?|occurrences?)\b|\beverywhere\b"
    rf"|\bin (?:(?:under|at most|about) )?{_NUMBER} (?:short )?(?:sentences?|paragraphs?|bullets?|bullet points)\b"
    r"|\bin (?:under|at most|about|(?:less|fewer) than) \d+ (?:words|lines)\b"
    rf"|\b(?:as|in) (?:an? (?:bullet(?:ed)?|numbered) list|bullet points"
    rf"|plain english|simple terms|detail){_CLAUSE_END}"
    rf"|, (?:as|in) an? (?:markdown )?(?:table|list){_CLAUSE_END}"
    rf"|\b(?:with|citing|giving|give|include) (?:the |exact )?{_PLACES}(?:(?: and |:){_PLACES}){{1,2}}{_CLAUSE_END}"
    r"|\b(?:briefly|concisely|step[- ]by[- ]step)\b",
    re.I,
)

_KINDS = {
    Role.TEST: r"(?:unit )?tests?|specs|fixtures",
    Role.DOCS: r"docs|documentation|examples|changelogs?",
}
_KIND = (
    rf"(?:the |any )?(?:{'|'.join(_KINDS.values())})(?: (?:code|files|suite|folders?|director(?:y|ies)))?\b"
)
_SET_ASIDE = re.compile(
    r"\bnon[- ]?tests?\b(?: (?:code|files|source))?|\b(?:production|source) code only\b|\bproduction code\b"
    r"|(?:\b(?:exclud(?:e|ing)|ignor(?:e|ing)|skip(?:ping)?|except(?: for| in)?|outside(?: of)?|other than"
    r"|(?:apart|aside) from|leav(?:e|ing) out|not (?:in|counting|including)|but not|(?:don't|do not) include)"
    rf"|(?<=[,(])\s*(?:not|no)) {_KIND}(?:(?:,|,? and|,? or) {_KIND})*"
    r"(?=\s*(?:$|[.,;:?!)]|(?:that|which|where|what|who|how|is|are|does|do)\b))",
    re.I,
)
# "How does the runner skip tests?" is about skipping them.
_AN_ORDER = re.compile(r"exclude|ignore|skip|leave", re.I)
_BEFORE_AN_ORDER = re.compile(r"(?:^|[.,;:?!(]|\b(?:but|please))\s*$", re.I)


def without_form(question: str) -> str:
    """Return a question without what it says of the answer's form, unless it says nothing else."""
    subject = _FORM.sub(" ", question)
    return subject if re.search(r"\w", subject) else question


def set_aside(question: str) -> tuple[str, frozenset[Role]]:
    """Return a question without phrases such as "outside the tests", and the roles that they rule out."""
    roles: set[Role] = set()

    def removed(phrase: re.Match[str]) -> str:
        before = question[max(0, phrase.start() - 20) : phrase.start()]
        if _AN_ORDER.fullmatch(phrase[0].split()[0]) and not _BEFORE_AN_ORDER.search(before):
            return phrase[0]
        named = [role for role, words in _KINDS.items() if re.search(words, phrase[0], re.I)]
        roles.update(named or [Role.TEST])
        return " "

    return _SET_ASIDE.sub(removed, question), frozenset(roles)
