"""Merging the answers of a sweep's shards into one, in stages if they do not fit one request."""

import math
from dataclasses import replace
from functools import partial

from wideread.checks.lookups import lookups_in
from wideread.consult.inquiry import Consultation, Inquiry
from wideread.context.blocks import Block, render
from wideread.context.prompt import DATA_RULE, Task
from wideread.domain.errors import WidereadError
from wideread.models.interface import Model, Prompt

_RULES = f"""\
Each `finding` block was written by someone who read one slice of a repository with the question at the end \
in mind. Combine them into one answer: keep everything that bears on it, drop repeats and remarks about what \
a slice lacked, and say where they disagree. You have not seen the code, so cite only by copying their cite \
tags exactly, and add no claim of your own.
{DATA_RULE}"""

NOTHING = "NOTHING"
_USUAL_FINDING_TOKENS = 2000


def says_something(reply: str) -> bool:
    return reply.strip(" \n.*`") not in ("", NOTHING)


def merge_cost(inquiry: Inquiry, findings: list[str | None], limit: int) -> int:
    """Estimate the input tokens of the merge. None stands for a finding that has yet to be written."""
    budget, fixed = inquiry.budget.within(limit), _prompt(inquiry.task, []).tokens
    usual = min(_USUAL_FINDING_TOKENS, budget // 8)
    sizes = [usual if finding is None else Block("finding", finding).tokens for finding in findings]
    cost = 0
    while inquiry.task.needs_merging and len(sizes) > 1:
        requests = math.ceil(sum(sizes) / max(1, budget - fixed))
        if requests >= len(sizes):
            break
        cost += sum(sizes) + requests * fixed
        sizes = [usual] * requests
    return cost


def merge(inquiry: Inquiry, swept: Consultation, findings: list[str], *, may_ask: bool) -> Consultation:
    """Return `swept` with its reply. Findings that cannot be merged are all given: they have been paid for."""
    while may_ask and len(findings) > 1:
        inquiry.progress.report(f"Merging {len(findings)} partial answers", 85)
        try:
            merged = _one_stage(inquiry, findings)
        except WidereadError as error:
            swept = swept.falling_short(
                f"{inquiry.note_failure(error)} before the partial answers were merged"
            )
            break
        if len(merged) == len(findings):
            inquiry.note("The partial answers are too long to merge within the budget, so each is given.")
            break
        findings = merged
    return replace(swept, reply="\n\n---\n\n".join(findings))


def _one_stage(inquiry: Inquiry, findings: list[str]) -> list[str]:
    merged = []
    while findings:
        taken, text = inquiry.route.attempt(partial(_merge_the_first, inquiry, findings))
        merged.append(text)
        findings = findings[taken:]
    return merged


def _merge_the_first(inquiry: Inquiry, findings: list[str], model: Model, limit: int) -> tuple[int, str]:
    """Merge as many findings as fit one request. Return how many that was, and the merged text."""
    room = inquiry.budget.within(limit) - _prompt(inquiry.task, []).tokens
    blocks = []
    for finding in findings:
        block = Block("finding", finding)
        room -= block.tokens
        if room < 0:
            break
        blocks.append(block)
    if len(blocks) < 2:
        return 1, findings[0]
    reply = inquiry.requester.ask(model, _prompt(inquiry.task, blocks), inquiry.progress, of_a_sweep=True)
    merged = lookups_in(reply)[0].strip()
    return len(blocks), merged if says_something(merged) else "\n\n".join(findings[: len(blocks)])


def _prompt(task: Task, blocks: list[Block]) -> Prompt:
    return Prompt(_RULES + task.rules, render(blocks) + task.closing)
