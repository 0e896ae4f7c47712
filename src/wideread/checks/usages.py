"""Testing claims about a symbol's usages against the index of names."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from itertools import chain

from wideread.checks.listed import Listed
from wideread.checks.prose import Prose, Sentence
from wideread.checks.references import Flaw, Reference, problem
from wideread.checks.spans import SPELLED_AS_CODE, is_a_path
from wideread.checks.usage_claims import THE_TESTS, UsageClaim
from wideread.checks.vocabulary import Vocabulary
from wideread.domain.errors import Cause, WidereadError
from wideread.domain.markdown import code_span
from wideread.domain.source import Place
from wideread.domain.text import counted, some_of
from wideread.index.index import Index
from wideread.index.names.symbols import Defined
from wideread.index.names.usages import Usage
from wideread.index.usage_report import report_on

_MOST_CONTRADICTING = 5
_MOST_MISSING = 40
_STEP = re.compile(r"[/.]|::")


def false_claims(
    claims: Iterable[UsageClaim],
    prose: Prose,
    references: list[Reference],
    vocabulary: Vocabulary,
    index: Index,
) -> Iterator[Flaw]:
    """Yield one flaw for each symbol and kind of claim, however often it is made."""
    judge, seen = _Judge(prose, references, vocabulary, index), set()
    for claim in claims:
        symbols = judge.meant_by(claim)
        if symbols and (key := (claim.form, *symbols)) not in seen:
            test = judge.incomplete if claim.form == "all" else judge.contradicted
            if flaw := test(claim, symbols):
                seen.add(key)
                yield flaw


class _Judge:
    """Tests the claims of one text. Usages are those of the whole root, whatever the target."""

    def __init__(
        self, prose: Prose, references: list[Reference], vocabulary: Vocabulary, index: Index
    ) -> None:
        self._prose, self._references, self._index = prose, references, index
        self._vocabulary = vocabulary
        self._report = cache(lambda symbol: report_on(symbol, index.of_the_root()))

    def meant_by(self, claim: UsageClaim) -> list[Defined]:
        """Return the definitions that fit a claim's symbol, or those of them that its sentence points at."""
        try:
            symbols = self._report(claim.symbol).symbols or self._reached_through_a_variable(claim.symbol)
        except WidereadError as error:
            if error.cause is not Cause.INVALID_ARGUMENT:
                raise
            return []
        cited = self._cited[claim.sentence]
        named = (span.text for span in claim.sentence.spans if is_a_path(span.text))
        paths = {place.path for place in cited}.union(*map(self._index.snapshot.find, named))
        return (
            [symbol for symbol in symbols if any(_holds(symbol, place) for place in cited)]
            or [symbol for symbol in symbols if symbol.path in paths and claim.form == "never"]
            or symbols
        )

    def contradicted(self, claim: UsageClaim, symbols: list[Defined]) -> Flaw | None:
        is_allowed = self._allowed_by(claim, symbols)
        against: list[Usage] = []
        for symbol in symbols:
            own = [
                usage
                for usage in self._usages(symbol, claim)
                if not (_holds(symbol, usage) or is_allowed(usage))
            ]
            if not own:
                return None  # Of several namesakes, the text may mean the one of which it is right.
            against += own
        return _flaw("contradicted", claim, "It is used at", _each_line_once(against), self._index)

    def incomplete(self, claim: UsageClaim, symbols: list[Defined]) -> Flaw | None:
        def is_wanted(usage: Usage) -> bool:
            return usage.path in self._index.snapshot.files and (
                not claim.where or _is_within(usage, claim.where)
            )

        wanted = [list(filter(is_wanted, self._usages(symbol, claim))) for symbol in symbols]
        missing = set(self._listed.missing(list(chain(*wanted)), by_function=claim.is_of_callers))
        # Of several namesakes, the list is of those of which it has any usage.
        meant = _each_line_once(chain(*([usages for usages in wanted if set(usages) - missing] or wanted)))
        left_out = [usage for usage in meant if usage in missing]
        opening = f"{len(left_out)} of {counted(len(meant), 'usage')} not listed:"
        return _flaw("incomplete_list", claim, opening, left_out, self._index) if left_out else None

    @cached_property
    def _listed(self) -> Listed:
        return Listed.by(self._prose, self._references, self._index)

    def _reached_through_a_variable(self, written: str) -> list[Defined]:
        """Return the definition of `mx.nextRoutePath`, if the project has just one and no library is meant."""
        owner, _, name = written.partition(".")
        if not (owner[:1].islower() and SPELLED_AS_CODE.fullmatch(name)) or self._vocabulary.is_imported(
            owner
        ):
            return []
        symbols = [] if self._vocabulary.lacking([written]) else self._report(name).symbols
        return symbols if len(symbols) == 1 else []

    @cached_property
    def _cited(self) -> defaultdict[Sentence, list[Place]]:
        cited = defaultdict[Sentence, list[Place]](list)
        for reference in self._references:
            cited[self._prose.sentence_at(reference.start)] += (match.place for match in reference.matches)
        return cited

    def _allowed_by(self, claim: UsageClaim, symbols: list[Defined]) -> Callable[[Usage], bool]:
        if claim.form == "never":
            return lambda _: False
        cited = [
            place
            for place in self._cited[claim.sentence]
            if not any(_holds(found, place) for found in symbols)
        ]
        if claim.sentence.words.endswith(":"):
            return self._listed.has
        if not (cited or any(map(self._is_a_place, claim.where))):
            return lambda _: True  # "Only in the parser" names no place that we could know.
        return lambda usage: _is_within(usage, claim.where) or self._listed.only(cited).has(usage)

    def _is_a_place(self, written: str) -> bool:
        """Return False for the likes of `None` in "only called from code that checks for `None`"."""
        whole = self._index.of_the_root()
        return (
            written == THE_TESTS
            or bool(whole.definitions(_STEP.split(written)[-1]))
            or any(_lies_in(path, "", [written]) for path in whole.snapshot.files)
        )

    def _usages(self, symbol: Defined, claim: UsageClaim) -> list[Usage]:
        """Return the usages that a claim is about.

        One that is only possible counts if it is a sure call of a method that the symbol overrides, or if nothing
        else in the project has the name, and a library is unlikely to.
        """
        namesakes = self._report(symbol.name)
        is_alone = namesakes.symbols == [symbol]
        own = namesakes if is_alone else self._report(f"{symbol.path}:{symbol.line}:{symbol.name}")
        is_unmistakable = is_alone and (SPELLED_AS_CODE.fullmatch(symbol.name) or not symbol.declarations)
        sure = {(usage.path, usage.line) for usage, *_ in namesakes.lines if usage.of}
        return [
            usage
            for usage, *_ in own.lines
            if (
                usage.of
                or (usage.certainty == "possible" and (is_unmistakable or (usage.path, usage.line) in sure))
            )
            and usage.kind in claim.kinds
            and not (claim.skips_tests and usage.is_in_a_test)
        ]


def _each_line_once(usages: Iterable[Usage]) -> list[Usage]:
    return list({(usage.path, usage.line): usage for usage in reversed(list(usages))}.values())[::-1]


def _flaw(kind: str, claim: UsageClaim, opening: str, usages: list[Usage], index: Index) -> Flaw:
    """What lies outside the target is counted, and not shown: the caller chose not to have it read."""
    inside = [usage for usage in usages if usage.path in index.snapshot.files]
    most = _MOST_MISSING if claim.form == "all" else _MOST_CONTRADICTING
    told = [some_of(list(map(_told, inside)), most)] if inside else []
    told += [f"{counted(len(usages) - len(inside), 'line')} outside the target"] * (len(usages) > len(inside))
    first = Place(inside[0].path, inside[0].line, inside[0].line) if inside else None
    found = problem(kind, claim.text, f"{opening} {', and '.join(told)}.", first)
    return Flaw(found, claim.at, tuple(usage.path for usage in inside[:most]))


def _told(usage: Usage) -> str:
    within = f" in {code_span(usage.within)}" if usage.within else ""
    return code_span(f"{usage.path}:{usage.line}") + within + " (possibly)" * (usage.certainty == "possible")


def _holds(symbol: Defined, spot: Place | Usage) -> bool:
    return symbol.path == spot.path and symbol.line <= spot.line <= symbol.end_line


def _is_within(usage: Usage, places: Iterable[str]) -> bool:
    return _lies_in(usage.path, usage.within, places)


def _lies_in(path: str, definition: str, places: Iterable[str]) -> bool:
    """Return True if a definition of a file is in one of some files, folders, modules or definitions."""
    steps = [_STEP.split(place.strip("./")) for place in places]
    module, _, suffix = path.rpartition(".")
    ways = (f"/{module}/{suffix}/", f"/{module}/{definition}/")
    return any(f"/{'/'.join(place)}/" in way.replace(".", "/") for place in steps for way in ways)
