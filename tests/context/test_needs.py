"""When not everything fits, the room goes to what the question needs."""

import re

import pytest

from tests.context.test_plan import module
from wideread.index.hints import Role
from wideread.index.query import parse_query

FILLER = {f"pkg/m{n:02}.py": module(f"thing{n}") for n in range(30)}


def users(count):
    caller = "def user{n}():\n    ready = {n}\n    return enable_tracing(ready)\n\n\n"
    files = {
        f"pkg/u{n:02}.py": f"from pkg.core import enable_tracing\n{module('a')}{caller.format(n=n)}{module('b')}"
        for n in range(count)
    }
    return files | {"pkg/core.py": "def enable_tracing(on):\n    return on\n"}


def test_every_usage_of_a_named_symbol_is_sent_with_the_function_around_it(project):
    lookalikes = {f"pkg/tracing{n}.py": "# enable tracing, rename tracing\n" * 20 for n in range(20)}
    packed = project.write(users(12) | lookalikes).pack(
        question="Rename enable_tracing everywhere", budget=5000
    )
    assert "def enable_tracing(on):\n    return on" in packed
    assert packed.count("from pkg.core import enable_tracing") == 12
    assert all(f"def user{n}():\n    ready = {n}\n    return enable_tracing" in packed for n in range(12))
    assert "did not fit" not in packed + str(project.receipt["notes"])


def test_the_prompt_and_the_receipt_count_the_usages_that_did_not_fit(project):
    packed = project.write(users(30)).pack(question="Rename enable_tracing everywhere", budget=2500)
    shown = len(re.findall(r"(?m)import enable_tracing$|^    return enable_tracing\(", packed))
    sentence = f"{60 - shown} of the 60 lines that use enable_tracing did not fit"
    assert 0 < shown < 60
    assert sentence in packed
    assert any(sentence in note for note in project.receipt["notes"])


@pytest.mark.parametrize("budget", [4000, 110_000])
def test_what_the_best_match_calls_is_sent_although_it_shares_no_word_with_the_question(project, budget):
    files = {
        "pkg/billing.py": "from pkg.zeta import quux\n\n\ndef make_invoice():\n    return quux()\n",
        "pkg/zeta.py": module("before", 200) + "def quux():\n    return 4242\n\n\n" + module("after", 200),
        **{f"docs/invoice{n}.md": "An invoice is made. " * 100 for n in range(budget // 500)},
    }
    assert "return 4242" in project.write(FILLER | files).pack(
        question="How is an invoice made?", budget=budget
    )


@pytest.mark.parametrize("where", [" in non-test code", ", excluding tests,", ""])
def test_source_that_fits_goes_before_tests_and_changelogs(project, where):
    source = {f"pkg/m{n}.py": module(f"thing{n}") for n in range(8)}
    noise = "# reads an environment variable in test code\n" * 40
    others = {f"tests/test_env{n}.py": noise for n in range(20)} | {"CHANGELOG.md": noise}
    question = f"List every place{where} that reads an environment variable"
    assert source.keys() <= project.write(source | others).sent(question=question, budget=6500)


@pytest.mark.parametrize(
    ("question", "roles"),
    [
        ("Where is it read, ignoring tests and docs?", {Role.TEST, Role.DOCS}),
        ("Where is it read outside the tests?", {Role.TEST}),
        ("Where is it read? Skip the tests.", {Role.TEST}),
        ("How does the runner skip tests?", set()),
        ("Which functions have no tests?", set()),
    ],
)
def test_a_question_can_set_kinds_of_file_aside(question, roles):
    assert parse_query(question).set_aside == roles


@pytest.mark.parametrize(
    "question",
    [
        "How is a table drawn? Answer in a Markdown list with file paths.",
        "Briefly explain how a table is drawn, in three sentences.",
        "How is a table drawn, step by step, with file and line numbers?",
    ],
)
def test_words_about_the_form_of_the_answer_are_not_searched_for(question):
    assert parse_query(question).terms.keys() == {"table", "drawn"}


def test_the_part_of_a_changed_file_that_is_sent_is_the_function_that_changed(project):
    text = "import changes, review\n" + module("plain", 2000)
    project.write({"big.py": text}).commit().write({"big.py": text.replace("+ 1500\n", "- 1500\n")})
    packed = project.pack(question="Review these changes.", changes=".", budget=3000)
    parts = "".join(re.findall(r"<part-.*?</part", packed, re.S))
    assert "def plain_step1500(value):\n    return value - 1500" in parts


def test_a_new_question_outranks_the_files_of_the_result_that_it_follows(project, gemini):
    old = {f"pkg/invoice{n}.py": module(f"invoice{n}") for n in range(10)}
    project.write(old | {"pkg/refunds.py": module("refund")})
    earlier = project.call("locate", question="invoice")["id"]
    project.ask("How is a refund made?", follows=earlier, budget=4000)
    assert module("refund") in gemini.requests[0].user
    assert "def invoice" in gemini.requests[0].user


SHOP = {
    "README.md": "# Shop\n\n[![badge](x)](y)\n\nShop sells teapots to people who like tea.\n",
    "pyproject.toml": '[project]\nname = "shop"\n\n[project.scripts]\nshop = "pkg.cli:main"\n',
    "pkg/cli.py": '"""The command line."""\nfrom pkg import m00\n\ndef main(): ...\n',
    **{f"tests/fixtures/p{n}/README.md": "This project is built here. " * 30 for n in range(30)},
    **{f"pkg/m{n:02}.py": module(f"thing{n}") for n in range(20)},
}


def test_an_overview_is_sent_the_readme_the_manifest_the_entry_point_and_the_components(project):
    packed = project.write(SHOP).pack(question="What is this project, and how is it built?", budget=6000)
    assert all(SHOP[path] in packed for path in ("README.md", "pyproject.toml", "pkg/cli.py"))
    assert "Entry point pkg/cli.py:4: command shop" in packed
    assert "The command line. Imports pkg/m00" in packed
    assert "This project is built here" not in packed


def test_with_no_model_an_overview_is_put_together_from_the_same_files(project):
    answer = project.write(SHOP).ask("What is this project, and how is it built?")["answer"]
    for expected in (
        "Shop sells teapots",
        'name = "shop"',
        "`pkg/cli.py:4`: command `shop`",
        "The command line.",
    ):
        assert expected in answer
    assert "badge" not in answer


def test_no_file_that_was_not_asked_for_takes_room_while_source_waits(project):
    reader = {"pkg/zz.py": module("log") + "TERM = os.getenv('TERM')\n"}
    spare = {"CODE_OF_CONDUCT.md": "A kind environment.\n", "testdata/a.txt": "a\n", "notes.txt": "b\n"}
    question = "List every place in non-test code that reads an environment variable"
    sent = project.write(FILLER | reader | spare).sent(question=question, budget=6500)
    assert "pkg/zz.py" in sent
    assert not sent & spare.keys()
