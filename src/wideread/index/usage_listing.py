"""A report on a symbol as its caller gets it, in JSON and in Markdown. `usages` and `ask` share it."""

from collections import Counter
from itertools import groupby
from typing import Literal

from pydantic import Field

from wideread.domain.markdown import code_span
from wideread.domain.results import Result, Wire, absent_when_none
from wideread.domain.text import counted
from wideread.index.index import Index
from wideread.index.names.symbols import Defined
from wideread.index.names.usages import CERTAINTIES, Certainty
from wideread.index.usage_report import Listed, Report

_MOST_DEFINITIONS = 50


class DefinedSymbol(Wire):
    """A definition that fits the symbol which was asked about."""

    path: str
    line: int
    end_line: int
    symbol: str
    kind: str


class UsageLine(Wire):
    """A line that uses the symbol, or may."""

    path: str
    line: int
    text: str
    within: str = Field(alias="in", description="The symbol around it.")
    kind: Literal["call", "import", "extends", "overrides", "type", "read", "write"]
    certainty: Certainty
    definition: int | None = absent_when_none(
        "If several definitions fit, the index of the one that it is of."
    )
    hop: int | None = absent_when_none("2 for a caller of a caller, and so on.")
    via: str | None = absent_when_none("Beyond the first hop, the caller that it uses.")


class Usages(Result):
    """The result of `usages`."""

    summary: str
    complete: bool = Field(
        description="False if some usages may be missing from the list. `summary` says why."
    )
    definitions: list[DefinedSymbol]
    counts: dict[str, int] = Field(description="The lines of each certainty, with those beyond `limit`.")
    ruled_out: int = Field(description="Occurrences of the name that belong to another definition.")
    usages: list[UsageLine]


def listing_of(report: Report, index: Index, limit: int, for_more: str) -> Usages:
    """List at most `limit` lines. `for_more` tells the caller how to get the rest."""
    # When not all fit, the surest are kept, but they stay in their order.
    ranked = sorted(report.lines, key=lambda line: (line.hop, CERTAINTIES.index(line.usage.certainty)))
    kept = set(ranked[:limit])
    symbols = report.symbols[: max(_MOST_DEFINITIONS, limit)]
    return Usages(
        summary=_summary(report, len(kept), for_more),
        complete=not report.gaps and len(kept) == len(ranked),
        definitions=[
            DefinedSymbol(**dict(zip(DefinedSymbol.model_fields, s, strict=False))) for s in symbols
        ],
        counts=dict.fromkeys(CERTAINTIES, 0) | Counter(line.usage.certainty for line in report.lines),
        ruled_out=report.ruled_out,
        usages=[_line(line, symbols, index) for line in report.lines if line in kept],
    )


def _line(line: Listed, symbols: list[Defined], index: Index) -> UsageLine:
    usage = line.usage
    is_grouped = len(symbols) > 1 and usage.of in symbols
    is_notebook = usage.path.endswith(".ipynb")
    return UsageLine.model_validate(
        {
            "path": usage.path,
            "line": index.snapshot.load(usage.path).place(usage.line, usage.line).line
            if is_notebook
            else usage.line,
            "text": usage.text,
            "in": usage.within,
            "kind": usage.kind,
            "certainty": usage.certainty,
            "definition": symbols.index(usage.of) if usage.of and is_grouped else None,
            "hop": line.hop if line.hop > 1 else None,
            "via": line.via or None,
        }
    )


def _summary(report: Report, shown: int, for_more: str) -> str:
    name, sentences = code_span(report.name), []
    if len(report.symbols) > 1:
        sentences.append(f"{len(report.symbols)} definitions fit {name}. To choose one, give its path:line.")
    elif not report.symbols:
        sentences.append(f"No definition here fits, so every use of {name} in code is only possible.")
    counts = Counter(line.usage.certainty for line in report.lines if line.hop == 1)
    if counts:
        words = {"certain": "certain", "possible": "possible", "text": "in text"}
        tally = ", ".join(
            f"{counts[certainty]:,} {words[certainty]}" for certainty in CERTAINTIES if counts[certainty]
        )
        sentences.append(f"{counted(counts.total(), 'line')}: {tally}.")
    else:
        sentences.append("None found in the files that were searched." if report.gaps else "No usages.")
    if report.ruled_out:
        sentences.append(f"Ruled out, as another definition's: {report.ruled_out:,}.")
    if shown < len(report.lines):
        sentences.append(f"Only {shown:,} of {len(report.lines):,} are listed: {for_more}.")
    return " ".join([*sentences, *report.gaps])


def render_usages(result: Usages, level: int = 2) -> str:
    definitions = [
        f"{found.kind} {code_span(found.symbol)} at {code_span(f'{found.path}:{found.line}')}"
        for found in result.definitions
    ]
    sections = [result.summary, "\n".join(f"- {definition}" for definition in definitions)]

    def heading(usage: UsageLine) -> str:
        if usage.hop:
            return f"Hop {usage.hop}: {code_span(usage.via or '')}"
        if usage.definition is not None:
            return f"Certain, of {definitions[usage.definition]}"
        return "In text" if usage.certainty == "text" else usage.certainty.title()

    for title, lines in groupby(result.usages, heading):
        sections += [f"{'#' * level} {title}", "\n".join(map(_rendered, lines))]
    return "\n\n".join(filter(None, sections))


def _rendered(usage: UsageLine) -> str:
    kind = "" if usage.certainty == "text" else f" {usage.kind}"
    doubt = f" ({usage.certainty})" if usage.hop and usage.certainty != "certain" else ""
    within = f" in {code_span(usage.within)}" if usage.within else ""
    return f"- {code_span(f'{usage.path}:{usage.line}')}{kind}{doubt}{within}: {code_span(usage.text)}"
