"""`<history>`: the commits that shaped some lines, with their messages."""

from wideread.checks.tags import Lookup
from wideread.consult.inquiry import Inquiry
from wideread.consult.lookups.files import runs_meant
from wideread.consult.lookups.found import Entry, Found, Refusal, file_meant, listed
from wideread.domain.errors import WidereadError
from wideread.domain.secrets import mask
from wideread.domain.text import counted
from wideread.workspace.changes import Shaping, read_history

_MESSAGE_CHARACTERS = 900
_MOST_CHANGES = 12
_LINE_CHARACTERS = 160


def history(lookup: Lookup, inquiry: Inquiry, tokens: int) -> Found:
    snapshot, requester = inquiry.index.snapshot, inquiry.requester
    runs = runs_meant(lookup, snapshot.hold(file_meant(lookup.path, snapshot)), inquiry.index)
    path, first, last = max(runs, key=lambda run: run.last - run.first)
    try:
        past = read_history(path, first, last, snapshot, requester.settings, inquiry.progress)
    except WidereadError:
        inquiry.progress.check()
        raise Refusal("Git has no history of it that can be read.") from None

    def masked(text: str) -> str:
        """A message or an old line may hold what is known to be a secret only from another file."""
        return mask(text, requester.secrets_in(text))

    commits = [
        Shaping(commit.path, masked(commit.message), masked("\n".join(commit.changes)).splitlines())
        for commit in past.commits
    ]
    # The commit that first wrote the lines often says most, so it does not wait for room.
    entries = [Entry(commit.path, _told(commit, path)) for commit in commits[-1:] + commits[:-1]]
    summary = (
        f"{counted(past.total, 'commit')} shaped lines {first}-{last}: the oldest, then from the newest back."
    )
    found = listed("commits", " ".join([summary, *past.gaps]), entries, past.total, tokens)
    return found._replace(paths=(path, *found.paths))


def _told(commit: Shaping, path_today: str) -> str:
    """Texts are cut only after masking, because half a secret would not be found."""
    lines = [commit.message[:_MESSAGE_CHARACTERS] + " […]" * (len(commit.message) > _MESSAGE_CHARACTERS)]
    if commit.path != path_today:
        lines.append(f"[The file was then {commit.path}.]")
    lines += [line[:_LINE_CHARACTERS] for line in commit.changes[:_MOST_CHANGES]]
    if len(commit.changes) > _MOST_CHANGES:
        lines.append(f"[{counted(len(commit.changes) - _MOST_CHANGES, 'more changed line')}]")
    return "\n".join([*lines, ""])
