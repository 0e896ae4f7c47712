"""CodeMentor's `forge`, which creates, lists and deletes expert modes."""

from typing import Literal, Self

from pydantic import ConfigDict, Field, model_validator

from wideread.domain.markdown import code_block
from wideread.domain.results import Result, Wire, absent_when_none
from wideread.domain.text import to_json
from wideread.features.modes.create import TOOL as CREATE_ANALYSIS_MODE
from wideread.features.modes.create import (
    CreatedMode,
    CreateModeRequest,
    create_analysis_mode,
    prompt_alone,
)
from wideread.features.modes.saving import delete_mode
from wideread.toolkit.call import Call
from wideread.toolkit.modes import BUILT_IN, CUSTOM, Mode, list_modes
from wideread.toolkit.own_key import Keyed
from wideread.toolkit.record import Tool
from wideread.toolkit.requests import FreeText, ShortText
from wideread.writes.transaction import writing

Action = Literal["create", "list", "delete"]

_FOR_CREATING = {
    "expertise_hint",
    "with_ai",
    "save_as",
    "return_format",
    "temporary_ignore",
    "gemini_api_key",
}
_USED: dict[Action, set[str]] = {"create": _FOR_CREATING, "list": set(), "delete": {"mode_name"}}


class ForgeRequest(Keyed):
    """The arguments of `forge`."""

    action: Action = Field("create", description="What to do.")
    expertise_hint: FreeText = Field("", description="To create: the prompt; with withAi, the expert wanted.")
    with_ai: bool = Field(False, description="Have a model write the prompt.")
    project_path: ShortText | None = Field(
        None, description="With withAi: fit it to the code in this folder."
    )
    return_format: Literal["json", "prompt_only"] = Field("json", description="prompt_only: plain text.")
    save_as: ShortText | None = Field(
        None, description="Save it in the project, for analysisMode custom:NAME."
    )
    mode_name: ShortText | None = Field(None, description="The mode to delete.")

    @model_validator(mode="after")
    def _has_what_it_needs(self) -> Self:
        if self.action == "create" and not self.expertise_hint.strip():
            raise ValueError("create needs an expertiseHint")
        if self.action == "delete" and not self.mode_name:
            raise ValueError("delete needs a modeName")
        return self

    @property
    def creation(self) -> CreateModeRequest:
        shared = _FOR_CREATING | {"project_path", "timeout"}
        return CreateModeRequest.model_validate({name: getattr(self, name) for name in shared})

    @property
    def place(self) -> str | None:
        return self.creation.place if self.action == "create" else self.project_path or "."

    @property
    def queues(self) -> bool:
        return self.action == "create" and self.with_ai


class ListedMode(Wire):
    """A built-in or saved mode, as `forge` lists it."""

    name: str
    path: str | None = Field(description="Null for a built-in mode.")
    type: Literal["standard", "custom"]
    size: int = Field(description="Bytes of its text.")
    problem: str | None = absent_when_none("Why it cannot be used.")


class Forged(Result):
    """For create, also the fields of `create_analysis_mode`."""

    model_config = ConfigDict(extra="allow")

    action: Action
    modes: list[ListedMode] | None = absent_when_none("For list.")
    deleted_mode: str | None = absent_when_none("For delete.")


def forge(request: ForgeRequest, call: Call) -> Forged:
    unused = {"mode_name", *_FOR_CREATING} - _USED[request.action]
    if given := request.model_dump(include=unused, exclude_defaults=True):
        call.notes.append(f"Not used, as the action is {request.action}: {', '.join(given)}.")
    if request.action == "list":
        return Forged(action="list", modes=list(map(_listed, list_modes(call.target.root))))
    if request.action == "delete":
        return _deleted(request.mode_name or "", call)
    created = create_analysis_mode(request.creation, call)
    return Forged.model_validate({"action": "create", **created.to_json()})


def _listed(mode: Mode) -> ListedMode:
    return ListedMode(
        name=mode.name.removeprefix(CUSTOM),
        path=mode.path,
        type="custom" if mode.path else "standard",
        size=len(mode.text.encode()),
        problem=mode.problem,
    )


def _deleted(name: str, call: Call) -> Forged:
    """Only `custom:NAME` also finds a mode in CodeMentor's folder."""
    named = name if name in BUILT_IN else CUSTOM + name.removeprefix(CUSTOM)
    with writing(call.settings, call.roots.folders, call.notes) as writer:
        path = delete_mode(writer, call.target.root, named, finder=call.redactor, undo_id=call.id)
    call.notes.append(f"Deleted {path}. To get it back: wideread undo {call.id}")
    return Forged(action="delete", deleted_mode=name)


def _prompt_alone(result: Forged) -> str | None:
    return prompt_alone(CreatedMode.model_validate(result.to_json())) if result.action == "create" else None


FORGE = Tool(
    name="forge",
    command="",
    summary="Create an expert prompt, as given or written by a model, and perhaps save it; or list or delete modes.",
    request=ForgeRequest,
    result=Forged,
    run=forge,
    render=lambda result: code_block(to_json(result.to_json(), indent=2), "json"),
    text=_prompt_alone,
    main_argument="expertise_hint",
    level=3,
    annotations=CREATE_ANALYSIS_MODE.annotations,
    writes=lambda request: (
        request.action == "delete" or (request.action == "create" and bool(request.save_as))
    ),
)
