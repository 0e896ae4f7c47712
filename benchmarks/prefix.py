"""How much of a prompt on Flask repeats the start of an earlier one, as a loopback server receives them.

usage: .venv/bin/python -m benchmarks.prefix
"""

import os
import shutil
import statistics
import tempfile
from bisect import bisect_left
from contextlib import closing
from itertools import permutations
from pathlib import Path

from benchmarks.corpus import release
from benchmarks.sweep import settings
from tests.fake_gemini import FakeGemini
from wideread.catalog import TOOLS
from wideread.runner.runner import Runner
from wideread.toolkit.call import Caller
from wideread.toolkit.toolbox import Toolbox
from wideread.workspace.roots import Roots

QUESTIONS = [
    "How are sessions signed?",
    "How does a blueprint register its error handlers?",
    "Which tests cover the routes command?",
    "Who calls `ensure_sync`?",
    "What happens between a request's arrival and its view?",
    "How do I deploy behind a proxy?",
    "Why might teardown functions run twice?",
    "Give me an overview of this project.",
]
EDITED = "src/flask/helpers.py"


def shared(earlier: str, later: str) -> int:
    """Return the length of the prefix that two prompts have in common."""
    ends = range(1, min(len(earlier), len(later)) + 1)
    return bisect_left(ends, True, key=lambda end: earlier[:end] != later[:end])


def report(gemini: FakeGemini, scratch: Path) -> None:
    tree = shutil.copytree(release("flask==3.1.1"), scratch / "flask")
    for file in tree.rglob("*"):
        os.utime(file, (1e9, 1e9))
    runner = Runner(Roots.of([tree]), settings(gemini, scratch), Toolbox(TOOLS))

    def prompts(question: str) -> list[str]:
        gemini.requests.clear()
        runner.call("ask", {"question": question, "fresh": True}, Caller("benchmark"))
        return [request.system + request.user for request in gemini.requests]

    firsts = [prompts(question)[0] for question in QUESTIONS]
    shares = [shared(earlier, later) / len(later) for earlier, later in permutations(firsts, 2)]
    print(f"Another question: least {min(shares):.1%}, median {statistics.median(shares):.1%}")
    print(f"Prompts: {min(map(len, firsts)):,} to {max(map(len, firsts)):,} characters")

    gemini.replies('<need path="tests/test_cli.py"/>', "An answer.")
    earlier, later = prompts(QUESTIONS[0])
    print(f"A further round: {shared(earlier, later) / len(earlier):.1%} of the one before")

    for edit in ("first", "second"):
        (tree / EDITED).write_bytes((tree / EDITED).read_bytes() + b"# One more line.\n")
        later = prompts(QUESTIONS[0])[0]
        preceding = earlier.rindex("<file-", 0, earlier.index(f' path="{EDITED}">'))
        kept = min(shared(earlier, later) / preceding, 1)
        share = shared(earlier, later) / len(later)
        print(f"A {edit} edit of {EDITED}: {kept:.1%} of what preceded it, {share:.1%} of the prompt")
        earlier = later


if __name__ == "__main__":
    with closing(FakeGemini()) as server, tempfile.TemporaryDirectory() as folder:
        report(server, Path(folder))
