"""The share of made-up secrets that a scan keeps from a model on loopback, and that a pack keeps back.

usage: .venv/bin/python -m benchmarks.secrets [SEEDS]
"""

import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.fake_gemini import FakeGemini
from tests.fake_secrets import made_up
from tests.features.security.planted import leaks, planted
from tests.project import Project
from tests.redaction import ordinary_places


def leaked(seed: int, scratch: Path) -> list[str]:
    secrets, model = planted(seed), FakeGemini()
    model.replies('{"summary": "Read."}')
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(scratch),
        "WIDEREAD_OFFLINE": "1",
        "GOOGLE_GEMINI_BASE_URL": model.url,
        "GEMINI_API_KEY": made_up("google", seed=-1),
    }
    project = Project(scratch / f"project{seed}").write({each.path: each.text for each in secrets})
    done = project.cli("scan", env=environment)
    model.close()
    if f"{len(secrets)} sent" not in done.stdout + done.stderr:
        sys.exit(f"Not every file was sent:\n{done.stderr}")
    return [each.path for each in leaks(secrets, model.requests)]


def report_places(name: str, cases: list[ordinary_places.Case], scratch: Path) -> None:
    packed = ordinary_places.leaked(Project(scratch / name), cases)
    print(f"{len(cases) - len(packed)} of {len(cases)} {name} places are kept out of a pack.")
    for case in packed:
        print(f"  {case.path} leaked")


def main() -> None:
    seeds = range(int(sys.argv[1]) if len(sys.argv) > 1 else 5)
    with tempfile.TemporaryDirectory() as scratch:
        paths = Counter(path for seed in seeds for path in leaked(seed, Path(scratch)))
    total = len(planted(0)) * len(seeds)
    print(f"{total - paths.total()} of {total} never reached the model: {1 - paths.total() / total:.1%}.")
    for path, count in paths.most_common():
        print(f"  {path} leaked with {count} of {len(seeds)} seeds")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(WIDEREAD_HOME=f"{scratch}/home", WIDEREAD_OFFLINE="1", WIDEREAD_MODELS="none")
        report_places("written", ordinary_places.written_cases(), Path(scratch))
        if ordinary_places.SAMPLE.exists():
            report_places("shared", ordinary_places.sample_cases(), Path(scratch))


if __name__ == "__main__":
    main()
