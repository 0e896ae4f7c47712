"""Once a file is hidden, nothing that was drawn from it is given out, and clearing leaves no byte of it."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.features.edits.replies import format_a
from tests.project import Project, stored_bytes
from wideread.index.index import Index

PLANS = "def takeover_of_quokka():\n    return 'quokka merger in March'\n"
FILES = {"docs/plans.py": PLANS, "src/shop.py": "def checkout():\n    return 1\n"}
RULES = [
    {".widereadignore": "plans.py"},
    {"docs/.aiexclude": "*.py"},
    {".gitignore": "docs/"},
    {".wideread.toml": 'exclude_patterns = ["docs/"]'},
    {"docs/.wideread.toml": 'exclude_patterns = ["plans.py"]'},
]
HIDDEN = RULES[0]


@pytest.fixture
def shop(project, gemini):
    gemini.replies("They plan to buy quokka.")
    return project.write(FILES)


def is_withheld(project, result):
    done = project.command("results", result["id"], "--json")
    return (done.returncode, "quokka" in done.stdout) == (3, False) and "NOT_ALLOWED" in done.stdout


@pytest.mark.parametrize("rules", RULES)
def test_an_answer_that_cites_nothing_is_withheld_until_the_file_is_unhidden(shop, gemini, rules):
    answer = shop.ask("Is it quokka?")
    shop.write(rules)
    assert is_withheld(shop, answer)
    assert shop.error("results", id=answer["id"], page=1)["type"] == "NOT_ALLOWED"
    assert "quokka" not in str(shop.call("results"))
    notes = shop.ask("And then?", follows=answer["id"])["receipt"]["notes"]
    assert ("quokka" in gemini.requests[-1].user, "not passed on" in notes[0]) == (False, True)
    (shop.root / next(iter(rules))).unlink()
    assert shop.call("results", id=answer["id"])["answer"] == answer["answer"]


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("locate", {"question": "quokka"}),
        ("ask", {"question": "quokka", "model": "none"}),
        ("ask", {"question": "What?", "depth": "comprehensive"}),
        ("architecture_map", {"model": "none"}),
        ("codebase_analyze", {"model": "none"}),
    ],
)
def test_so_is_any_other_result(shop, tool, arguments):
    result = shop.call(tool, **arguments)
    assert not is_withheld(shop, result)
    assert is_withheld(shop.write(HIDDEN), result)


def test_results_that_did_not_draw_on_it_stay(shop):
    shop.write({".env": "A=1\n", "old.txt": "old\n", ".gitignore": "*.log\n"})
    kept = [
        shop.call("locate", question="checkout"),
        shop.ask(target="src"),
        shop.ask(excludePatterns="docs/"),
    ]
    (shop.root / "old.txt").unlink()
    shop.write(HIDDEN | {"new.log": "new\n"})
    kept.append(shop.call("security_scan", model="none"))
    assert [shop.call("results", id=result["id"])["status"] for result in kept] == ["completed"] * 4


def test_a_report_that_git_ignores_counts_only_once_it_is_hidden(shop):
    shop.write({".gitignore": "lcov.info\n", "lcov.info": "SF:src/shop.py\nDA:2,1\nend_of_record\n"})
    result = shop.call("coverage_assess", model="none")
    assert not is_withheld(shop, result)
    assert is_withheld(shop.write({".aiexclude": "lcov.info"}), result)


def test_it_is_traced_through_follows_even_if_a_link_of_the_chain_is_cleared(shop, gemini):
    first = shop.ask()
    second = shop.ask("When?", target="src", follows=first["id"])
    third = shop.ask("Why?", target="src", follows=second["id"])
    (
        shop.call("results", action="clear", id=first["id"]),
        shop.call("results", action="clear", id=second["id"]),
    )
    assert is_withheld(shop.write(HIDDEN), third)
    shop.ask("How?", follows=third["id"])
    assert "quokka" not in gemini.requests[-1].user


def test_what_no_model_may_see_is_given_out_but_not_followed(shop, gemini):
    located = shop.write({"docs/.wideread.toml": 'models = "none"'}).call("locate", question="quokka")
    shop.ask("And then?", follows=located["id"])
    assert ("quokka" in gemini.requests[-1].user, is_withheld(shop, located)) == (False, False)


def test_a_deleted_file_whose_diff_was_sent(shop):
    shop.commit().git("rm", "-q", "docs/plans.py")
    answer = shop.ask(changes=".")
    assert not is_withheld(shop, answer)
    assert is_withheld(shop.write(HIDDEN), answer)


def test_chunks_of_edits(shop, gemini):

    gemini.replies(format_a("docs/plans.py", "def takeover_of_quokka():", "def quokka():"))
    key = shop.call("ask-gemini", prompt="Rename.", changeMode=True)["chunk"]["key"]
    shop.call("ask-gemini", prompt="Again.", chunkCacheKey=key)
    shop.write(HIDDEN)
    assert shop.error("fetch-chunk", cacheKey=key, chunkIndex=1)["type"] == "NOT_ALLOWED"
    assert [is_withheld(shop, entry) for entry in shop.call("results")["results"]] == [True, True]


@pytest.mark.parametrize("name", [".env", "local/notes.txt"])
@pytest.mark.parametrize("is_a_new_file", [False, True])
def test_a_file_that_is_moved_to_a_hidden_name(shop, name, is_a_new_file):
    shop.write({".gitignore": "local/\n", "local/keep": ""})
    answer = (shop.commit() if is_a_new_file else shop).ask()
    if is_a_new_file:
        shop.write({name: PLANS + "# more\n"}).root.joinpath("docs/plans.py").unlink()
    else:
        shop.root.joinpath("docs/plans.py").rename(shop.root / name)
    assert is_withheld(shop, answer)


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("target", [".", "src"])
def test_its_text_leaves_the_index_at_the_next_call(shop, rules, target):
    shop.write({f"f{number}.py": f"def filler_{number}(): pass\n" for number in range(300)})
    shop.located("checkout")
    shop.write({"docs/plans.py": PLANS + "# quokka\n"}).located("checkout")
    assert b"quokka" in stored_bytes()
    assert shop.write(rules).located("checkout", target=target) == ["src/shop.py"]
    assert b"quokka" not in stored_bytes()


@pytest.mark.parametrize("by_id", [False, True])
def test_clearing_leaves_no_byte_and_spares_other_projects(shop, gemini, tmp_path, by_id):
    gemini.replies("Pears.", "They plan to buy quokka.")
    other = Project(tmp_path / "other").write({"b.py": "def pear_tree(): pass\n"})
    other.ask(), shop.located("checkout")
    answer = shop.ask()
    shop.call("results", action="clear", id=answer["id"] if by_id else None)
    assert b"quokka" not in stored_bytes()
    assert other.ask()["receipt"]["cached"]


@pytest.mark.posix
def test_clearing_does_not_disturb_a_call_that_is_running(shop, monkeypatch):
    indexed, cleared, rank = threading.Event(), threading.Event(), Index.rank

    def pausing(index, question):
        index.symbols("src/shop.py")
        indexed.set()
        cleared.wait(60)
        return rank(index, question)

    shop.ask()
    monkeypatch.setattr(Index, "rank", pausing)
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(shop.located, "checkout")
        indexed.wait(60)
        shop.call("results", action="clear")
        left = stored_bytes()
        cleared.set()
    assert (b"quokka" in left, running.result()) == (False, ["src/shop.py"])
    assert shop.located("quokka") == ["docs/plans.py"]
