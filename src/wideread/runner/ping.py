"""`ping`: whether wideread is running, and how it is set up."""

from pydantic import Field

from wideread import __version__
from wideread.domain.markdown import code_span
from wideread.domain.results import Result
from wideread.models.chain import chain_names
from wideread.toolkit.call import Call
from wideread.toolkit.record import Tool
from wideread.toolkit.requests import FreeText, Request


class PingRequest(Request):
    """The arguments of `ping`."""

    prompt: FreeText = Field("", description="Text to echo.")


class Pong(Result):
    """The result of `ping`."""

    message: str
    version: str
    roots: list[str]
    models: list[str] = Field(description="The configured chain; empty when there is no model.")


def ping(request: PingRequest, call: Call) -> Pong:
    call.notes.extend(filter(None, [*call.toolbox.problems, call.roots.accident]))
    return Pong(
        message=call.redact(request.prompt) or "Pong!",
        version=__version__,
        roots=[str(root) for root in call.roots.folders],
        models=list(chain_names(call.settings)),
    )


def render(result: Pong) -> str:
    roots = ", ".join(map(code_span, result.roots))
    models = ", ".join(result.models) or "none"
    return f"{result.message}\n\nwideread {result.version} in {roots}. Models: {models}."


TOOL = Tool(
    name="ping",
    command="ping",
    summary="Check that wideread is running, and see its root and models.",
    request=PingRequest,
    result=Pong,
    run=ping,
    render=render,
    main_argument="prompt",
    saved=False,
)
