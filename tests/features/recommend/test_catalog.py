import json
import re
from collections import Counter

import pytest

from tests.fake_secrets import made_up
from wideread.domain.errors import WidereadError
from wideread.domain.servers import Variable
from wideread.features.recommend.catalog.servers import built_in_servers, load_catalog
from wideread.redaction.names import Holds, what_it_holds
from wideread.settings import load_settings

TOKEN = made_up("github")
PLAIN = {"command": "uvx", "args": ["acme==1.0"]}


@pytest.fixture
def load(tmp_path):
    def load(content):
        file = tmp_path / "master-servers.json"
        file.write_bytes(content if isinstance(content, bytes) else as_json(content).encode())
        return load_catalog(settings_with(tmp_path, WIDEREAD_CATALOG=str(file)))

    return load


def as_json(servers):
    return json.dumps({"mcpServers": servers}, indent=2, ensure_ascii=False)


def settings_with(folder, **environ):
    return load_settings({"WIDEREAD_HOME": str(folder / "home"), **environ}, folder)


@pytest.mark.parametrize("server", built_in_servers(), ids=lambda server: server.id)
def test_a_built_in_entry_is_complete_pinned_and_free_of_secrets(server):
    assert re.fullmatch(r"[a-z][a-z0-9-]*", server.id)
    assert all([server.description, server.tags, server.need, server.signals])
    assert server.page.startswith("https://")
    if server.url:
        assert (server.url[:8], server.command, server.args) == ("https://", "", ())
    else:
        assert server.command in ("npx", "uvx", "docker")
        assert any(re.search(r"[@:]\d+\.\d+\.\d+(-[\w.]+)?$", arg) for arg in server.args)
    variables = {variable.name: variable for variable in server.variables}
    assert set(re.findall(r"\$\{(\w+)\}", str(server.headers))) <= variables.keys()
    assert not any(variables[name].is_secret for name in re.findall(r"\$\{(\w+)\}", str(server.args)))
    for name, variable in variables.items():
        assert variable.is_secret or what_it_holds(name) not in (Holds.PASSWORD, Holds.TOKEN)
        assert not (variable.is_secret and variable.default)


def test_no_id_or_signal_belongs_to_two_built_in_servers():
    names = Counter(
        name.lower() for server in built_in_servers() for name in (*server.signals, *server.weak_signals)
    )
    assert [name for name, count in names.items() if count > 1] == []
    assert len({server.id for server in built_in_servers()}) == len(built_in_servers())


def test_ordinary_words_are_only_weak_signals(tmp_path):
    catalog = load_catalog(settings_with(tmp_path))
    for name in ("stripe", "linear", "notion", "slack", "sentry", "resend", "snowflake", "neon", "azure"):
        assert name.title() in catalog[name].weak_signals
    assert catalog.notes == ()


def test_a_described_entry_is_added_ahead_of_the_built_in_ones(load):
    entry = {
        "description": "Our ledger.",
        "tags": ["LedgerDB", "Tally", "database"],
        "httpUrl": "https://a.test",
    }
    catalog = load({"books-mcp": entry})
    books = catalog["books-mcp"]
    assert (books.description, books.url) == ("Our ledger.", "https://a.test")
    assert (books.signals, books.weak_signals) == (("LedgerDB",), ("books", "Tally"))
    assert list(catalog) == ["books-mcp", *(server.id for server in built_in_servers())]


def test_entries_with_no_description_or_tags_get_signals_from_their_ids(load):
    bare = {**PLAIN, "category": "Data & Analytics", "documentation_url": "https://a.test", "disabled": False}
    ids = ["awslabs.dynamodb-mcp-server", "awslabs.amazon-kendra-index-mcp-server", "awslabs.core-mcp-server"]
    catalog = load(dict.fromkeys(ids, bare))
    dynamodb, kendra, core = (catalog[name] for name in ids)
    assert (dynamodb.need, dynamodb.signals) == ("dynamodb", catalog["dynamodb"].signals)
    assert ("Amazon kendra" in kendra.signals, kendra.weak_signals) == (True, ("kendra",))
    assert (core.signals, core.weak_signals, core.page) == (("AWS core", "Amazon core"), (), "https://a.test")


def test_a_server_for_one_service_does_not_stand_in_for_its_whole_cloud(load):
    cognito = load({"cognito-mcp": PLAIN})["cognito-mcp"]
    assert (cognito.need, cognito.signals, cognito.weak_signals) == ("cognito-mcp", ("cognito",), ())


def test_a_category_can_be_a_signal_and_given_signals_stand_alone(load):
    catalog = load({"docs": {**PLAIN, "category": "Terraform"}, "acme": {**PLAIN, "signals": ["Roadrunner"]}})
    assert catalog["docs"].signals == ("Terraform",)
    assert (catalog["acme"].signals, catalog["acme"].weak_signals) == (("Roadrunner",), ())


def test_replacing_and_renaming_are_noted(load):
    catalog = load({"stripe": PLAIN, "cost explorer": PLAIN})
    assert (catalog["stripe"].command, catalog["stripe"].weak_signals) == ("uvx", ("Stripe",))
    assert catalog["cost-explorer"].signals == ("cost explorer",)
    assert catalog.notes == (
        "The server 'cost explorer' of master-servers.json has the id cost-explorer.",
        "master-servers.json replaces the built-in stripe.",
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_other_encodings_read_like_utf8(load, encoding):
    servers = {"acme": {**PLAIN, "description": "Café"}}
    assert load(as_json(servers).replace("\n", "\r\n").encode(encoding)) == load(servers)


def test_plain_values_become_defaults_and_placeholders_do_not(load):
    env = {"REGION": "eu-west-1", "PORT": 80, "USE_AUTH": True, "PROFILE": "your-aws-profile", "ZONE": ""}
    catalog = load({"acme": {**PLAIN, "env": {**env, "API_KEY": "<key>"}}})
    assert catalog["acme"].variables == (
        Variable("REGION", is_secret=False, default="eu-west-1"),
        Variable("PORT", is_secret=False, default="80"),
        Variable("USE_AUTH", is_secret=False, default="true"),
        Variable("PROFILE", is_secret=False),
        Variable("ZONE", is_secret=False, is_required=False),
        Variable("API_KEY"),
    )
    assert catalog.notes == ()


@pytest.mark.parametrize(
    ("secret", "part"),
    [
        ("sesame", {"env": {"DB_PASSWORD": "sesame"}}),
        ("sesame", {"env": {"LICENCE_KEY": "sesame"}}),
        ("sesame", {"env": {"DATABASE_URL": "postgres://app:sesame@db/app"}}),
        (TOKEN, {"env": {"HARMLESS": TOKEN}}),
        (made_up("hex"), {"env": {"HARMLESS": made_up("hex")}}),
        ("sesame", {"args": ["--api-key", "sesame"]}),
        ("sesame", {"args": ["--password", "sesame=open"]}),
        ("sesame", {"args": ["--token=sesame"]}),
        ("sesame", {"args": ["-e", "DB_PASSWORD=sesame"]}),
        ("sesame", {"args": ["--header", "Authorization: Bearer sesame"]}),
        ("sesame", {"args": ["postgres://app:sesame@db/app"]}),
        ("sesame", {"args": ["Server=db;Password=sesame"]}),
        (TOKEN, {"args": [TOKEN]}),
        ("sesame", {"command": "", "url": "https://a.test", "headers": {"Authorization": "Bearer sesame"}}),
        ("sesame", {"command": "", "url": "https://a.test", "headers": {"X-Api-Key": "sesame"}}),
    ],
    ids=lambda value: "" if isinstance(value, str) else next(reversed(value)),
)
def test_a_secret_becomes_a_variable_to_set(load, secret, part):
    catalog = load({"acme": {"command": "uvx", **part}})
    [variable] = catalog["acme"].variables
    assert variable == Variable(variable.name, is_secret=True, default="")
    assert "env" in part or f"${{{variable.name}}}" in repr(catalog["acme"])
    assert secret not in repr(catalog["acme"])
    assert catalog.notes == (f"Secrets of acme in master-servers.json are not used: set {variable.name}.",)


def test_a_servers_key_a_whole_command_line_and_blanks_in_arguments_are_understood(load):
    servers = {
        "line": {"command": "uvx acme@1.0"},
        "path": {"command": "/opt/My Tools/acme"},
        "acme": {"command": "uvx", "args": ["--region", "[the region]", "--only", '["a"]']},
    }
    catalog = load(json.dumps({"servers": servers}).encode())
    assert (catalog["line"].command, catalog["line"].args) == ("uvx", ("acme@1.0",))
    assert catalog["path"].command == "/opt/My Tools/acme"
    assert catalog["acme"].args == ("--region", "${ACME_REGION}", "--only", '["a"]')
    assert catalog["acme"].variables == (Variable("ACME_REGION", is_secret=False),)


def test_references_and_ordinary_arguments_are_kept(load):
    args = ["--from", "awslabs.s3-tables-mcp-server@latest", "--port=80", "https://a.test/mcp", "C:\\data"]
    args += ["--no-auth", "serve", "acme/image:1.2.3", "--token", "${env:ACME}"]
    acme = load({"acme": {"command": "uvx", "args": args}})["acme"]
    assert (acme.args, acme.variables) == ((*args[:-1], "${ACME}"), (Variable("ACME"),))


@pytest.mark.parametrize("url", ["https://a.test/mcp?api_key=sesame", "https://app:sesame@a.test/mcp"])
def test_a_url_with_a_secret_is_left_out_with_a_note(load, url):
    catalog = load({"acme": {"url": url}, "other": PLAIN})
    assert ("acme" in catalog, "other" in catalog) == (False, True)
    assert catalog.notes == ("Left out acme of master-servers.json: its URL or command holds a secret.",)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" ", "empty"),
        (b"\x89PNG\0\0\0\x01\x02", "binary"),
        (b'{"mcpServers":\n{,}}', "line 2, column 2"),
        (b"[]", '"mcpServers"'),
        (b'{"mcpServers": {"a": {}, "a": {}}}', "twice"),
        pytest.param(b"[" * 100_000, "too deeply", id="deep"),
        ({"acme": "uvx"}, "'acme' is not an object"),
        ({"acme": {}}, "either a command or a URL"),
        ({"acme": {**PLAIN, "url": "https://a.test"}}, "either a command or a URL"),
        ({"acme": {"url": "file:///a"}}, "http or https"),
        ({"acme": {"command": "uvx", "args": "sesame"}}, "'args' of the server 'acme'"),
        ({"acme": {**PLAIN, "env": {"A B": "c"}}}, "not the name of a variable"),
        ({"a b": PLAIN, "a-b": PLAIN}, "two servers"),
        (rb'{"servers": {"acme": {"url": "http://\ud800"}}}', "half of a character"),
        ({"": PLAIN}, "letter or digit"),
    ],
)
def test_a_malformed_file_is_an_error_that_names_it(load, tmp_path, content, cause):
    with pytest.raises(WidereadError, match=cause) as raised:
        load(content)
    assert raised.value.is_bad_input
    assert str(tmp_path / "master-servers.json") in raised.value.message
    assert "sesame" not in raised.value.message


@pytest.mark.parametrize(("name", "cause"), [("gone.json", "No such file"), (".", "not a file")])
def test_a_missing_file_is_an_error(tmp_path, name, cause):
    with pytest.raises(WidereadError, match=cause):
        load_catalog(settings_with(tmp_path, WIDEREAD_CATALOG=str(tmp_path / name)))


def test_the_user_can_name_a_catalogue_in_a_file_and_a_project_cannot(tmp_path):
    (tmp_path / "own.json").write_text(as_json({"acme": PLAIN}))
    line = f"catalog = '{tmp_path / 'own.json'}'"
    (tmp_path / ".wideread.toml").write_text(line)
    settings = settings_with(tmp_path)
    assert "acme" not in load_catalog(settings)
    assert settings.notes[0].startswith("Ignored catalog in .wideread.toml")

    (tmp_path / "home").mkdir()
    (tmp_path / "home/config.toml").write_text(line)
    assert "acme" in load_catalog(settings_with(tmp_path))
