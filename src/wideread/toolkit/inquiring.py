"""Assembling, from a call and its request, all that stands between a task and the models."""

from dataclasses import replace

from wideread.consult.allowance import Allowance
from wideread.consult.inquiry import Inquiry
from wideread.consult.requester import Requester
from wideread.consult.route import Route
from wideread.consult.sender import Sender
from wideread.context.budget import Budget
from wideread.context.prompt import Task
from wideread.index.index import Index
from wideread.models.chain import chain_names
from wideread.models.interface import Model
from wideread.store.limits import Limits
from wideread.toolkit.call import Call
from wideread.toolkit.earlier import earlier_results
from wideread.toolkit.requests import Consulting, Modelled


def requester_for(request: Modelled, call: Call, chain: list[Model]) -> Requester:
    """Return a requester for prompts with no code in them. It caches nothing, and masks all that looks secret."""
    settings = call.settings
    limits = Limits(settings.data_dir, call.clock)
    # A folder that was read since the chain was made may forbid models.
    allowed = chain if chain_names(settings) else []
    route = Route(
        allowed,
        settings,
        limits,
        call.progress,
        call.notes.append,
        fresh=request.fresh,
        first_is_named=bool(request.model),
    )
    allowance = Allowance(settings, limits, call.clock)
    sender = Sender(allowance, call.clock, settings.max_attempts, request.seconds, route.heard_of)
    return Requester(settings, route, sender, call.redactor.find, request.fresh, uses_cache=False)


def inquiry_for(
    request: Modelled, call: Call, index: Index, task: Task, chain: list[Model], *, uses_cache: bool = True
) -> Inquiry:
    budget, drawing = Budget(request.reach, request.budget), call.ledger.drawing
    secrets_in = call.secrets_of(index.snapshot).find_with_tokens
    requester = replace(requester_for(request, call, chain), secrets_in=secrets_in, uses_cache=uses_cache)
    if isinstance(request, Consulting) and request.follows:
        tokens = budget.within(requester.route.input_limit(may_ask=not request.dry_run))
        task = replace(task, earlier=earlier_results(request.follows, call, index.snapshot, tokens))
    drawing.add_sent(task.changed_paths)
    return Inquiry(index, task, budget, requester, call.progress, call.notes.append, drawing.add_plan)
