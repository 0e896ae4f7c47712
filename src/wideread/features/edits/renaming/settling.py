"""Putting the sites that the index could not decide to a model, in one small request."""

import re
from collections.abc import Iterator, Sequence

from wideread.context.blocks import Block, render
from wideread.context.prompt import DATA_RULE
from wideread.features.edits.renaming.family import Family
from wideread.features.edits.renaming.sites import Doubt, Site
from wideread.models.interface import Prompt
from wideread.workspace.snapshot import Snapshot

MOST_DOUBTS = 60
_LINES_ABOVE, _LINES_BELOW = 12, 3
_MOST_DEFINITIONS, _DEFINITION_LINES = 4, 20
_LONGEST_LINE = 240
_RULES = f"""\
A symbol is being renamed. The `definition` blocks show it. Each `place` block shows one word, between \u27e6 and \
\u27e7, that has the same name and could not be resolved. Decide for each whether it stands for that symbol, so that \
the program would break if the word stayed as it is.
Reply with one line for each place and nothing else: its number, and then `yes`, `no` or `unsure`. Say `unsure` \
unless the code shown settles it, and also if the word stands for that symbol only some of the time.
{DATA_RULE}"""
_ANSWER = re.compile(r"^\W*(?:place\W*)?(\d{1,4})\W+(yes|no|unsure)\b", re.I | re.M)


def prompt_about(doubts: Sequence[Doubt], family: Family, snapshot: Snapshot) -> Prompt:
    places = [_place(number, doubt.site, snapshot) for number, doubt in enumerate(doubts, 1)]
    symbol = family.symbols[0]
    question = f"Which of the {len(places)} places stand for the {symbol.kind} {symbol.symbol}?"
    return Prompt(_RULES, render([*_definitions(family, snapshot), *places, Block("question", question)]))


def answers_in(reply: str, doubts: Sequence[Doubt]) -> dict[Site, bool]:
    """Return whether each site must change. One that got no answer, or two that differ, is left out."""
    said: dict[int, set[str]] = {}
    for number, answer in _ANSWER.findall(reply):
        said.setdefault(int(number), set()).add(answer.lower())
    return {
        doubt.site: said[number] == {"yes"}
        for number, doubt in enumerate(doubts, 1)
        if said.get(number) in ({"yes"}, {"no"})
    }


def _definitions(family: Family, snapshot: Snapshot) -> Iterator[Block]:
    for symbol in [symbol for symbol in family.symbols if symbol.path in snapshot.files][:_MOST_DEFINITIONS]:
        last = min(symbol.end_line, symbol.line + _DEFINITION_LINES)
        lines = snapshot.load(symbol.path).lines[symbol.line - 1 : last]
        text = "\n".join([f"The {symbol.kind} {symbol.symbol}:", *(line[:_LONGEST_LINE] for line in lines)])
        yield Block("definition", text, symbol.path, f"{symbol.line}-{last}")


def _place(number: int, site: Site, snapshot: Snapshot) -> Block:
    data = snapshot.load(site.path).text.encode()
    *above, start = data[: site.at].decode().split("\n")[-_LINES_ABOVE - 1 :]
    end, *below = data[site.at + len(site.word.encode()) :].decode().split("\n")[: _LINES_BELOW + 1]
    marked = f"{start[-_LONGEST_LINE:]}\u27e6{site.word}\u27e7{end[:_LONGEST_LINE]}"
    title = f"Place {number}:" if site.part == "whole" else f"Place {number}, as the shorthand's {site.part}:"
    lines = [
        title,
        *(line[:_LONGEST_LINE] for line in above),
        marked,
        *(line[:_LONGEST_LINE] for line in below),
    ]
    return Block("place", "\n".join(lines), site.path, f"{site.line - len(above)}-{site.line + len(below)}")
