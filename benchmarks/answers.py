"""How often a small budget holds every file that a question needs.

The questions are those of `samples/answers.jsonl`, and a question needs the files that its reference answer names.
The answers on Streamlink name classes and functions but hardly a file, so there a question needs each file
that alone defines one of them.
A file that goes in parts counts only if a part shows a definition of that file which the answer names too.
Plans may be tuned on Sphinx and Pylint, and never on Streamlink.

usage: .venv/bin/python -m benchmarks.answers FOLDER

FOLDER holds `sphinx`, `pylint` and `streamlink`, each checked out at the commit that the samples name.
"""

import json
import re
import sys
import tempfile
from collections import defaultdict
from functools import cache
from pathlib import Path

from benchmarks.corpus import SHARED
from wideread.catalog import TOOLS
from wideread.domain.symbols import Symbol
from wideread.languages.parse import find_symbols
from wideread.runner.runner import Runner
from wideread.toolkit.call import Caller
from wideread.toolkit.toolbox import Toolbox
from wideread.workspace.roots import Roots

BUDGET = 30_000
HELD_OUT = "streamlink"
PATH = re.compile(r"[\w./-]+\.\w+")
SPELLED_AS_CODE = re.compile(r"\b\w*(?:_[a-z]|[a-z][A-Z]|[A-Z]{2}[a-z])\w*")
BLOCK = re.compile(r'^<(file|part)-\w{12} path="([^"]+)"(?: lines="(\d+)-(\d+) of \d+")?>$', re.M)


def needed_by(answer: str, paths: list[str]) -> set[str]:
    """A name counts if it is a file's path, or the end of just one."""
    needed = set()
    for written in set(PATH.findall(answer)):
        fitting = [written] if written in paths else [path for path in paths if path.endswith(f"/{written}")]
        needed.update(fitting if len(fitting) == 1 else ())
    return needed


@cache
def definitions_in(file: Path) -> list[Symbol]:
    symbols = find_symbols(file.name, file.read_text(encoding="utf-8", errors="replace"))
    return [s for s in symbols if s.kind in ("class", "function", "method") and not s.name.startswith("__")]


def names_in(answer: str) -> set[str]:
    """Return the words that an answer writes as code: in backticks, or in snake or camel case."""
    quoted = {word for code in re.findall(r"`+([^`]+)`+", answer) for word in re.findall(r"\w+", code)}
    return quoted | set(SPELLED_AS_CODE.findall(answer))


def defining(answer: str, root: Path, paths: list[str]) -> set[str]:
    """Return each file that alone defines a name which the answer spells as code."""
    names, files = set(SPELLED_AS_CODE.findall(answer)), defaultdict(set)
    for path in (path for path in paths if path.endswith(".py")):
        for name in names.intersection(symbol.name for symbol in definitions_in(root / path)):
            files[name].add(path)
    return {path for found in files.values() if len(found) == 1 for path in found}


def named_spans(answer: str, file: Path) -> list[range]:
    names = names_in(answer)
    return [
        range(symbol.line, symbol.end_line + 1) for symbol in definitions_in(file) if symbol.name in names
    ]


def judge(packed: str, needed: dict[str, list[range]]) -> tuple[bool, bool, bool]:
    """Return whether every needed file was sent: at all, whole or in its relevant parts, and whole."""
    whole, parts = set(), defaultdict(set)
    for tag, path, first, last in BLOCK.findall(packed):
        if tag == "file":
            whole.add(path)
        else:
            parts[path].update(range(int(first), int(last) + 1))
    relevant = {
        path
        for path in needed.keys() & parts.keys()
        if not needed[path] or any(parts[path].intersection(span) for span in needed[path])
    }
    return needed.keys() <= whole | parts.keys(), needed.keys() <= whole | relevant, needed.keys() <= whole


def questions_on(root: Path) -> list[tuple[str, dict[str, list[range]]]]:
    """Return each question with the files that it needs. One whose answer names no file is left out."""
    rows = map(json.loads, (SHARED / "samples" / "answers.jsonl").read_text(encoding="utf-8").splitlines())
    files = (path.relative_to(root) for path in root.rglob("*") if path.is_file())
    paths = [path.as_posix() for path in files if path.parts[0] != ".git"]
    questions = []
    for row in (row for row in rows if row["repo"].endswith(f"/{root.name}")):
        answer = row["answer"]
        needed = needed_by(answer, paths) | (
            defining(answer, root, paths) if root.name == HELD_OUT else set()
        )
        if needed:
            questions.append((row["question"], {path: named_spans(answer, root / path) for path in needed}))
    return questions


def outcomes_on(root: Path) -> list[tuple[bool, bool, bool]]:
    outcomes = []
    with tempfile.TemporaryDirectory() as home:
        settings = {"WIDEREAD_HOME": home, "WIDEREAD_OFFLINE": "1", "WIDEREAD_MODELS": "none"}
        runner = Runner(Roots.of([root]), settings, Toolbox(TOOLS))
        for question, needed in questions_on(root):
            pieces: list[str] = []
            runner.pack({"question": question, "budget": BUDGET}, Caller("benchmark"), pieces.append)
            outcomes.append(judge("".join(pieces), needed))
    return outcomes


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    outcomes = {name: outcomes_on(Path(sys.argv[1]) / name) for name in ("sphinx", "pylint", HELD_OUT)}
    outcomes["all"] = [row for rows in outcomes.values() for row in rows]
    print("| Project | Questions | Sent at all | Whole or in relevant parts | Whole |")
    for name, rows in outcomes.items():
        shares = (f"{sum(column) / len(rows):.1%}" for column in zip(*rows, strict=True))
        print(f"| {name} | {len(rows)} |", " | ".join(shares), "|")


if __name__ == "__main__":
    main()
