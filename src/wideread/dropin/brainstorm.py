"""gemini-mcp-tool's `brainstorm`."""

from typing import Literal

from pydantic import Field

from wideread.dropin.asking import ask_anywhere, depth_for, old_prompt, reply_of, usable_model
from wideread.dropin.replies import TextReply, replying_tool
from wideread.features.ask.ask import AskRequest
from wideread.toolkit.call import Call
from wideread.toolkit.record import Annotations
from wideread.toolkit.requests import FreeText, ShortText, Slow

Methodology = Literal["auto", "divergent", "convergent", "scamper", "design-thinking", "lateral"]

_METHODS: dict[Methodology, str] = {
    "auto": "Choose the way of finding ideas that suits this problem, and name it in one line.",
    "divergent": "Go wide. No two ideas may rest on the same mechanism, and a few should be long shots.",
    "convergent": "State what a good solution must do, merge or drop the weak options, and rank the rest.",
    "scamper": "Take what exists through SCAMPER: substitute, combine, adapt, modify, put to another use, "
    "eliminate, reverse. Say which step gave each idea.",
    "design-thinking": "Say who has the problem and what they need. Give each idea a cheap trial with them.",
    "lateral": "List what everyone assumes here, and get each idea by dropping one assumption or by "
    "borrowing from another field.",
}
_ANALYSIS = "Rate each from 1 to 5 for feasibility, impact and novelty, and name its main risk."


class BrainstormRequest(Slow):
    """The arguments of `brainstorm`."""

    prompt: FreeText = Field(description="The problem to find ideas for. @path pins files.")
    model: ShortText | None = Field(None, description="Tried first; the configured models follow.")
    methodology: Methodology = Field("auto", description="How to look for ideas.")
    domain: ShortText = Field("", description="The field, such as software or marketing.")
    constraints: FreeText = Field("", description="Limits that every idea must respect.")
    existing_context: FreeText = Field("", description="Background, and what has been tried.")
    idea_count: int = Field(12, ge=1, description="How many ideas.")
    include_analysis: bool = Field(True, description="Rate each idea.")

    @property
    def place(self) -> str:
        return "."

    @property
    def queues(self) -> bool:
        return self.model != "none"


def brainstorm(request: BrainstormRequest, call: Call) -> TextReply:
    problem = _problem(request)
    question = AskRequest.model_construct(
        question=problem,
        custom_expert_prompt=_method(request),
        # Ideas need a feel for the project, not all of it, unless files are named.
        depth=depth_for(problem, call, "surface"),
        model=usable_model(request.model, call),
        timeout=request.timeout,
    )
    return reply_of(ask_anywhere(question, call, for_ideas=True))


def _problem(request: BrainstormRequest) -> str:
    extras = {"Domain": request.domain, "Constraints": request.constraints, "Known": request.existing_context}
    return "\n\n".join([request.prompt, *(f"{label}: {text}" for label, text in extras.items() if text)])


def _method(request: BrainstormRequest) -> str:
    return " ".join(
        [
            f"Brainstorm ({request.methodology}). Give {request.idea_count} numbered ideas, each with a title "
            "and two or three sentences, within any constraints. Draw on the project only where it bears on them.",
            _METHODS[request.methodology],
            _ANALYSIS if request.include_analysis else "Do not rate them.",
        ]
    )


BRAINSTORM = replying_tool(
    name="brainstorm",
    summary="Have a model find ideas for a problem by a chosen method, with this repository as background.",
    request=BrainstormRequest,
    run=brainstorm,
    main_argument="prompt",
    draws_on_all=False,
    error_prefix="Error executing brainstorm: ",
    shortcuts=old_prompt(
        "brainstorm",
        "Find ideas for a problem.",
        *("prompt", "model", "methodology", "domain", "constraints"),
        *("existingContext", "ideaCount", "includeAnalysis"),
    ),
    annotations=Annotations(idempotent=False, open_world=True),
)
