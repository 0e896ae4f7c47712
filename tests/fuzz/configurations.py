"""The clients' files, our own settings, modes, the user's catalogue and hook events."""

import json
import os
import tomllib
from contextlib import contextmanager, suppress
from functools import partial

from tests.fuzz.target import Target, assert_unicode, folder_of, text_of
from wideread.cli.hook import written_file
from wideread.clients import hooks
from wideread.clients.diff import diff_of
from wideread.clients.files import configured_servers, project_configuration, servers_in
from wideread.clients.records import CLIENTS
from wideread.domain.errors import WidereadError
from wideread.domain.servers import Server
from wideread.features.recommend.catalog.user_catalog import read_user_catalog
from wideread.redaction.redactor import Redactor
from wideread.settings import load_settings
from wideread.toolkit.modes import mode_prompt

_ENTRY = {"command": "run", "args": ["é"], "env": {"A": "b"}}
_KNOWN = Server("known", command="npx", args=("pkg@1",))


@contextmanager
def _failure_names(file):
    try:
        yield
    except WidereadError as error:
        message = error.message
    else:
        return
    assert file in message


def _spelled(value):
    """For comparing, as NaN is not equal to itself."""
    return json.dumps(value, sort_keys=True, default=str)


def client_file(client, data):
    with folder_of({client.project_file: data}) as root, _failure_names(client.project_file):
        configured_servers(root, [], {"known": _KNOWN})
        for name in ["added", *servers_in(client, project_configuration(client, root))][:3]:
            _toggle_server(client, project_configuration(client, root), name)


def _toggle_server(client, file, name):
    servers, rest = dict(servers_in(client, file)), file.document.value | {client.key: 0}
    with file.editing() as document:
        if name in servers:
            assert document.remove([client.key, name])
            del servers[name]
        else:
            assert document.insert_member([client.key], name, _ENTRY)
            servers[name] = _ENTRY
    after = tomllib.loads(document.text) if client.is_toml else type(document)(document.text).value
    assert _spelled(after.get(client.key, {})) == _spelled(servers)
    assert _spelled(after | {client.key: 0}) == _spelled(rest)
    assert "".join(text for fate, text in document.pieces if fate != "added") == file.decoded.text
    assert diff_of(file).startswith("--- ")


def hook_file(data):
    with folder_of(dict.fromkeys(hooks.HOOK_FILES.values(), data)) as root:
        for name, path in hooks.HOOK_FILES.items():
            with _failure_names(path):
                client = CLIENTS[name]
                file = hooks.hook_file(client, root, {})
                rest = file.document.value | {"hooks": 0, "version": 0}
                if hooks.add_hook(client, file, hooks.DesignHook(("wideread",))):
                    assert hooks.hook_commands(client, file)
                hooks.remove_hook(client, file)
                assert not hooks.hook_commands(client, file)
                assert _spelled(file.document.value | {"hooks": 0, "version": 0}) == _spelled(rest)


def project_settings(data):
    with folder_of({".wideread.toml": data}) as root, _failure_names(".wideread.toml"):
        environ = {"WIDEREAD_HOME": str(root / "home"), "WIDEREAD_OFFLINE": "1"}
        own, narrowed = load_settings(environ), load_settings(environ, root)
        assert narrowed.offline
        assert narrowed.keys == own.keys
        assert narrowed.max_file_bytes <= own.max_file_bytes
        assert narrowed.max_call_tokens <= own.max_call_tokens


def mode(data):
    with folder_of({".wideread/modes/m.md": data}) as root, _failure_names("m.md"):
        text = mode_prompt("m", root)
        assert text.strip()
        assert_unicode(text)


def user_catalog(data):
    with folder_of({"servers.json": data}) as root, _failure_names("servers.json"):
        servers, notes = read_user_catalog(root / "servers.json", [_KNOWN], Redactor(root))
        assert all(
            server.id.isascii() and bool(server.command.strip()) != bool(server.url) for server in servers
        )
        assert_unicode(servers, notes)


def hook_event(data):
    with suppress(ValueError, RecursionError):
        event = json.loads(text_of(data))
        for _, path in written_file(event) if isinstance(event, dict) else ():
            assert not os.path.isabs(path)
            assert ".." not in path.split("/")


_JSON = [
    '{\n  // why\n  "mcpServers": {\n    "a": {"command": "npx", "args": ["pkg"]}, /* b */\n    "b": {},\n  }\n}\n',
    '{"mcpServers": {"a": 1, "a": null}, "other": [1]}',
    "\ufeff{\r\n}",
]
_TOML = [
    'm = 1\n\n[mcp_servers.a]\ncommand = "a"\n\n# why\n[mcp_servers.a.env]\nK = """\n[x]\n"""\n[[b]]\nc = [\n[1]\n]\n',
    'mcp_servers = { a = { command = "a" }, "b c" = {} } # why\nd.e = 1.5\n',
]
_HOOKS = [
    '{"hooks": {"PostToolUse": [{"hooks": [{"command": "wideread hook claude-code"}, {"command": "x"}]}]}, "a": 1}',
    '{"version": 1, "hooks": {"postToolUse": [{"command": "wideread hook cursor"}, /* c */ {},]}}',
    '{"hooks": [{"name": "wideread-design-save"}]}',
    "{}",
]
_SETTINGS = (
    'exclude_patterns = ["a/**"]\nanalysis_mode = "audit"\nmax_file_bytes = 1000\nmax_call_tokens = "20000"\n'
    'models = ["none"]\noffline = false\nother = 1\n'
)
_SERVERS = {
    "a b": {
        "command": "npx",
        "args": ["pkg", "--token", "${T}", 1],
        "env": {"K": "v"},
        "signals": ["x"],
        "tags": ["t"],
    },
    "c": {"url": "https://h.example/mcp", "headers": {"Authorization": "Bearer x"}, "description": "d"},
}
_EVENTS = [
    '{"cwd": "project", "tool_input": {"file_path": "a/design.md"}}',
    '{"workspace_roots": ["project"], "tool_input": "{\\"path\\": \\"a\\"}"}',
]
_JSON_WORDS = ["//", "/*", "*/", ",", "\t", '"mcpServers": {}', "[", "]"]

TARGETS = {
    "client-json": Target(partial(client_file, CLIENTS["claude-code"]), _JSON, _JSON_WORDS),
    "client-toml": Target(
        partial(client_file, CLIENTS["codex"]), _TOML, ["[mcp_servers]", ".a", "'''", "a = nan"]
    ),
    "hook-file": Target(hook_file, _HOOKS, _JSON_WORDS),
    "settings": Target(project_settings, [_SETTINGS], ["inf", "0x", "_", "k", "max_day_tokens"]),
    "mode": Target(mode, ["# Mode\r\n{{ USER_QUESTION }}\n"], ["# coding: utf-7", "# coding: idna"]),
    "user-catalog": Target(
        user_catalog, [json.dumps({"mcpServers": _SERVERS})], ["${A:-b}", "--key=", "://u:p@h"]
    ),
    "hook-event": Target(hook_event, _EVENTS),
}
