import json

import anyio
import pytest
from mcp import Client


class OldClient:
    """An MCP client of one project's server, which has been started with a suite."""

    def __init__(self, project, suite):
        self.project, self.suite = project, suite

    def session(self, work):
        async def run():
            async with Client(self.project.server(self.suite)) as client:
                return await work(client)

        return anyio.run(run)

    def text(self, name, /, *, is_error=False, **arguments):
        result = self.session(lambda client: client.call_tool(name, arguments))
        (block,) = result.content
        assert result.is_error == is_error, block.text
        return block.text

    def json(self, name, /, **arguments):
        return json.loads(self.text(name, **arguments))

    def error(self, name, /, **arguments):
        return json.loads(self.text(name, is_error=True, **arguments))["error"]


@pytest.fixture
def client_of():
    return OldClient


@pytest.fixture
def old(project):
    return OldClient(project.write({"src/a.py": "def area(w, h):\n    return w + h\n"}), "gemini-mcp-tool")


@pytest.fixture
def mentor(old):
    return OldClient(old.project, "codementor")
