"""The checks that need no model, through `verify`."""

import pytest

FILES = {
    "net/client.py": '''import json
import numpy as np
from requests import Session

CONFIG = "settings.yaml"


def fetch(url):
    return json.loads(url)


def leftover():
    """Nothing calls leftover but itself."""
    return leftover()


def only_tested():
    pass


class Cache:
    def evict(self, key):
        return key


class Remote(Session):
    pass


def purge():
    pass
''',
    "net/sync.py": """from net.client import fetch


def pull():
    first = fetch("a")
    second = fetch("b")
    return first, second


def push():
    return fetch("c")
"""
    + "\n" * 20
    + "RETRIES = 3\n",
    "app.py": "from net import client\n\n\ndef main():\n    client.fetch('d')\n",
    "other.py": "def fetch():\n    pass\n",
    "tests/test_client.py": (
        "from net.client import fetch, only_tested\n\n\ndef test_it():\n    fetch(only_tested())\n"
    ),
}


@pytest.fixture
def verify(project):
    project.write(FILES)
    return lambda text, **arguments: project.call("verify", text=text, **arguments)


@pytest.fixture
def kinds(verify):
    return lambda text, **arguments: [problem["kind"] for problem in verify(text, **arguments)["problems"]]


@pytest.mark.parametrize(
    "text",
    [
        "Use `Store.evict()`.",
        "It calls `fetch_all(url, retries=3)`.",
        "`Cache.purge()` empties it.",
        "`net.client.download` is public.",
        "The decorator `@retrying` wraps it.",
        "It creates a new `RetryPolicy` each time.",
        "Add a call to `warm_up()`.",
        "There are helpers such as `fetch_json`.",
        "| Name | Job |\n|---|---|\n| `net/client.py::drain` | Waits |",
    ],
)
def test_an_invented_name(kinds, text):
    assert kinds(text) == ["unknown_name"]


@pytest.mark.parametrize(
    "path", ["lib/cache.py", "net/cache.py", "cache.py", "net/handlers/", "net/handlers"]
)
def test_an_invented_path(kinds, path):
    assert kinds(f"It is in `{path}`.") == ["unknown_path"]


@pytest.mark.parametrize(
    "text",
    [
        "`Cache.evict(key)`, `net.client.fetch`, `client.py`, `net/` and `net/client.py::fetch` are all there.",
        "It raises `KeyError` or `json.JSONDecodeError`, and `yield` is not used.",
        "`np.ndarray`, `Session.mount` and `functools.singledispatch` come from libraries.",
        "It inherits requests' `merge_environment_settings`, so `Remote.evict` may be there.",
        "It reads `settings.yaml`, serves `/api/users` as `application/json`, and skips `*.pyc` and `.log`.",
        "Add a `flush_all` method in a new file `net/flush.py`. Then `flush_all` runs last.",
        "You could rename `fetch` to `load_json`.",
        "To fix it, I suggest adding these:\n- `RetryPolicy`: holds the count\n- `backoff_for`",
        '`RetryPolicy` <new name="RetryPolicy"/> holds the count.',
        "There is no `fetch_all`, and `RetryPolicy` does not exist.",
        "For example, `my_handler` gets `GET` and `404` from commit `3f2a9c1`.",
        "Run `pip install -e .` and `pytest`.",
    ],
)
def test_what_is_real_provided_proposed_or_denied_is_no_problem(kinds, text):
    assert kinds(text) == []


def test_a_name_outside_the_target_is_in_the_project(kinds):
    assert kinds("`main` in `app.py` uses it.", target="net") == []


def test_a_hidden_file_confirms_no_name_and_no_path(project, kinds):
    project.write({".git/info/x": "", "vault/.aiexclude": "k*", "vault/keys.py": "def unseal(): ...\n"})
    assert kinds("`unseal` is in `vault/keys.py`.") == ["unknown_name", "unknown_path"]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("`fetch` is at net/client.py:8.", "verified"),
        ("`Cache.evict` returns it (`net/client.py:23`).", "verified"),
        ("See line 8 of `net/client.py` for `fetch`.", "verified"),
        ("`fetch` is in `net/client.py`, lines 8-9.", "verified"),
        ("`fetch` is in `net/client.py` (line 8).", "verified"),
        ("`fetch` is at net/client.py#L8-L9.", "verified"),
        ("Retries: net/sync.py:32.", "verified"),
        ("`pull` does it. It is at net/sync.py:4.", "verified"),
        ("Uses of `fetch`:\n- net/sync.py:11", "verified"),
        ("`fetch` is used. Retries: net/sync.py:5.", "unchecked"),
        ("It waits (`net/sync.py:25`), and then runs `fetch` (`:5`).", "unchecked"),
        ("The call (definition: `:8`) is in these:\n- `net/sync.py:25`", "unchecked"),
        ("It honours `Only-Tested` (net/client.py:17).", "verified"),
        ("`fetch` is at net/sync.py:25.", "unverified"),
        ("`fetch` is on line 25 of net/sync.py.", "unverified"),
        ("only_tested is at net/client.py:8.", "unverified"),
        ("`Cache.evict` is at net/client.py:1.", "unverified"),
        ("Uses of `fetch`:\n- net/sync.py:25", "unverified"),
        ("It is at net/sync.py:99.", "unverified"),
    ],
)
def test_a_bare_place_is_tested_by_its_sentence(verify, text, status):
    result = verify(text)
    assert [citation["status"] for citation in result["citations"]] == [status]
    assert [problem["kind"] for problem in result["problems"]] == ["wrong_place"] * (status == "unverified")


def test_a_wrong_place_is_given_the_right_one(verify):
    (problem,) = verify("`purge` is at net/client.py:2.")["problems"]
    assert (problem["path"], problem["line"]) == ("net/client.py", 30)


def test_a_shared_line_is_meant_in_the_function_that_is_named(verify):
    (citation,) = verify('`purge` does nothing <cite path="net/client.py">pass</cite>.')["citations"]
    assert (citation["line"], citation["status"]) == (31, "verified")


@pytest.mark.parametrize(
    ("lead", "code", "is_a_problem"),
    [
        ("In `net/client.py`:", "def fetch(url):\n    return json.loads(url)  # parses", False),
        ("`pull` is defined so:", "def pull():\n    ...\n    second = fetch(\n        'b',\n    )", False),
        ("In `net/client.py`:", "def fetch(url):\n    return json.load(open(url))", True),
        ("The implementation is:", "def pull():\n    return fetch_everything()", True),
        ("You could write `pull` as:", "def pull():\n    return fetch_everything()", False),
        ("For example, with `fetch`:", "print(fetch('[1]'))", False),
    ],
)
def test_a_block_that_is_offered_as_the_project_s_code(kinds, lead, code, is_a_problem):
    assert kinds(f"{lead}\n\n```python\n{code}\n```") == ["unverified_quote"] * is_a_problem


@pytest.mark.parametrize(
    "text",
    [
        "`net/client.py::fetch` is never called.",
        "`fetch` in `net/client.py` is unused, so it can go.",
        '`fetch` is never called <cite path="net/client.py">def fetch(url):</cite>.',
        "Nothing calls `only_tested()`.",
        "only_tested has no callers.",
        "**`only_tested`** isn\u2019t used anywhere in the codebase.",
        "`client.fetch` is only called in `net/sync.py`.",
        "`client.fetch` is used only by `pull` and `push`.",
        "The only caller of `client.fetch` is `main`.",
        'It can go. <unused symbol="only_tested"/>',
        'It stays in the package <only symbol="client.fetch" in="net" except="tests"/>.',
    ],
)
def test_a_false_claim_about_usages(kinds, text):
    assert kinds(text) == ["contradicted"]


@pytest.mark.parametrize(
    "text",
    [
        "`leftover` is never called.",
        "`fetch` in `other.py` is unused.",
        "`only_tested` is never called outside the tests.",
        "`only_tested` is only used in tests.",
        "`only_tested` is never called with an argument.",
        "If `only_tested` is never called, nothing happens.",
        "`client.fetch` is only called from `net/sync.py`, `main` and the tests.",
        "`client.fetch` is only called when the cache is cold.",
        "`client.fetch` is only used by the networking layer and its clients.",
        'Few use it <only symbol="client.fetch" in="net/, app.py" except="tests"/>.',
        "All callers of `client.fetch` pass a string.",
    ],
)
def test_a_true_or_untestable_claim_about_usages(kinds, text):
    assert kinds(text) == []


def test_a_usage_outside_the_target_contradicts_but_is_not_shown(verify):
    (problem,) = verify("`only_tested` is unused.", target="net")["problems"]
    assert problem["detail"] == "It is used at 1 line outside the target."


@pytest.mark.parametrize(
    ("text", "missing"),
    [
        ("All callers of `fetch`:\n- `pull`\n- `push`\n- `main`\n- `test_it`", []),
        ("All callers of `fetch`:\n- `pull`\n- `main`\n- `test_it`", ["net/sync.py:11"]),
        ("All callers of `fetch`, without tests:\n- net/sync.py:5\n- net/sync.py:11\n- app.py:5", []),
        ("Every use of `fetch`:\n- net/sync.py:5, 6 and 11\n- app.py:5\n- tests/test_client.py:5", []),
        (
            "Every use of `fetch`:\n- net/sync.py:5\n- net/sync.py:11\n- app.py:5\nAnd 1 test.",
            ["net/sync.py:6"],
        ),
        ("All files that call `fetch`:\n- `net/sync.py`\n- `app.py`", ["tests/test_client.py:5"]),
        ("All calls to `fetch` in `net/`:\n- net/sync.py:5-6\n- net/sync.py:11", []),
        ('`pull` and `push` <all symbol="client.fetch" of="calls" except="tests"/>.', ["app.py:5"]),
    ],
)
def test_a_list_that_claims_to_be_whole(verify, text, missing):
    problems = verify(text)["problems"]
    assert [(found["kind"], f"{found['path']}:{found['line']}") for found in problems] == [
        ("incomplete_list", place) for place in missing
    ]
    assert all(found["detail"].startswith("1 of ") for found in problems)


def test_a_page_of_the_project_is_no_evidence_for_itself(project, kinds):
    page = "# Design\n\nEach request goes through\n`RetryPolicy`, which calls `fetch`.\n"
    project.write({"docs/design.md": page})
    assert kinds(page) == kinds("docs/design.md") == ["unknown_name"]


@pytest.mark.parametrize("text", [" ", "docs/gone.md"])
def test_nothing_to_check_is_an_error(project, text):
    assert project.write(FILES).error("verify", text=text)["code"] == "VALIDATION_ERROR"


def test_the_command_exits_1_on_a_problem(project):
    project.write(FILES)
    assert project.command("verify", "`fetch` is at net/client.py:8.").returncode == 0
    failed = project.command("verify", "-", input="`fetch_all` is at net/client.py:8.")
    assert failed.returncode == 1
    assert "- unknown_name: `fetch_all`." in failed.stdout


@pytest.mark.parametrize("symbol", ["load", "Disk.load"])
def test_an_override_is_called_through_its_base(project, kinds, symbol):
    classes = "class Base:\n    def load(self): ...\n\nclass Disk(Base):\n    def load(self): ...\n"
    project.write({"stores.py": classes + "\ndef use(store: Base):\n    store.load()\n"})
    assert kinds(f"`{symbol}` is never called.") == ["contradicted"]


@pytest.mark.parametrize(
    "text",
    [
        "**Dead code:** `only_tested` (net/client.py:17)",
        "### Unused functions\n\n- `leftover`\n- `only_tested` - net/client.py:17",
        "| Symbol | Status |\n|---|---|\n| `only_tested` | unused |",
        "`only_tested` (net/client.py:17) is defined but never used.",
        "`only_tested` and `leftover` are both unused.",
        "`only_tested` does not appear to be used.",
        "No callers were found for `only_tested`.",
        "`only_tested` is never\r\ncalled.\r\n",
        "`client.fetch` is only used in tests.",
        "`client.fetch` is not used outside `net/sync.py`.",
        "`client.fetch` is called from exactly two places: `pull` and `push`.",
    ],
)
def test_a_false_claim_in_the_layouts_of_a_report(kinds, text):
    assert kinds(text) == ["contradicted"]


@pytest.mark.parametrize(
    "text",
    [
        "After this change `only_tested` is unused.",
        "## Unused functions\n- `leftover`\n- `only_tested` is needed by a test",
        "`client.fetch` is only called from code that checks for `None`.",
        "`client.fetch` is not used outside `net/`, `app.py` and the tests.",
        "`subprocess.only_tested` is never called.",
        "I searched for `RetryPolicy` and `backoff_for`.",
        "Unlike `aiohttp.ClientSession`, it blocks. See [`gotql`](https://example.org/gotql).",
        "See `node_modules/keyv/package.json` and [the client](net/client.py).",
        "To time out, pass it to `fetch`:\n```python\nfetch('x', timeout=None)\n```",
        "In `net/client.py`:\r\n\r\n```python\r\ndef fetch(url):\r\n```\r\n\r\nThat is all of it.\r\n",
        "### `net/client.py`\n- `purge` is run on line 3 of the app\n- The L2 cache is not in `purge`",
        "`purge` is at net/client.py:30, and 90 lines use it. `RETRIES` (net/sync.py:32, 300 at most).",
        "函数`purge`定义在net/client.py:30。调用only_tested函数在tests/test_client.py:5行。",
    ],
)
def test_a_true_report_in_other_layouts(kinds, text):
    assert kinds(text) == []


@pytest.mark.parametrize(
    "layout",
    [
        "`purge` (net/client.py L{})",
        '  File "net/client.py", line {}, in `purge`',
        "In `net/client.py`:\n- `purge` (line {})",
        "### net/client.py\n- L{}: `purge` empties it",
        "**net/client.py:{}**\nDefines `purge`.",
        "`purge` is at net/client.py:31, 30 and {}.",
        "`purge` is at net/client.py:31, net/client.py:{}.",
        "函数`purge`定义在net/client.py:{}。",
    ],
)
def test_a_place_in_other_layouts(verify, kinds, layout):
    assert {citation["status"] for citation in verify(layout.format(30))["citations"]} == {"verified"}
    assert kinds(layout.format(2)) == ["wrong_place"]


@pytest.mark.parametrize(
    "text",
    [
        "- `pull`\n- `push`\n\nThese are all the callers of `fetch`.",
        "## Callers of `fetch` (complete list)\n- `pull`",
        "The full list of callers of `fetch`:\n- `pull`",
    ],
)
def test_other_ways_to_call_a_list_whole(kinds, text):
    assert kinds(text) == ["incomplete_list"]


@pytest.mark.parametrize(
    "opening",
    [
        "```8:9:net/client.py",
        '```python title="net/client.py"',
        "```python\n# net/client.py",
        "`fetch` looks like this:\n```py",
    ],
)
def test_a_block_that_names_its_source(kinds, opening):
    assert kinds(f"{opening}\ndef fetch(url):\n    return json.loads(url)\n```") == []
    assert kinds(f"{opening}\ndef fetch(url):\n    return download(url)\n```") == ["unverified_quote"]


def test_a_link_to_an_invented_file(kinds):
    assert kinds("See [the pool](net/pool.py).") == ["unknown_path"]


def test_a_place_outside_the_target_is_unchecked(verify):
    result = verify("`main` is at app.py:4.", target="net")
    assert (result["problems"], [found["status"] for found in result["citations"]]) == ([], ["unchecked"])


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("`(*Mux).nextPath` is never called.", "contradicted"),
        ("`mx.nextPath` is never called.", "contradicted"),
        ("`chi.NewSubRouter()` makes one.", "unknown_name"),
    ],
)
def test_the_names_of_go(project, text, kind):
    methods = "func (mx *Mux) nextPath() {}\n\nfunc (mx *Mux) Serve() {\n\tmx.nextPath()\n}\n"
    files = {
        "go.mod": "module github.com/go-chi/chi\n",
        "mux.go": f'package chi\n\nimport "github.com/go-chi/render"\n\ntype Mux struct{{}}\n\n{methods}',
    }
    assert [found["kind"] for found in project.write(files).call("verify", text=text)["problems"]] == [kind]


@pytest.mark.parametrize("piece", ["a", "a::", "a.", "`"])
def test_a_claim_is_found_after_a_very_long_word(kinds, piece):
    assert kinds(f"See {piece * 50_000} here.\n\n`only_tested` is unused.") == ["contradicted"]


def test_a_line_that_is_written_alone_is_told_with_its_file(verify):
    (problem,) = verify("`purge` is at net/client.py:30 and 2.")["problems"]
    assert problem["text"] == "net/client.py, 2"
