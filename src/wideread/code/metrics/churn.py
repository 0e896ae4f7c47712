"""How often each file has changed.

It asks git's plumbing, because `git log` obeys settings that name programs, such as `log.showSignature`.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from wideread.domain.errors import Cause, WidereadError
from wideread.domain.progress import Progress
from wideread.workspace.changes.plumbing import Git
from wideread.workspace.git import repository_top
from wideread.workspace.paths import with_slash
from wideread.workspace.roots import Target

MOST_COMMITS = 1000
# A commit to more files than this is an import, a move or a reformatting, and says nothing of any one.
_MOST_FILES = 100
_DIFF = ("diff-tree", "--stdin", "-r", "-z", "--root", "--name-status", "--no-ext-diff", "--no-textconv")

_Change = tuple[str, str]
"""A file's path before a commit and after it. It is empty before for a new file."""


@dataclass(frozen=True)
class Churn:
    """How often each file changed in the latest commits."""

    by_path: dict[str, int] = field(default_factory=dict)
    """The commits that changed each file, under its present name, relative to the root."""
    commits: int = 0
    """How many commits were read. Merges are skipped."""
    unknown: str = ""
    """Why there is no history to go by, if there is none."""


def read_churn(target: Target, progress: Progress) -> Churn:
    top = repository_top(target.path)
    if top is None:
        return Churn(unknown="this is not a git repository")
    try:
        return _churn(Git(top, progress), target)
    except WidereadError as error:
        progress.check()
        is_missing = error.cause is Cause.CLI_NOT_INSTALLED
        return Churn(unknown="git could not be run" if is_missing else error.message.rstrip("."))


def _churn(git: Git, target: Target) -> Churn:
    git.output("rev-parse", "--git-dir")
    if not git.answer("rev-parse", "--verify", "--quiet", "HEAD"):
        return Churn(unknown="the repository has no commits")
    within = ("--", target.path.relative_to(git.top).as_posix()) if target.path != git.top else ("--",)
    commits = git.output("rev-list", "--no-merges", f"--max-count={MOST_COMMITS}", "HEAD", *within)
    count = len(commits.split())
    if count < 2:
        return Churn(commits=count, unknown="the target has fewer than two commits")
    try:
        records = git.records(*_DIFF, "-M", "-l200", *within, given=commits)
    except WidereadError as error:
        if error.cause is not Cause.INVALID_TARGET:
            raise
        # A partial clone lacks the old contents by which a rename is told.
        records = git.records(*_DIFF, "--no-renames", *within, given=commits)
    top, root = (with_slash(folder) for folder in (git.top, target.root))
    return Churn({(top + path).removeprefix(root): n for path, n in _counted(records).items()}, count)


def _counted(records: list[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    now_called: dict[str, str] = {}
    for changes in _commits(records):
        names = [(before, now_called.get(after, after)) for before, after in changes]
        if len(changes) <= _MOST_FILES:
            counts.update(name for _, name in names)
        now_called |= {before: name for before, name in names if before}
    return counts


def _commits(records: list[str]) -> Iterator[list[_Change]]:
    changes: list[_Change] = []
    stream = iter(records)
    for record in stream:
        if len(record) > len("R100"):
            yield changes
            changes = []
        elif record.startswith("R"):
            changes.append((next(stream), next(stream)))
        else:
            changes.append(("", next(stream)))
    yield changes
