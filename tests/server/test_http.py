import json
import os
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from itertools import product

import anyio
import httpx2
import pytest

from tests.fake_gemini import chunk, stream
from tests.features.edits.replies import format_a
from tests.http_command import LISTENING, connected, http_command
from tests.project import stored_bytes
from wideread.domain.errors import Cause, WidereadError
from wideread.server.http import MAX_BODY_BYTES, serve_http
from wideread.server.http_guard import is_loopback, kept_token
from wideread.server.server import build_server
from wideread.settings import load_settings

pytestmark = pytest.mark.anyio

TOKEN = "a-token-for-this-test"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
EVERYWHERE = "0.0.0.0"
MODES = ["legacy", "auto"]
ACCEPTED = {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}
HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
LEGACY = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": HELLO}
META = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
}
MODERN = {"jsonrpc": "2.0", "id": 1, "method": "tools/list", "params": {"_meta": META}}
MODERN_HEADERS = {"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/list"}


@pytest.fixture
def small(project):
    return project.write({"a.py": "def apple():\n    pass\n"})


@pytest.fixture
def serving(small, capsys):
    """Serves in this process, and gives a client that connects through loopback.

    The client bears the token, unless the test names one and so takes that on itself.
    """

    @asynccontextmanager
    async def serving(host="127.0.0.1", token=None, port=0):
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(serve_http, build_server(small.runner), host, port, token or TOKEN)
            with anyio.fail_after(30):
                while not (match := LISTENING.search(capsys.readouterr().err)):
                    await anyio.sleep(0.01)
            address = "127.0.0.1" if host == EVERYWHERE else match[1]
            url = f"http://{address}:{match[2]}"
            headers = ACCEPTED if token else ACCEPTED | BEARER
            async with httpx2.AsyncClient(base_url=url, headers=headers, timeout=30) as web:
                yield web
            tasks.cancel_scope.cancel()

    return serving


async def status(web, **headers):
    """What a request with these headers gets, which must be the same in both eras."""
    legacy = await web.post("/mcp", json=LEGACY, headers=headers)
    modern = await web.post("/mcp", json=MODERN, headers=MODERN_HEADERS | headers)
    assert legacy.status_code == modern.status_code
    return modern.status_code


async def statuses(web, header, values, **others):
    return {value: await status(web, **{header: value}, **others) for value in values}


async def refusal_at_start(small, host="127.0.0.1", port=0, token=None):
    with pytest.raises(WidereadError) as raised, anyio.fail_after(30):
        await serve_http(build_server(small.runner), host, port, token)
    return raised.value


def error_type(result):
    assert result.is_error
    return json.loads(result.content[0].text)["error"]["type"]


def test_loopback_is_judged_by_spelling():
    inside = ["127.0.0.1", "127.0.0.2", "::1", "[::1]", "::ffff:127.0.0.1", "localhost", "LocalHost"]
    outside = ["", "0.0.0.0", "::", "192.0.2.1", "::ffff:192.0.2.1", "127.0.0.1.example", "localhost.example"]
    assert [host for host in inside + outside if is_loopback(host)] == inside


@pytest.mark.parametrize("host", ["localhost", "127.0.0.2", "::1", "[::1]"])
async def test_any_loopback_address_is_served_and_guarded(serving, host):
    address = host.strip("[]")
    try:
        socket.create_server((address, 0), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError:
        pytest.skip(f"This machine has no {address}.")
    async with serving(host) as web:
        assert await status(web) == 200
        assert await status(web, Host="evil.example") == 421
        assert await status(web, Origin="http://evil.example") == 403


async def test_on_loopback_the_host_header_must_be_loopback(serving):
    expected = {
        **dict.fromkeys(["localhost", "LOCALHOST:1", "127.0.0.1:80", "[::1]:8765"], 200),
        **dict.fromkeys(["evil.example", "localhost.evil.example", "127.0.0.1.evil.example:80"], 421),
        **dict.fromkeys(["localhost:80@evil.example", "localhost:x", "192.0.2.1", "0.0.0.0", ""], 421),
    }
    async with serving() as web:
        assert await statuses(web, "Host", expected) == expected


async def test_elsewhere_the_host_header_must_be_an_address_or_this_machines_name(serving):
    expected = {
        **dict.fromkeys(["localhost:1", "192.0.2.1:8765", "[2001:db8::1]", socket.gethostname()], 200),
        **dict.fromkeys(["evil.example", "192.0.2.1.evil.example", ""], 421),
    }
    async with serving(EVERYWHERE, TOKEN) as web:
        assert await statuses(web, "Host", expected, **BEARER) == expected
        assert await status(web, Host="192.0.2.1:1", Origin="http://192.0.2.1:1", **BEARER) == 200
        assert await status(web, Host="192.0.2.1:1", Origin="http://192.0.2.1:2", **BEARER) == 403


@pytest.mark.parametrize("host", ["127.0.0.1", EVERYWHERE])
async def test_another_sites_origin_is_refused_even_with_the_token(serving, host):
    expected = {
        **dict.fromkeys(["http://localhost:6274", "https://127.0.0.1", "http://[::1]:3000"], 200),
        **dict.fromkeys(["https://evil.example", "http://localhost.evil.example", "http://192.0.2.1"], 403),
        **dict.fromkeys(["http://localhost@evil.example", "file://localhost", "null", ""], 403),
    }
    async with serving(host, TOKEN) as web:
        assert await statuses(web, "Origin", expected, **BEARER) == expected
        twice = [("Origin", "http://localhost"), ("Origin", "https://evil.example"), *BEARER.items()]
        assert (await web.post("/mcp", json=LEGACY, headers=twice)).status_code == 403


@pytest.mark.parametrize("host", ["127.0.0.1", EVERYWHERE])
async def test_every_route_requires_the_token(serving, host):
    wrong = ["Bearer", f"Bearer {TOKEN[:-1]}", f"Bearer {TOKEN}x", f"Bearer {TOKEN.upper()}", TOKEN]
    expected = {
        **dict.fromkeys([f"Bearer {TOKEN}", f"bearer  {TOKEN}"], 200),
        **dict.fromkeys([*wrong, f"Basic {TOKEN}", b"Bearer caf\xe9"], 401),
    }
    async with serving(host, f"{TOKEN}\n") as web:
        assert await statuses(web, "Authorization", expected) == expected
        paths = ["/mcp", "/mcp/", "/", "/other", "/.well-known/oauth-protected-resource"]
        for method, path in product(["POST", "GET", "DELETE", "OPTIONS", "PUT"], paths):
            reply = await web.request(method, path, params={"access_token": TOKEN})
            assert (reply.status_code, reply.headers["WWW-Authenticate"]) == (401, 'Bearer realm="wideread"')
            assert "WIDEREAD_HTTP_TOKEN" in reply.json()["error"]["message"]
        upgrade = {"Connection": "Upgrade", "Upgrade": "websocket"}
        assert (await web.get("/mcp", headers=upgrade)).status_code == 401


async def test_a_session_is_no_substitute_for_the_token(serving):
    async with serving(token=TOKEN) as web:
        session = (await web.post("/mcp", json=LEGACY, headers=BEARER)).headers["Mcp-Session-Id"]
        assert (await web.delete("/mcp", headers={"Mcp-Session-Id": session})).status_code == 401
        assert (await web.delete("/mcp", headers={"Mcp-Session-Id": session} | BEARER)).status_code == 200


@pytest.mark.parametrize(("message", "headers"), [(LEGACY, {}), (MODERN, MODERN_HEADERS)])
async def test_a_body_may_be_as_large_as_the_limit_and_no_larger(serving, message, headers):
    body = json.dumps(message).encode().ljust(MAX_BODY_BYTES)
    async with serving() as web:
        assert (await web.post("/mcp", content=body, headers=headers)).status_code == 200
        assert (await web.post("/mcp", content=body + b" ", headers=headers)).status_code == 413
        assert (await web.post("/mcp", content=b"{", headers=headers)).status_code == 400


@pytest.mark.parametrize("chunked", [False, True])
async def test_a_large_body_is_refused_before_it_ends(serving, chunked):
    size = MAX_BODY_BYTES + 1
    start = f"Transfer-Encoding: chunked\r\n\r\n{size:x}\r\n{' ' * size}\r\n"
    rest = start if chunked else f"Content-Length: {size}\r\n\r\n"
    async with serving() as web, await anyio.connect_tcp("127.0.0.1", web.base_url.port) as connection:
        with anyio.fail_after(30):
            head = f"POST /mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {TOKEN}\r\n"
            await connection.send(f"{head}{rest}".encode())
            assert (await connection.receive()).startswith(b"HTTP/1.1 413")


@pytest.mark.parametrize(
    ("host", "token"),
    [
        ("127.0.0.1", None),
        (EVERYWHERE, None),
        (EVERYWHERE, ""),
        ("::", " \n"),
        ("127.0.0.1", "café"),
        ("127.0.0.1", "two\nlines"),
    ],
)
async def test_a_missing_or_unusable_token_is_refused_at_start(small, host, token):
    error = await refusal_at_start(small, host, token=token)
    assert error.cause == Cause.INVALID_SETTING
    assert "WIDEREAD_HTTP_TOKEN" in error.message


@pytest.mark.parametrize(
    ("host", "port", "reason"),
    [
        ("", 0, "--host is blank"),
        ("a..b", 0, "no such host"),
        ("192.0.2.1", 0, "no such address"),
        ("127.0.0.1", 65536, "0 to 65535"),
        ("127.0.0.1", -1, "0 to 65535"),
    ],
)
async def test_a_bad_address_is_named(small, host, port, reason):
    error = await refusal_at_start(small, host, port, TOKEN)
    assert error.cause == Cause.INVALID_ARGUMENT
    assert reason in error.message


async def test_a_port_is_refused_while_in_use_and_free_straight_after(small, serving):
    async with serving() as web:
        port = web.base_url.port
        assert await status(web) == 200
        assert (
            f"port {port}: the port is in use"
            in (await refusal_at_start(small, port=port, token=TOKEN)).message
        )
    async with serving(port=port) as web:
        assert await status(web) == 200


@pytest.mark.parametrize("mode", MODES)
async def test_cancelling_a_call_hangs_up_on_the_model(gemini, serving, mode):
    gemini.replies(stream(chunk("Half"), stall=True))
    async with serving() as web, connected(str(web.base_url.join("/mcp")), TOKEN, mode) as client:
        async with anyio.create_task_group() as calls:
            calls.start_soon(client.call_tool, "ask", {"question": "q"})
            assert await anyio.to_thread.run_sync(gemini.arrived.wait, 60)
            calls.cancel_scope.cancel()
        assert await anyio.to_thread.run_sync(gemini.hung_up.wait, 30)


async def test_the_command_answers_both_eras_and_never_shows_its_token(small, gemini, monkeypatch):
    monkeypatch.setenv("WIDEREAD_HTTP_TOKEN", TOKEN)
    gemini.replies('Here <cite path="a.py">def apple():</cite>')
    with http_command(small.root) as served:
        for mode, era in zip(MODES, ["2025-11-25", "2026-07-28"], strict=True):
            async with connected(served.url, TOKEN, mode) as client:
                assert client.protocol_version == era
                result = await client.call_tool("ask", {"question": "Where?"})
                assert result.structured_content["answer"] == "Here `a.py:1`"
        refused = httpx2.post(f"{served.url}?token={TOKEN}", headers={"Authorization": f"Basic {TOKEN}"})
        log = served.log.read_text(encoding="utf-8")
    assert refused.status_code == 401
    assert f"Listening on {served.url}" in log.splitlines()
    assert TOKEN not in log + refused.text
    assert TOKEN.encode() not in stored_bytes()


def test_the_command_will_not_leave_loopback_without_a_token_that_the_user_set(small):
    kept_token(load_settings(os.environ).http_token_file)
    done = small.cli("serve", "--http", "--host", EVERYWHERE, "--port", "0", timeout=60)
    assert done.returncode == 2
    assert "WIDEREAD_HTTP_TOKEN" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("stop", "message", "headers"),
    [
        (signal.SIGTERM, LEGACY, {}),
        (signal.SIGINT, MODERN, MODERN_HEADERS | {"Mcp-Method": "tools/call", "Mcp-Name": "ask"}),
    ],
)
@pytest.mark.posix
def test_a_signal_stops_the_command_cleanly_even_in_a_call(small, gemini, stop, message, headers):
    gemini.replies(stream(chunk("Half"), stall=True))
    ask = {"name": "ask", "arguments": {"question": "q"}} | ({"_meta": META} if message is MODERN else {})
    with http_command(small.root) as served, httpx2.Client(headers=ACCEPTED | headers, timeout=60) as web:
        web.headers["Authorization"] = f"Bearer {served.token}"
        if message is LEGACY:
            web.headers["Mcp-Session-Id"] = web.post(served.url, json=LEGACY).headers["Mcp-Session-Id"]
            web.post(served.url, json={"jsonrpc": "2.0", "method": "notifications/initialized"})
        call = {"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": ask}
        with ThreadPoolExecutor() as pool:
            waiting = pool.submit(web.post, served.url, json=call)
            assert gemini.arrived.wait(60)
            served.process.send_signal(stop)
            assert served.process.wait(20) == 0
            waiting.exception()
        log = served.log.read_text(encoding="utf-8")
    assert "Traceback" not in log
    assert '"level":"error"' not in log


def test_a_signal_interrupts_the_jobs(small, gemini):
    gemini.replies(stream(chunk("Half"), stall=True))

    async def start_job(served):
        async with connected(served.url, served.token) as client:
            return (await client.call_tool("ask", {"question": "q", "mode": "async"})).structured_content

    with http_command(small.root) as served:
        job = anyio.run(start_job, served)
        assert gemini.arrived.wait(60)
        served.process.terminate()
        assert served.process.wait(20) == 0
    assert small.call("results", id=job["id"])["error"]["type"] == "INTERRUPTED"


@pytest.fixture
def writing_calls(small, gemini, monkeypatch):
    monkeypatch.setenv("WIDEREAD_HTTP_TOKEN", TOKEN)
    gemini.replies(format_a("a.py", "def apple():", "def pear():"))
    return {
        "apply_edits": {"id": small.call("propose_edits", request="Rename it.")["id"]},
        "create_analysis_mode": {"expertiseHint": "Look at the fruit.", "withAi": False, "saveAs": "fruit"},
    }


def written(project):
    return ["pear" in (project.root / "a.py").read_text(), (project.root / ".wideread").exists()]


async def test_off_loopback_nothing_is_written_by_any_route(small, writing_calls):
    with http_command(small.root, "--host", EVERYWHERE, "--tools", "all") as served:
        for mode in MODES:
            async with connected(served.url, TOKEN, mode) as client:
                for name, arguments in writing_calls.items():
                    assert error_type(await client.call_tool(name, arguments)) == "NOT_ALLOWED"
                    forwarded = await client.call_tool("use_tool", {"name": name, "arguments": arguments})
                    assert error_type(forwarded) == "NOT_ALLOWED"
                unsaved = {"expertiseHint": "Look at the fruit.", "withAi": False}
                assert not (await client.call_tool("create_analysis_mode", unsaved)).is_error
    assert written(small) == [False, False]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], [True, True]),
        (["--host", EVERYWHERE, "--tools", "all,apply_edits"], [True, False]),
        (["--host", EVERYWHERE, "--tools", "create_analysis_mode"], [False, True]),
    ],
)
async def test_a_tool_writes_on_loopback_or_when_it_is_named(small, writing_calls, options, expected):
    with http_command(small.root, *options) as served:
        async with connected(served.url, TOKEN) as client:
            worked = [not (await client.call_tool(*call)).is_error for call in writing_calls.items()]
    assert worked == written(small) == expected
