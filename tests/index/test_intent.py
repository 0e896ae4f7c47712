"""What a question is after: a symbol that it names, or an overview."""

import pytest

from wideread.index.intent import named_symbols, wants_overview
from wideread.toolkit.call import Caller
from wideread.toolkit.requests import Reading

SHOP = {
    "shop/cart.py": "class Cart:\n    def add(self): ...\n    def total(self): ...\n\ndef apply_coupon(): ...\n",
    "shop/tax.py": "def add(): ...\ndef path(): ...\ndef py(): ...\nclass TaxRate: ...\n",
}


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Rename apply_coupon everywhere.", ["apply_coupon"]),
        ("Does TaxRate affect Cart.add?", ["TaxRate", "Cart.add"]),
        ("What does `total` return, and add()?", ["total", "add"]),
        ("Who calls total?", ["total"]),
        ("Where is total used?", ["total"]),
        ("Explain the Cart class", ["Cart"]),
        ("What does tax.add do?", ["tax.add"]),
        ("Why does self.apply_coupon fail?", ["apply_coupon"]),
        ("How do I add to the cart total?", []),
        ("Why is os.path in tax.py, or in shop/apply_coupon?", []),
        ("What is not_defined_here?", []),
    ],
)
def test_only_what_is_written_as_a_name_and_defined_here_is_named(project, question, expected):
    request = Reading()
    with project.write(SHOP).runner._begin("test", request, Caller("test")).read(request) as index:
        assert [symbol.written for symbol in named_symbols(question, index)] == expected


@pytest.mark.parametrize(
    "question",
    [
        "What is this project, and how is it built?",
        "Give me an overview.",
        "How is the codebase organised?",
        "Describe the architecture",
        "what does this repo do",
        "Summarize this repository for a new engineer.",
    ],
)
def test_a_question_about_the_whole_project_wants_an_overview(question):
    assert wants_overview(question)


@pytest.mark.parametrize(
    "question",
    [
        "Give me an overview of the retry logic.",
        "What does this project use for logging?",
        "Explain the code that parses dates.",
        "What is the architecture of the plugin loader?",
        "What is this function for?",
    ],
)
def test_a_question_about_one_part_does_not(question):
    assert not wants_overview(question)
