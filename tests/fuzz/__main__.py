"""python -m tests.fuzz [TARGET] [SECONDS]

TARGET is a name or a pattern, or several with commas between; by default all, for 20 seconds each.
A fault does not end the run: the shortest input for each is kept. Give such a file in place of SECONDS to replay it.
"""

import os
import random
import signal
import sys
import tempfile
import traceback
from fnmatch import fnmatchcase
from pathlib import Path

import atheris

from tests.fuzz.mutations import mutated

_WORK = Path(tempfile.gettempdir(), "wideread-fuzz")
_LONGEST_INPUT = 6000
_CPU_SECONDS = 2


class TooSlow(BaseException):
    """No handler in a parser may catch it."""


def main(patterns="*", seconds="20"):
    os.environ["WIDEREAD_OFFLINE"] = "1"
    if not seconds.isdecimal():
        from tests.fuzz.targets import TARGETS

        TARGETS[patterns].check(Path(seconds).read_bytes())
        return 0
    with atheris.instrument_imports(include=["wideread"]):
        from tests.fuzz.targets import TARGETS

    names = [name for name in TARGETS if any(fnmatchcase(name, each) for each in patterns.split(","))]
    if not names:
        return f"{__doc__}\nThe targets are: {', '.join(TARGETS)}."
    return max(_in_a_child(name, TARGETS[name], seconds) for name in names)


def _in_a_child(name, target, seconds):
    """libFuzzer runs once in a process, and ends it."""
    # A target that is itself broken would otherwise seem to have found something.
    target.check(target.seeds[0].encode())
    folder = _WORK / name
    (folder / "corpus").mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate([*map(str.encode, target.seeds), *target.public_seeds()]):
        (folder / "corpus" / f"seed-{number}").write_bytes(seed)
    for old in folder.glob("fault-*"):
        old.unlink()
    if not (child := os.fork()):
        os.dup2(os.open(folder / "log", os.O_WRONLY | os.O_CREAT | os.O_TRUNC), 2)
        _fuzz(target, folder, seconds)
    _, status = os.waitpid(child, 0)
    faults = sorted(folder.glob("fault-*"))
    ending = (
        f"stopped, see {folder / 'log'}"
        if status
        else (folder / "log").read_text("utf-8", "replace").splitlines()[-1]
    )
    print(f"{name}: {ending}", *faults, sep="\n  ", flush=True)
    return int(bool(status or faults))


def _fuzz(target, folder, seconds):
    words = [word.encode() for word in target.words]

    def mutate(data, most, seed):
        chance = random.Random(seed)
        return atheris.Mutate(data, most) if chance.random() < 0.3 else mutated(data, words, chance)[:most]

    def run(data):
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, _CPU_SECONDS)
            target.check(data)
        except (Exception, TooSlow) as error:  # noqa: BLE001 - any that escapes a target is a finding
            _keep(data, error, folder)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    signal.signal(signal.SIGVTALRM, _too_slow)
    limits = [f"-max_total_time={seconds}", f"-max_len={_LONGEST_INPUT}", "-rss_limit_mb=1024", "-timeout=30"]
    # Long inputs would otherwise take nearly all the time.
    limits.append("-entropic_scale_per_exec_time=1")
    atheris.Setup(
        ["fuzz", str(folder / "corpus"), f"-artifact_prefix={folder}/fault-", *limits],
        run,
        custom_mutator=mutate,
    )
    atheris.Fuzz()


def _too_slow(*_):
    raise TooSlow


def _keep(data, error, folder):
    frames = [
        (Path(frame.f_code.co_filename), line) for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    path, line = [
        (path, line)
        for path, line in frames
        if {"wideread", "fuzz"} & set(path.parts) and path.stem != "__main__"
    ][-1]
    file = folder / f"fault-{type(error).__name__}-{path.stem}-{line}"
    if not file.exists() or len(data) < file.stat().st_size:
        file.write_bytes(data)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:3]))
