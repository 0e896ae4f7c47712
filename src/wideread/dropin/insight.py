"""CodeMentor's `insight` (once `gemini_codebase_analyzer`) and `sketch`, which are our `ask` and `locate`."""

from dataclasses import replace

from pydantic import Field

from wideread.domain.markdown import code_span
from wideread.dropin.asking import reply_of
from wideread.dropin.mentor_requests import Changes, InProject
from wideread.dropin.replies import Reply, as_text, render
from wideread.features.ask.ask import AskRequest, ask
from wideread.models.chain import model_chain
from wideread.toolkit.call import Call
from wideread.toolkit.modes import BUILT_IN
from wideread.toolkit.own_key import own_key
from wideread.toolkit.record import Annotations, Tool
from wideread.toolkit.requests import FreeText, Name

_QUESTION_SHOWN = 300
_INERT = ("auto_orchestrate", "orchestrator_threshold", "max_tokens_per_group")


class InsightRequest(InProject):
    """The arguments of `insight`."""

    question: str = Field(max_length=50_000, description="What you want to know. @path pins files.")
    analysis_mode: Name = Field("general", description=f"{', '.join(BUILT_IN)}, or custom:NAME.")
    custom_expert_prompt: FreeText = Field("", description="How the model should work; wins over the mode.")
    include_changes: Changes | None = Field(None, description="Add a git diff.")
    auto_orchestrate: bool = Field(False, description="Has no effect.")
    orchestrator_threshold: float = Field(0.75, description="Has no effect.")
    max_tokens_per_group: int | None = Field(None, description="Has no effect.")

    @property
    def queues(self) -> bool:
        return True


def insight(request: InsightRequest, call: Call) -> Reply:
    request.note_unused(call, "a large project is fitted to the model's window", *_INERT)
    is_overruled = request.analysis_mode == "general" and request.custom_expert_prompt.strip()
    arguments = {
        "question": request.question,
        "target": request.project_path,
        "exclude_patterns": request.temporary_ignore,
        "timeout": request.timeout,
        "depth": "deep",  # CodeMentor sends the whole project.
        "analysis_mode": None if is_overruled else request.analysis_mode,
        "custom_expert_prompt": request.custom_expert_prompt,
        "changes": request.include_changes.spec if request.include_changes else None,
    }
    chain = model_chain(call.settings, None, gemini_key=request.key)
    with own_key(request.key, chain, call, gemini_only=True) as keyed:
        answer = ask(AskRequest.model_validate(arguments), keyed)
    question = call.redactor.redact(request.question)
    opening = [
        "# Gemini Codebase Analysis Results",
        f"**Project:** {code_span(call.target.name)}",
        f"**Question:** {code_span(question[:_QUESTION_SHOWN] + '…' * (len(question) > _QUESTION_SHOWN))}",
        f"**Files:** {answer.receipt.files_read:,} read, {answer.receipt.files_sent:,} sent",
        "## Analysis",
    ]
    return reply_of(answer, "\n\n".join([*opening, ""]))


INSIGHT = Tool(
    name="insight",
    command="",
    summary="Have a large-context model read a project and answer a question. Its citations are checked.",
    request=InsightRequest,
    result=Reply,
    run=insight,
    render=render,
    text=as_text,
    main_argument="question",
    level=3,
    annotations=Annotations(idempotent=False, open_world=True),
)
ANALYZER = replace(INSIGHT, name="gemini_codebase_analyzer")
