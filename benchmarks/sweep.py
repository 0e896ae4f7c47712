"""A sweep of Django against the loopback server, and eight processes on one store.

usage: .venv/bin/python -m benchmarks.sweep
"""

import json
import random
import re
import shutil
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from pathlib import Path

from benchmarks.corpus import release
from benchmarks.measure import WIDEREAD, measure
from tests.fake_gemini import FakeGemini
from tests.features.edits.replies import format_a
from wideread.catalog import COMMAND_LINE_TOOLS
from wideread.domain.errors import WidereadError
from wideread.runner.runner import Runner
from wideread.toolkit.call import Caller
from wideread.toolkit.toolbox import Toolbox
from wideread.workspace.roots import Roots

PROCESSES, CALLS_EACH = 8, 50
CHANGED_FILES = ["django/db/models/query.py", "docs/ref/settings.txt", "tests/admin_views/tests.py"]


def settings(gemini: FakeGemini, scratch: Path) -> dict[str, str]:
    raised = dict.fromkeys(["MAX_CALL_TOKENS", "MAX_DAY_TOKENS", "TPM", "RPM"], "1000000000")
    ours = {
        f"WIDEREAD_{name}": value
        for name, value in (raised | {"HOME": str(scratch / "home"), "OFFLINE": "1"}).items()
    }
    return ours | {"GEMINI_API_KEY": "made-up-key", "GOOGLE_GEMINI_BASE_URL": gemini.url}


def report_sweep(gemini: FakeGemini, scratch: Path) -> None:
    tree = shutil.copytree(release("django==5.2.7"), scratch / "django", symlinks=True)
    gemini.replies(lambda request: f"A finding about {request.size} bytes. " * 20)

    def sweep() -> tuple[dict, int, str]:
        gemini.requests.clear()
        command = [WIDEREAD, "ask", "Where is input validated?", "--depth", "comprehensive", "--json"]
        cost = measure(command, tree, scratch, settings(gemini, scratch))
        result = json.loads((scratch / "stdout").read_text(encoding="utf-8"))
        assert result["complete"]
        figures = f"{len(gemini.requests)} requests, {cost.seconds:.1f} s, {cost.mebibytes:.0f} MiB"
        return result["receipt"], sum(request.size for request in gemini.requests), figures

    receipt, everything, figures = sweep()
    texts = [request.user for request in gemini.requests]
    whole = Counter(path for text in texts for path in re.findall(r'^<file-\w+ path="(.*)">$', text, re.M))
    in_parts = {path for text in texts for path in re.findall(r'^<part-\w+ path="(.*?)" ', text, re.M)}
    once = sum(count == 1 and path not in in_parts for path, count in whole.items())
    print(f"Sweep: {figures}; of {receipt['filesRead']} files, {once} sent once and {len(in_parts)} in parts")
    for path in CHANGED_FILES:
        (tree / path).write_bytes(b"# One more line.\n" + (tree / path).read_bytes())
        _, repeated, figures = sweep()
        print(f"After a line is added to {path}: {repeated / everything:.1%} of the tokens; {figures}")


def mixed_calls(number: int, root: Path, variables: dict[str, str]) -> Counter[str]:
    runner, chance = Runner(Roots.of([root]), variables, Toolbox(COMMAND_LINE_TOOLS)), random.Random(number)
    outcomes: Counter[str] = Counter()

    def call(name: str, **arguments: object) -> dict:
        result = runner.call(name, arguments, Caller("benchmark", takes_jobs=True))
        assert result.get("status") != "failed", result
        outcomes[name] += 1
        return result

    def edit() -> None:
        proposal = call("propose_edits", request=f"Edit own-{number}.txt", target=f"own-{number}.txt")
        call("undo", id=call("apply_edits", id=proposal["id"])["id"])

    steps = [
        edit,
        lambda: call("ask", question=f"What does operator {chance.randrange(20)} do?", depth="surface"),
        lambda: call("ask", question=f"Sweep {chance.randrange(3)}", depth="comprehensive", target="src"),
        lambda: call("results", id=call("ask", question=f"Job {chance.random()}", mode="async")["id"]),
        lambda: call("locate", question=chance.choice(["debounce", "retry on error", "subject"])),
        lambda: call("results"),
        lambda: call("results", action="clear", tool="locate"),
    ]
    while outcomes.total() < CALLS_EACH:
        try:
            chance.choice(steps)()
        except WidereadError as error:
            outcomes[f"ERROR {error.cause}: {error.message}"] += 1
    return outcomes


def report_processes(gemini: FakeGemini, scratch: Path) -> None:
    tree = shutil.copytree(release("rxjs@7.8.2"), scratch / "rxjs", symlinks=True)
    for number in range(PROCESSES):
        (tree / f"own-{number}.txt").write_text("before\n", encoding="utf-8")

    def reply(request) -> str:
        gemini.requests.clear()
        edited = re.search(r"Edit (own-\d\.txt)$", request.user)
        return format_a(edited[1], "before", "after") if edited else "An answer."

    gemini.replies(reply)
    started = time.perf_counter()
    with ProcessPoolExecutor(PROCESSES, get_context("spawn")) as pool:
        futures = [
            pool.submit(mixed_calls, number, tree, settings(gemini, scratch)) for number in range(PROCESSES)
        ]
        outcomes = sum((future.result() for future in futures), Counter())
    assert {path.read_text(encoding="utf-8") for path in tree.glob("own-*.txt")} == {"before\n"}
    print(
        f"{PROCESSES} processes, {outcomes.total()} calls, {time.perf_counter() - started:.0f} s: {dict(outcomes)}"
    )


if __name__ == "__main__":
    for report in (report_sweep, report_processes):
        with closing(FakeGemini()) as server, tempfile.TemporaryDirectory() as folder:
            report(server, Path(folder))
