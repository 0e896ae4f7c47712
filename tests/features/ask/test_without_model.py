import pytest

MASKER = '''"""Everything about how secrets are redacted."""

from vault.rules import RULES


class Redactor:
    """Hides each secret that a rule finds."""

    def apply(self, text):
        for rule in RULES:
            text = rule.sub("***", text)

        return text
'''
SECTIONS = {
    "guide.md": "Welcome.\n## Redacting secrets\n```sh\n# not a heading\n```\n\n{}\n\n## Billing\n\nMonthly.\n",
    "guide.rst": "Welcome.\n\nRedacting secrets\n-----------------\n\n{}\n\nBilling\n-------\n\nMonthly.\n",
}
PROSE = "Each secret is redacted before it is logged, by rules that you can extend. Nothing is ever sent anywhere else."


@pytest.fixture
def vault(project):
    return project.write(
        {
            "vault/redactor.py": MASKER,
            "vault/log.py": "from vault.redactor import Redactor\ndef emit(line):\n    Redactor().apply(line)\n",
            "vault/offer.py": "class Coupon:\n    def apply(self):\n        pass\n\n\nCoupon().apply()\n",
            "CHANGELOG.md": f"# Secrets are redacted\n\n{PROSE} Secrets are now redacted.\n",
        }
    )


@pytest.mark.parametrize("page", SECTIONS)
def test_the_docs_section_comes_first_and_then_whole_definitions(vault, page):
    result = vault.write({f"docs/{page}": SECTIONS[page].format(PROSE)}).ask("How are secrets redacted?")
    assert [citation["path"] for citation in result["citations"][:2]] == [f"docs/{page}", "vault/redactor.py"]
    answer = result["answer"]
    assert "in `Redacting secrets`" in answer
    assert PROSE in answer
    assert MASKER[MASKER.index("class") :] in answer
    assert not any(text in answer for text in ("Welcome", "Monthly", "CHANGELOG", "import RULES"))


def test_it_says_once_that_no_model_was_used_and_claims_no_check(vault):
    printed = vault.cli("ask", "How are secrets redacted?").stdout
    assert printed.count("No model was used") == 1
    assert "verified" not in printed


@pytest.mark.parametrize(
    "question", ["Who calls Redactor.apply?", "Redactor.apply", "What does `Redactor.apply` do?"]
)
def test_a_named_symbol_is_answered_with_its_definition_and_usages(vault, question):
    answer = vault.ask(question)["answer"]
    assert "- `vault/log.py:3` call in `emit`: `Redactor().apply(line)`" in answer
    assert 'text = rule.sub("***", text)' in answer
    assert "`vault/offer.py:6` call" not in answer


def test_usages_that_are_left_out_are_counted(vault):
    vault.write({"vault/many.py": "from vault.log import emit\n" + "emit(1)\n" * 120})
    assert "Only 100 of 121 are listed" in vault.ask("Who calls emit?")["answer"]


def test_a_line_that_the_question_names_is_shown_in_its_definition(vault):
    assert vault.ask("Why is vault/offer.py:3 empty?")["citations"][0]["quote"] == "def apply(self):"


def test_settings_answer_a_question_that_no_definition_does(vault):
    answer = vault.write({"deploy.toml": 'region = "lisbon"\n'}).ask("Which region?")["answer"]
    assert 'region = "lisbon"' in answer


def test_a_huge_function_is_shown_by_its_best_part(project):
    steps = "".join(f"    step({number})\n\n" for number in range(900))
    answer = project.write({"a.py": f"def run():\n{steps}    refund(order)\n"}).ask("a refund")["answer"]
    assert "refund(order)" in answer
    assert len(answer) < 3_000


def test_no_match_is_said_plainly(vault):
    result = vault.ask("xylophone")
    assert "no passage matches" in result["answer"]
    assert result["citations"] == []
