"""CodeMentor's `sketch`."""

from typing import Literal

from pydantic import Field

from wideread.domain.markdown import code_span
from wideread.dropin.mentor_requests import InProject
from wideread.dropin.replies import Reply, as_text, drawn, render
from wideread.features.ask.locate import LocatedFile, LocateRequest, locate
from wideread.toolkit.call import Call
from wideread.toolkit.record import Tool


class SketchRequest(InProject):
    """The arguments of `sketch`."""

    question: str = Field(max_length=10_000, description="What the files should be about.")
    strategy: Literal["auto", "full", "map"] = Field("auto", description="Has no effect.")
    max_files_to_select: int = Field(20, ge=1, le=100, description="Most files to name, up to 100.")


def sketch(request: SketchRequest, call: Call) -> Reply:
    request.note_unused(call, "files are ranked by a local search", "strategy", "gemini_api_key")
    arguments = {
        "question": request.question,
        "target": request.project_path,
        "excludePatterns": request.temporary_ignore,
        "limit": request.max_files_to_select,
    }
    located = locate(LocateRequest.model_validate(arguments), call)
    lines = [f"{number}. {_line(file)}" for number, file in enumerate(located.files, 1)]
    return Reply(
        files=drawn(file.path for file in located.files),
        reply="\n".join(["# Selected files, best first", "", *lines]) if lines else "No file matches.",
        receipt=located.receipt,
    )


def _line(file: LocatedFile) -> str:
    places = [
        f"line {passage.line}" + (f" in {code_span(passage.symbol)}" if passage.symbol else "")
        for passage in file.passages
    ]
    return code_span(file.path) + (f": {', '.join(places)}" if places else "")


SKETCH = Tool(
    name="sketch",
    command="",
    summary="Name the files that a question is about, best first. Local and free: no model.",
    request=SketchRequest,
    result=Reply,
    run=sketch,
    render=render,
    text=as_text,
    main_argument="question",
    level=3,
)
