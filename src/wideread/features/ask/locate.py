"""`locate`: the files and passages that a question is about, with no model."""

from itertools import islice

from pydantic import Field

from wideread.consult.receipts import nothing_to_read, receipt_for
from wideread.domain.markdown import code_block, code_span
from wideread.domain.results import Result, Wire, absent_when_none
from wideread.domain.source import Place
from wideread.index.search import Excerpt, search
from wideread.toolkit.call import Call
from wideread.toolkit.record import Tool
from wideread.toolkit.requests import FreeText, Reading


class LocateRequest(Reading):
    """The arguments of `locate`."""

    question: FreeText = Field(description="A question, symbol, error message or bug report.")
    limit: int = Field(10, ge=1, le=1000, description="Most files to return.")


class Passage(Wire):
    """Lines of a file that match the question."""

    line: int
    end_line: int
    symbol: str | None
    text: str
    cell: int | None = absent_when_none("In a notebook, the cell, counted from 1.")


class LocatedFile(Wire):
    """A file that matches the question, with its best passages."""

    path: str
    score: float = Field(description="Relative to the best file's, which is 1.")
    passages: list[Passage]


class Located(Result):
    """The result of `locate`: the files, best first."""

    files: list[LocatedFile]


def locate(request: LocateRequest, call: Call) -> Located:
    with call.read(request) as index:
        hits = islice(search(index, call.redact(request.question)), request.limit)
        files = [
            LocatedFile(path=hit.path, score=round(hit.score, 3), passages=list(map(_passage, hit.excerpts)))
            for hit in hits
        ]
        snapshot = index.snapshot
        notes = [] if snapshot.files else [nothing_to_read(snapshot)]
        return Located(files=files, receipt=receipt_for(snapshot, notes=notes))


def _passage(excerpt: Excerpt) -> Passage:
    _, line, end_line, cell = excerpt.place
    return Passage(line=line, end_line=end_line, cell=cell, symbol=excerpt.symbol, text=excerpt.text)


def show_excerpt(excerpt: Excerpt) -> str:
    place = excerpt.place
    cell = f" (cell {place.cell})" if place.cell else ""
    symbol = f" in {code_span(excerpt.symbol)}" if excerpt.symbol else ""
    return f"{code_span(str(place))}{cell}{symbol}\n{code_block(excerpt.text, place.path.rpartition('.')[2])}"


def render(result: Located) -> str:
    sections = []
    for number, file in enumerate(result.files, 1):
        sections.append(f"## {number}. {code_span(file.path)} ({file.score:.2f})")
        for passage in file.passages:
            place = Place(file.path, passage.line, passage.end_line, passage.cell)
            sections.append(show_excerpt(Excerpt(place, passage.symbol, passage.text)))
    return "\n\n".join(sections) or "No file matches."


TOOL = Tool(
    name="locate",
    command="locate",
    summary="Find the files and passages that a question is about, best first. Local and free: no model.",
    request=LocateRequest,
    result=Located,
    run=locate,
    render=render,
    main_argument="question",
    draws_on_all=False,
    keywords=("where", "find", "locate", "search", "which file*"),
)
