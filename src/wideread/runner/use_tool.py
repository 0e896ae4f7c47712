"""`use_tool`: the way to a tool that the server does not list, as most clients call only listed ones."""

from dataclasses import replace
from typing import Any

from pydantic import ConfigDict, Field

from wideread.domain.markdown import code_block
from wideread.domain.results import Result
from wideread.domain.text import to_json
from wideread.toolkit.call import Call
from wideread.toolkit.record import Annotations, Tool
from wideread.toolkit.requests import Request, ShortText


class UseRequest(Request):
    """The arguments of `use_tool`."""

    name: ShortText = Field(description="A tool that help describes.")
    arguments: dict[str, Any] = Field({}, description="Its arguments.")


class Forwarded(Result):
    """The result of the tool that was called, with all of its fields."""

    model_config = ConfigDict(extra="allow")


def use_tool(request: UseRequest, call: Call) -> Forwarded:
    caller = replace(call.caller, is_forwarded=True)
    return Forwarded.model_validate(call.invoke(request.name, request.arguments, caller))


TOOL = Tool(
    name="use_tool",
    command="",
    summary="Call a wideread tool that is not listed; help describes them all. Refused if the call would write.",
    request=UseRequest,
    result=Forwarded,
    run=use_tool,
    render=lambda result: code_block(to_json(result.to_json(), indent=2), "json"),
    main_argument="name",
    annotations=Annotations(idempotent=False, open_world=True),
    saved=False,
)
