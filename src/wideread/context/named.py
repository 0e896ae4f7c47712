"""The symbols that a question names: where they are defined and used, and what to say if that does not fit."""

from collections import Counter
from dataclasses import dataclass

from wideread.context.choice import Choice, Lines
from wideread.domain.text import counted, some_of
from wideread.index.hints import Role, hinted_role
from wideread.index.index import Index
from wideread.index.intent import NamedSymbol, named_symbols, wants_every_usage
from wideread.index.query import Query

# Each file that holds a name is parsed, which is worth a wait only if the usages are what was asked for.
_MOST_FILES_UNASKED = 100
# A name with more definitions than this, such as `__init__`, does not tell which is meant.
_MOST_DEFINITIONS_UNASKED = 8


@dataclass(frozen=True)
class Named:
    """What a plan must show of the symbols that its question names."""

    definitions: list[Lines]
    usages: dict[str, list[tuple[str, int]]]
    """The file and the line of each usage of each name: the surest first, and source before tests."""
    gaps: list[str]
    """A sentence for each reason why a usage may not be known."""
    are_the_point: bool
    """Whether the question asks for the usages themselves, as a rename does."""

    @classmethod
    def in_question(cls, question: str, query: Query, index: Index) -> "Named":
        """A report mentions many names in passing, so it gets their definitions alone."""
        are_the_point = wants_every_usage(question) and not query.is_report
        symbols = [
            symbol
            for symbol in named_symbols(question, index)
            if are_the_point or len(symbol.definitions) <= _MOST_DEFINITIONS_UNASKED
        ]
        usages, gaps = {}, []
        for symbol in () if query.is_report else symbols:
            if are_the_point or index.count_holders(symbol.name) <= _MOST_FILES_UNASKED:
                usages[symbol.written], unread = _usages(symbol, query, index)
                gaps += unread
            else:
                gaps.append(f"Many files hold {symbol.name}, so its usages were not looked up.")
        definitions = [
            Lines(path, found.line, found.end_line)
            for symbol in symbols
            for path, found in symbol.definitions
            if hinted_role(path) not in query.set_aside
        ]
        definitions.sort(key=lambda lines: hinted_role(lines.path) is not Role.SOURCE)
        return cls(definitions, usages, list(dict.fromkeys(gaps)), are_the_point)

    @property
    def places(self) -> list[tuple[str, int]]:
        return list(dict.fromkeys(place for places in self.usages.values() for place in places))

    def shortfalls(self, choice: Choice) -> list[str]:
        """Return a sentence for each name with usages that are not shown."""
        sentences = []
        for name, places in self.usages.items():
            if missing := Counter(path for path, line in places if not choice.shows(path, line)):
                sentences.append(
                    f"{missing.total():,} of the {counted(len(places), 'line')} that use {name} did not fit the "
                    f"budget, in {counted(len(missing), 'file')}: {some_of(list(missing), 3)}."
                )
        return sentences


def _usages(symbol: NamedSymbol, query: Query, index: Index) -> tuple[list[tuple[str, int]], list[str]]:
    from wideread.index.usage_report import report_on  # Most questions need none of its parsers.

    report = report_on(symbol.written, index)
    places = [(listed.usage.path, listed.usage.line) for listed in report.lines]
    return [place for place in places if hinted_role(place[0]) not in query.set_aside], report.gaps
