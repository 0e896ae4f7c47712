"""Real changes replayed as a model's replies, through `propose_edits` and `apply_edits`.

usage: .venv/bin/python -m benchmarks.edits
"""

import random
import tempfile
import time
from collections import Counter
from contextlib import closing
from itertools import islice
from pathlib import Path

from benchmarks import changes
from benchmarks.changes import Case
from benchmarks.corpus import release
from tests.fake_gemini import FakeGemini
from tests.features.edits.replies import format_a
from tests.project import Project
from wideread.catalog import TOOLS
from wideread.runner.runner import Runner
from wideread.toolkit.call import Caller
from wideread.toolkit.toolbox import Toolbox
from wideread.workspace.roots import Roots

RELEASES = [
    ("django==4.2", "django==5.2.7", "django", (".py",)),
    ("sphinx==3.3.0", "sphinx==4.5.0", "doc", (".rst",)),
]
CHANGES = [(800, 120), (200, 20)]
"""For each pair of releases: how many changes with unique text, and with repeated text."""


def replay(gemini: FakeGemini, files: dict[str, str], reply: str) -> tuple[dict, dict[str, str], float]:
    """The proposal, the files once it is applied, and the seconds from the reply to the proposal."""
    replied = []
    with tempfile.TemporaryDirectory() as scratch:
        project = Project(Path(scratch) / "project").write(files)
        settings = {"WIDEREAD_HOME": f"{scratch}/home", "WIDEREAD_OFFLINE": "1", "WIDEREAD_CACHE_TTL": "1"}
        settings |= {"GEMINI_API_KEY": "made-up-key", "GOOGLE_GEMINI_BASE_URL": gemini.url}
        runner, caller = Runner(Roots.of([project.root]), settings, Toolbox(TOOLS)), Caller("benchmark")
        gemini.requests.clear()
        gemini.replies(lambda _: replied.append(time.perf_counter()) or reply, "No repairs.")
        proposal = runner.call("propose_edits", {"request": "Replay.", "depth": "surface"}, caller)
        seconds = time.perf_counter() - replied[0]
        if proposal["edits"]:
            every = list(range(1, len(proposal["edits"]) + 1))
            runner.call("apply_edits", {"id": proposal["id"], "only": every}, caller)
        return proposal, {name: (project.root / name).read_bytes().decode() for name in files}, seconds


def outcomes(gemini: FakeGemini, cases: list[Case]) -> Counter[str]:
    named = {f"{number}/{case.name}": case for number, case in enumerate(cases)}
    reply = "".join(format_a(name, "\n".join(c.old), "\n".join(c.new), c.line) for name, c in named.items())
    proposal, after, _ = replay(gemini, {name: case.before for name, case in named.items()}, reply)
    reasons = {each["path"]: each["reason"] for each in proposal["rejected"]}
    return Counter(
        f"rejected ({reasons[name]})" if name in reasons and after[name] == case.before
        else "right" if after[name] == case.after else "WRONG"
        for name, case in named.items()
    )  # fmt: skip


def sample() -> tuple[list[Case], list[Case]]:
    unique, repeated = [], []
    for (older, newer, folder, suffixes), (how_many, how_many_repeated) in zip(
        RELEASES, CHANGES, strict=True
    ):
        found = list(changes.real_changes(release(older) / folder, release(newer) / folder, suffixes))
        random.Random(0).shuffle(found)
        unique += islice(
            (c for c in found if not changes.is_repeated(c) and changes.stands_alone(c)), how_many
        )
        repeated += islice(
            (c for c in found if changes.is_repeated(c) and changes.stands_alone(c)), how_many_repeated
        )
    return unique, repeated


def report_accuracy(gemini: FakeGemini) -> None:
    unique, repeated = sample()
    chance = random.Random(0)
    slips = {
        "exact": unique,
        "dedented": [changes.dedented(case) for case in unique + repeated],
        "trailing space": [changes.with_trailing_space(case) for case in unique],
        "CRLF file": [changes.in_a_crlf_file(case) for case in unique],
        "repeated text": repeated,
        "invented text": [changes.invented(case, chance) for case in unique],
    }
    for slip, possible in slips.items():
        cases = [case for case in possible if case]
        print(f"| {slip} | {len(cases)} | {dict(outcomes(gemini, cases).most_common())} |", flush=True)


def report_scaling(gemini: FakeGemini) -> None:
    """200 edits in 50 files, with the files and the edits both growing."""
    baseline = 0.0
    for scale in (1, 2, 4, 8, 16):
        lines = [f"value_{n} = compute({n}, 'some text to fill the line')" for n in range(200 * scale)]
        blocks = ["\n".join(lines[n * 50 * scale :][: 5 * scale]) for n in range(4)]
        files = {f"f{n}.py": "\n".join(lines) + "\n" for n in range(50)}
        reply = "".join(
            format_a(name, old, old.replace("compute", "reckon")) for name in files for old in blocks
        )
        runs = [replay(gemini, files, reply) for _ in range(3)]
        assert all(len(proposal["edits"]) == 200 for proposal, _, _ in runs)
        seconds = min(seconds for _, _, seconds in runs)
        baseline = baseline or seconds
        print(
            f"| {scale}x | {len(lines)} lines a file | {seconds:.2f} s | {seconds / baseline:.1f}x |",
            flush=True,
        )


if __name__ == "__main__":
    with closing(FakeGemini()) as server:
        report_accuracy(server)
        report_scaling(server)
