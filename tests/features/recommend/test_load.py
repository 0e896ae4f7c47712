import json

import pytest

from tests.fake_secrets import made_up
from tests.project import stored_bytes
from wideread.clients.entries import Inexpressible, bind, entry_for
from wideread.clients.files import project_configuration, servers_in
from wideread.clients.records import CLIENTS
from wideread.domain.servers import Server, Variable
from wideread.features.recommend.catalog.servers import built_in_servers

TOKEN = "GITHUB_PERSONAL_ACCESS_TOKEN"


@pytest.fixture(autouse=True)
def no_variables(monkeypatch):
    for server in built_in_servers():
        for variable in server.variables:
            monkeypatch.delenv(variable.name, raising=False)


def load(project, *ids, client="kiro"):
    return project.call("load_servers", serverIds=list(ids), client=client)


def entries(project, client="kiro"):
    return servers_in(CLIENTS[client], project_configuration(CLIENTS[client], project.root))


def with_variables(project, **variables):
    return project.write({".kiro/settings/env-vars.json": json.dumps({"variables": variables})})


@pytest.mark.parametrize(
    ("client", "wanted"),
    [
        ("claude-code", {"type": "http", "headers": {"Authorization": f"Bearer ${{{TOKEN}}}"}}),
        ("gemini-cli", {"type": "http", "headers": {"Authorization": f"Bearer ${{{TOKEN}}}"}}),
        ("vscode", {"type": "http", "headers": {"Authorization": f"Bearer ${{env:{TOKEN}}}"}}),
        ("cursor", {"headers": {"Authorization": f"Bearer ${{env:{TOKEN}}}"}}),
        ("kiro", {"headers": {"Authorization": f"Bearer ${{{TOKEN}}}"}}),
        ("codex", {"bearer_token_env_var": TOKEN}),
    ],
)
def test_a_secret_is_the_clients_own_reference(project, client, wanted):
    secret = made_up("github")
    result = load(with_variables(project, **{TOKEN: secret}), "github", client=client)
    assert entries(project, client) == {"github": {"url": result["loaded"][0]["command"], **wanted}}
    assert result["variablesToSet"] == [TOKEN]
    assert secret.encode() not in json.dumps(result).encode() + stored_bytes()


@pytest.mark.parametrize("client", [name for name in CLIENTS if CLIENTS[name].project_file])
def test_the_whole_catalogue_loads_once_and_is_undone(project, client):
    ids = [server.id for server in built_in_servers()]
    first = load(project, *ids, client=client)
    skipped = [each["serverId"] for each in first["skipped"]]
    assert list(entries(project, client)) == [each for each in ids if each not in skipped]
    assert client == "codex" or not skipped
    assert load(project, *ids, client=client)["loaded"] == []
    project.call("undo", id=first["id"])
    assert list(project.root.iterdir()) == []


def test_unknown_ids_are_reported_and_an_existing_entry_is_left(project):
    project.write({".kiro/settings/mcp.json": '{"mcpServers": {"redis": {"env": {"P": "plain words"}}}}'})
    result = load(project, "postgress", "redis", "GitHub, github", "npx something")
    assert result["unknown"] == [
        {"serverId": "postgress", "near": ["postgres"]},
        {"serverId": "npx something", "near": []},
    ]
    assert result["alreadyPresent"] == ["redis"]
    assert list(entries(project)) == ["redis", "github"]
    assert entries(project)["redis"] == {"env": {"P": "plain words"}}
    assert b"plain words" not in json.dumps(result).encode() + stored_bytes()


@pytest.mark.parametrize(
    ("server", "name", "entry", "is_it"),
    [
        ("sentry", "Sentry", {"command": "x"}, True),
        ("github", "gh", {"url": "https://api.githubcopilot.com/mcp"}, True),
        ("linear", "tickets", {"command": "npx", "args": ["mcp-remote", "https://mcp.linear.app/mcp"]}, True),
        ("playwright", "browser", {"command": "/usr/bin/npx", "args": ["@playwright/mcp@latest"]}, True),
        ("playwright", "browser", {"command": "cmd", "args": ["/c", "npx", "@playwright/mcp"]}, True),
        ("postgres", "db", {"command": "npx", "args": ["@toolbox-sdk/server", "--prebuilt", "mysql"]}, False),
        ("sentry", "github", {"url": "https://mcp.sentry.dev/mcp"}, False),
        ("sentry", "odd", {"command": [], "args": 1}, False),
        ("sentry", "odd", None, False),
    ],
)
def test_a_server_under_another_name_is_not_added_twice(project, server, name, entry, is_it):
    project.write({".kiro/settings/mcp.json": json.dumps({"mcpServers": {name: entry}})})
    result = load(project, server)
    assert list(entries(project)) == ([name] if is_it else [name, server])
    assert (f"The entry for {server} is named {name}." in str(result)) == is_it


def test_kiros_file_fills_only_declared_plain_variables(project):
    with_variables(
        project, POSTGRES_HOST="db", POSTGRES_PORT=6432, POSTGRES_USER=" ", POSTGRES_PASSWORD="x", OTHER="y"
    )
    load(project, "postgres")
    references = {
        name: f"${{{name}}}" for name in ("POSTGRES_DATABASE", "POSTGRES_USER", "POSTGRES_PASSWORD")
    }
    assert entries(project)["postgres"]["env"] == {
        "POSTGRES_HOST": "db",
        "POSTGRES_PORT": "6432",
        **references,
    }


@pytest.mark.parametrize(
    "value",
    [
        "${OTHER}",
        "$OTHER",
        "%OTHER%",
        "--flag",
        "a & b",
        "a\nb",
        "`a`",
        "db://me:pw@host",
        made_up("github"),
        ["a"],
    ],
)
def test_kiros_file_adds_no_reference_option_or_secret(project, value):
    result = load(with_variables(project, POSTGRES_HOST=value), "postgres")
    assert entries(project)["postgres"]["env"]["POSTGRES_HOST"] == "localhost"
    assert any("POSTGRES_HOST" in note and "not copied" in note for note in result["receipt"]["notes"])


def test_codex_refers_to_a_whole_header_but_not_to_an_argument():
    codex, key = CLIENTS["codex"], (Variable("KEY"),)
    remote = Server("a", url="http://127.0.0.1", headers={"X-Key": "${KEY}", "X-Mode": "on"}, variables=key)
    assert entry_for(codex, remote, bind(codex, remote, {}, ())) == {
        "url": remote.url,
        "env_http_headers": {"X-Key": "KEY"},
        "http_headers": {"X-Mode": "on"},
    }
    local = Server("b", command="b", args=("--key=${KEY}",), variables=key)
    with pytest.raises(Inexpressible, match="KEY"):
        entry_for(codex, local, bind(codex, local, {"KEY": "clear"}, ()))


def test_bad_input_writes_nothing(project):
    assert "at least one" in project.error("load_servers", serverIds=[], client="kiro")["message"]
    assert "client" in project.error("load_servers", serverIds=["github"], client="claude-desktop")["message"]
    project.write({".kiro/settings/env-vars.json": "{"})
    assert "env-vars.json" in project.error("load_servers", serverIds=["github"], client="kiro")["message"]
    assert entries(project) == {}


def test_the_command_takes_several_ids(project):
    done = project.command("load", "github", "redis", "--client", "cursor")
    assert TOKEN in done.stdout
    assert list(entries(project, "cursor")) == ["github", "redis"]
    assert project.command("load", "nothing", "--client", "cursor").returncode == 2
