"""`follows`: earlier results as the background of a new call."""

from itertools import islice

from wideread.context.prompt import Earlier
from wideread.domain.errors import Cause, WidereadError
from wideread.models.chain import chain_names
from wideread.store.results import Saved
from wideread.toolkit.call import Call
from wideread.toolkit.sources import paths_in
from wideread.toolkit.withholding import sources_of, withheld
from wideread.workspace.snapshot import Snapshot

_MOST_TURNS = 5
_MOST_PINNED = 8
_MOST_BYTES = 60_000


def earlier_results(result_id: str, call: Call, snapshot: Snapshot, budget: int) -> Earlier:
    """That result and those that it followed, newest last, in about a fifth of the budget."""
    turns = _passed_on(_turns(result_id, call), call)
    room = min(_MOST_BYTES, budget * 3 // 5)
    texts: list[str] = []
    for saved in turns:
        text = _retold(saved, call).encode()
        call.ledger.drawing.add_earlier(sources_of(saved, call))
        if len(text) > room:
            call.notes.append(
                f"Only the start of {saved.heading.id}, and nothing before it, fitted the budget."
            )
        texts.insert(0, text[:room].decode(errors="ignore"))
        room -= len(text)
        if room < 0:
            break
    # Those of a result's lists are the files that it is about.
    named = paths_in(
        [value for saved in turns[:1] for value in saved.body.values() if isinstance(value, list)]
    )
    paths = [path for path in dict.fromkeys(named) if path in snapshot.files]
    subjects = "\n".join(saved.heading.subject for saved in turns)
    return Earlier("\n\n".join(texts), subjects, tuple(paths[:_MOST_PINNED]))


def _turns(result_id: str, call: Call) -> list[Saved]:
    saved = call.results.get(result_id)
    if saved.heading.status != "completed":
        message = f"Cannot follow {result_id}: it has no result, and is {saved.heading.status}."
        raise WidereadError(Cause.INVALID_ARGUMENT, message)
    return list(islice(call.results.chain(saved), _MOST_TURNS))


def _passed_on(turns: list[Saved], call: Call) -> list[Saved]:
    """Even the question of a turn that is kept back is not sent, as it may quote the answer before it."""
    known = call.toolbox.known
    own = [saved for saved in turns if saved.root == call.target.root and saved.heading.tool in known]
    barred = withheld(own, call, for_a_model=bool(chain_names(call.settings)))
    passed = [saved for saved in own if saved.heading.id not in barred]
    call.notes.extend(
        f"The result of {saved.heading.id} was not passed on: it draws on files that are now off limits."
        for saved in turns
        if saved not in passed
    )
    return passed


def _retold(saved: Saved, call: Call) -> str:
    heading, tool = saved.heading, call.toolbox.known[saved.heading.tool]
    result = tool.render(tool.result.model_validate(saved.body))
    return f"An earlier call of {heading.tool}: {heading.subject}\n\nIts result:\n{result}"
