import re

import pytest

from tests.fake_secrets import made_up
from tests.features.usages.marked import check

SHOP = {
    "shop/pay.py": "class Card:\n    def pay(self): ...\nclass Cash:\n    def pay(self): ...\n",
    "shop/till.py": (
        "from shop.pay import Card, Cash\ndef ring(any):\n    Card().pay()\n    Cash().pay()\n    any.pay()\n"
        "def day():\n    ring(1)\ndef week():\n    day()\n"
    ),
    "a_test.py": "from shop.pay import Card\nCard().pay()  # pay, pay\n",
    "docs/pay.md": "To pay, repay.\n",
}


def places(result):
    return [f"{usage['path']}:{usage['line']}" for usage in result["usages"]]


@pytest.mark.parametrize(
    "symbol",
    [
        "Card.pay", "Card::pay", "Card#pay", "shop.pay.Card.pay", "`Card.pay()`", "shop/pay.py::Card.pay",
        "pay.py:2", "shop/pay.py:2:pay", "shop/till.py:3:pay",
    ],
)  # fmt: skip
def test_each_way_to_name_a_symbol(project, symbol):
    result = project.write(SHOP).call("usages", symbol=symbol)
    assert [found["symbol"] for found in result["definitions"]] == ["Card.pay"]
    assert places(result) == ["shop/till.py:3", "a_test.py:2", "shop/till.py:5", "docs/pay.md:1"]
    assert (result["complete"], result["ruledOut"], result["usages"][0]["in"]) == (True, 4, "ring")


def test_several_definitions_are_told_apart(project):
    result = project.write(SHOP).call("usages", symbol="pay")
    assert result["summary"].startswith("2 definitions fit")
    assert [usage.get("definition") for usage in result["usages"]] == [0, 0, 1, None, None]


def test_every_line_that_a_search_finds_is_listed_or_counted(project):
    result = project.write(SHOP).call("usages", symbol="Cash.pay")
    lines = [line for text in SHOP.values() for line in text.splitlines() if re.search(r"\bpay\b", line)]
    assert len(lines) <= len(result["definitions"]) + len(result["usages"]) + result["ruledOut"]
    assert result["counts"] == {"certain": 1, "possible": 1, "text": 2}


def test_callers_of_callers(project):
    result = project.write(SHOP).call("usages", symbol="Card.pay", hops=3)
    further = [(usage["hop"], usage["via"], usage["in"]) for usage in result["usages"] if "hop" in usage]
    assert further == [(2, "ring", "day"), (3, "day", "week")]


def test_a_limit_keeps_the_surest_and_says_so(project):
    result = project.write(SHOP).call("usages", symbol="Card.pay", limit=2)
    assert (places(result), result["complete"]) == (["shop/till.py:3", "a_test.py:2"], False)
    assert "Only 2 of 4" in result["summary"]


def test_the_definition_may_lie_outside_the_target(project):
    result = project.write(SHOP).call("usages", symbol="Card.pay", target="a_test.py")
    assert [(usage["path"], usage["certainty"]) for usage in result["usages"]] == [("a_test.py", "certain")]


@pytest.mark.parametrize(
    "unread",
    [
        {"api_pb2.py": "lonely()\n"},
        {"wide.py": "lonely()\n".encode("utf-16-le")},
        {"huge.py": "lonely()\n" + "#" * 5_000_000},
    ],
    ids=lambda files: next(iter(files)),
)
def test_no_usages_is_said_only_if_every_file_was_searched(project, unread):
    project.write({"a.py": "def lonely(): ...\n", "other_pb2.py": "pass\n"})
    assert project.call("usages", symbol="lonely")["summary"] == "No usages."
    result = project.write(unread).call("usages", symbol="lonely")
    assert (result["complete"], "No usages" in result["summary"]) == (False, False)
    assert next(iter(unread)) in result["summary"]


def test_other_languages_and_broken_code_give_possible_and_text(project):
    files = {
        "a.rb": "def ship; end\nship @@ possible\n# ship @@ text\n",
        "b.lua": "ship() @@ possible call\n-- ship @@ text\n",
        "c.py": "def f(:\n  ship(( @@ possible\n",
        "d.yml": "run: ship @@ text\n",
    }
    assert check(project, "ship", files)["definitions"][0]["path"] == "a.rb"


def test_a_name_that_the_project_does_not_define(project):
    result = check(project, "os.getenv", {"a.py": "import os\nos.getenv('A') @@ possible call\n"})
    assert result["definitions"] == []


def test_each_change_shows_in_the_next_call(project):
    project.write({"a.py": "def f(): ...\n", "b.py": "pass\n"}).located("f")
    assert places(project.call("usages", symbol="f")) == []
    assert places(project.write({"b.py": "from a import f\n"}).call("usages", symbol="f")) == ["b.py:1"]


def test_hidden_files_and_secrets_stay_out(project):
    token = made_up("github")
    project.write(
        {"a.py": f"def f(): ...\nf('{token}')\n", "b.py": "from a import f\n", ".widereadignore": "b.py"}
    )
    result = project.call("usages", symbol="f")
    assert (places(result), token in str(result), "b.py" in str(result)) == (["a.py:2"], False, False)


@pytest.mark.parametrize(
    ("symbol", "cause"),
    [
        ("two words", "not a name"),
        ("gone.py:1", "no file"),
        ("pay.py:99", "no line 99"),
        ("pay.py::x", "does not define"),
        ("pay.py", "is a file"),
    ],
)
def test_a_bad_symbol_is_refused_with_its_cause(project, symbol, cause):
    assert cause in project.write(SHOP).error("usages", symbol=symbol)["message"]


def test_the_command(project):
    shown = project.write(SHOP).command("usages", "Card.pay").stdout
    assert "`shop/till.py:3` call in `ring`: `Card().pay()`" in shown


@pytest.mark.parametrize(
    ("symbol", "path", "code"),
    [
        ("A.__init__", "a.py", "class A:\n def __init__(s): ...\nA() @@ certain\nclass B(A): ... @@ possible\n"),
        ("A.constructor", "a.ts", "class A {\n constructor() {}\n}\nnew A() @@ certain call\nlet x: A\n"),
    ],
)  # fmt: skip
def test_a_constructor_is_used_by_the_name_of_its_class(project, symbol, path, code):
    check(project, symbol, {path: code})


def test_a_special_method_is_never_said_to_be_unused(project):
    project.write({"a.py": "class A:\n    def __len__(self): ...\nlen(A())\n"})
    result = project.call("usages", symbol="A.__len__")
    assert (result["complete"], "No usages" in result["summary"]) == (False, False)


def test_a_decorators_line_means_what_it_decorates(project):
    check(project, "a.py:2", {"a.py": "class A:\n  @one\n  @two\n  def f(self): ...\nA().f() @@ certain\n"})


def test_callers_are_followed_through_files_outside_the_target(project):
    project.write({**SHOP, "b.py": "from shop.till import ring\nring(1)\n"})
    assert places(project.call("usages", symbol="Card.pay", hops=2, target="b.py")) == ["b.py:2"]


def test_the_definition_around_a_line_in_a_language_that_is_not_resolved(project):
    check(project, "a.rb:3", {"a.rb": "class A\n  def go\n    1\n  end\nend\nA.new.go @@ possible\n"})
