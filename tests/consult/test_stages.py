"""A tool holds a conversation by calling stages and combining what they return."""

import pytest

from tests.fake_gemini import failure
from wideread.consult.consultation import consult, receipt_of, try_to_consult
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
