"""Asking the client which folders it has open, in both protocol eras."""

import logging
import re
from pathlib import Path
from typing import Any
from urllib.request import url2pathname

from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import FileUrl, ValidationError

log = logging.getLogger(__name__)

_KEY = "roots"
_ANSWER_SECONDS = 10


async def open_folders(
    context: ServerRequestContext[Any], params: types.CallToolRequestParams
) -> list[Path] | types.InputRequiredResult:
    """Return the client's open folders, or the result that makes a modern client repeat its call with them."""
    capabilities = context.session.client_capabilities
    if not capabilities or capabilities.roots is None:
        return []
    answer: object = None
    if context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
        try:
            answer = await context.session.send_request(
                types.ListRootsRequest(), types.ListRootsResult, _ANSWER_SECONDS
            )
        except (MCPError, ValidationError) as error:
            log.warning("The client did not list its roots (%s)", type(error).__name__)
    elif params.input_responses is None:
        return types.InputRequiredResult(input_requests={_KEY: types.ListRootsRequest()})
    else:
        answer = params.input_responses.get(_KEY)
    return [_path_of(root.uri) for root in answer.roots] if isinstance(answer, types.ListRootsResult) else []


def _path_of(uri: FileUrl) -> Path:
    # VS Code escapes the colon of a drive, which Python then does not see as one.
    path = re.sub("%3[Aa]", ":", uri.path or "")
    return Path(url2pathname(f"//{uri.host}{path}" if uri.host else path))
