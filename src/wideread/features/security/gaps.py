"""What a scan of the code left unchecked, in the words that every tool uses for it."""

from collections.abc import Iterator

from wideread.domain.text import some_of
from wideread.features.security.code import CodeScan
from wideread.features.security.model import PARTLY_FOLLOWED, Step
from wideread.features.security.settling import lines_as_on_disk
from wideread.features.security.statements import is_accepted
from wideread.index.index import Index


def stopped_short(code: CodeScan, index: Index) -> Iterator[str]:
    """A limit that was reached in a test or an example, or that a comment accepts, fails nothing.

    Nor does a long chain of calls: most real projects have some, and they leave nothing to review.
    """
    if code.abandoned:
        yield f"Could not follow input through {_places(code.abandoned)}: exclude what is not needed."
    limits = [
        bound
        for bound in code.bounds
        if not (bound in code.abandoned or bound.path in code.unparsed or index.roles.is_sample(bound.path))
        and not bound.what.startswith(PARTLY_FOLLOWED)
        and not is_accepted(lines_as_on_disk(index.snapshot.load(bound.path)), bound.line)
    ]
    if limits:
        yield (
            f"The analysis stopped short at {_places(limits)}. "
            "Review each place, and accept it with the comment wideread: ignore[steps]."
        )


def _places(steps: list[Step]) -> str:
    return some_of(list(dict.fromkeys(f"{step.path}:{step.line}" for step in steps)), 3)
