"""A tool holds a conversation by calling stages and combining what they return."""

import re
from dataclasses import replace

import pytest

from tests.fake_gemini import failure
from wideread.consult.consultation import consult, follow_on, receipt_of, try_to_consult
from wideread.context.budget import Budget
from wideread.context.prompt import Task
from wideread.domain.errors import WidereadError
from wideread.models.chain import model_chain
from wideread.models.interface import Prompt
from wideread.toolkit.call import Caller
from wideread.toolkit.inquiring import inquiry_for
from wideread.toolkit.requests import Modelled


@pytest.fixture
def inquiry(project, gemini):
    request = Modelled()
    call = project.write({"a.py": "a = 1\n"}).runner._begin("test", request, Caller("test"))
    with call.read(request) as index:
        yield inquiry_for(
            request, call, index, Task("", "Question", "Why?"), model_chain(call.settings, None)
        )


def test_each_stage_has_its_own_usage_and_the_receipt_has_all(inquiry, gemini):
    gemini.replies("First.", "Second.")
    first = consult(inquiry)
    second = inquiry.follow_up(lambda model, budget: (Prompt("", f"Is this so? {first.reply}"), "one claim"))
    again = consult(inquiry)
    assert (first.reply, first.plan.sent, first.usage.requests) == ("First.", ("a.py",), 1)
    assert second == ("Second.", "one claim")
    assert (again.reply, again.usage) == ("First.", (0, 0))
    receipt = receipt_of(inquiry, first)
    assert (receipt.requests, receipt.files_sent) == (2, 1)
    assert receipt.tokens_used > first.usage.tokens > 0


def test_a_message_follows_on_in_the_same_transcript_and_may_lead_to_look_ups(inquiry, gemini):
    gemini.replies("It is two.", '<search text="a ="/>', "It is one.")
    later = follow_on(inquiry, consult(inquiry), "That is wrong.")
    first, second, third = (request.user for request in gemini.requests)
    assert re.fullmatch(r".*It is two\..*That is wrong\.", second.removeprefix(first), re.S)
    assert (second.startswith(first), third.startswith(second)) == (True, True)
    assert (later.reply, later.usage.requests) == ("It is one.", 2)
    assert receipt_of(inquiry, later).lookups == ['search "a ="']


def test_a_long_reply_and_message_are_cut_to_the_budget(inquiry, gemini):
    inquiry = replace(inquiry, budget=Budget("moderate", 1000))
    gemini.replies("é " * 5000, "Mended.")
    assert follow_on(inquiry, consult(inquiry), "Wrong. " * 5000).reply == "Mended."
    assert 2800 < gemini.requests[1].size <= 3000


def test_no_code_follows_on_from_a_sweep(inquiry, gemini):
    inquiry = replace(inquiry, budget=Budget("comprehensive", None))
    gemini.replies("It is two.", "It is one.")
    later = follow_on(inquiry, consult(inquiry), "That is wrong.")
    assert (later.reply, later.plan.sent) == ("It is one.", ("a.py",))
    assert re.search(r"Why\?.*It is two.*That is wrong", gemini.requests[-1].user, re.S)
    assert "a = 1" not in gemini.requests[-1].user


def test_a_failure_comes_back_with_what_was_sent(inquiry, gemini):
    gemini.replies(failure(403, "Refused"))
    failed = try_to_consult(inquiry)
    assert (failed.plan.sent, failed.usage.requests) == (("a.py",), 1)
    with pytest.raises(WidereadError, match="Refused"):
        failed.answered()


def test_a_proposal_is_withheld_once_a_file_that_was_sent_for_it_is_hidden(project, gemini):
    project.write({"a.py": "a = 1\n", "b.py": "b = 7\n"})
    gemini.replies("Copied from b.\n\n**FILE: a.py**\n```\nOLD:\na = 1\nNEW:\na = 7\n```")
    proposal = project.call("propose_edits", request="Give a the value of b.")
    project.write({".widereadignore": "b.py"})
    with pytest.raises(WidereadError, match="withheld"):
        project.call("results", id=proposal["id"])
