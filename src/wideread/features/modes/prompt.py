"""Having a model write an expert mode."""

import re

from wideread.checks.citations import check_citations
from wideread.consult.inquiry import Consultation, Inquiry
from wideread.context.prompt import Task
from wideread.domain.errors import Cause, WidereadError
from wideread.domain.markdown import FENCED_BLOCK
from wideread.domain.text import some_of
from wideread.models.interface import Prompt
from wideread.workspace.snapshot import Snapshot

_HEADING = "The expertise wanted"
_RULES = """\
Write the instructions for an expert who will later be given source code and a question about it. Do not do \
that analysis yourself. Address the expert as "you". Open with one line that states the role and its aim. \
Then give a working method: what to look at, in what order, how to test a suspicion, what to report and which \
mistakes to avoid. Be concrete, and stay under 400 words. Set no rules for citing or quoting, which are added \
later. Reply with the instructions alone, with no preamble and no fence around them.
"""
_FOR_A_PROJECT = """\
Fit them to this project: name the frameworks, architecture, conventions and modules that matter for this \
expertise, and only those that you saw. Put paths in backticks, without line numbers, as the code will change.
"""
_FILE_IN_BACKTICKS = re.compile(r"`((?:[\w.@-]+/)+[\w.-]*\.[A-Za-z]\w*)`")


def general_prompt(hint: str) -> Prompt:
    return Prompt(_RULES, f"{_HEADING}:\n{hint}")


def project_task(hint: str) -> Task:
    return Task(_RULES + _FOR_A_PROJECT, _HEADING, hint)


def checked_mode(inquiry: Inquiry, consultation: Consultation) -> str:
    snapshot = inquiry.index.snapshot
    text = check_citations(unwrapped(consultation.reply), snapshot, consultation.plan.sent).text
    for shortfall in consultation.shortfalls:
        inquiry.note(f"The mode may be incomplete: {shortfall}.")
    if unknown := _unknown_files(text, snapshot):
        inquiry.note(f"The mode names files that are not among those read: {some_of(unknown)}.")
    return text


def unwrapped(reply: str) -> str:
    """Take off a fence around the whole reply, which models add even when told not to."""
    text = reply.strip()
    fence = FENCED_BLOCK.match(text)
    if fence and fence.end() == len(text) and text.endswith(fence[1]):
        text = text.partition("\n")[2].rpartition("\n")[0].strip()
    if not text:
        raise WidereadError(Cause.EMPTY_REPLY, "The model's reply held no mode.", recoverable=True)
    return text


def _unknown_files(text: str, snapshot: Snapshot) -> list[str]:
    return [path for path in dict.fromkeys(_FILE_IN_BACKTICKS.findall(text)) if not snapshot.find(path)]
