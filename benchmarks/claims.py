"""What the checks that need no model catch, and their false alarms.

The texts are the reference answers of `samples/answers.jsonl`, as they are and with one fault planted in each copy.
Those answers make almost no claims about usages, so such claims are written here from templates, about functions
whose callers Python's own parser has found. The checks may be tuned on Sphinx and Pylint, and never on Streamlink.

usage: .venv/bin/python -m benchmarks.claims FOLDER [PROJECT...] [--show]

FOLDER holds `sphinx`, `pylint` and `streamlink`, each checked out at the commit that the samples name.
`--show` prints each alarm on a reference answer, and each miss.
"""

import ast
import json
import random
import re
import sys
import tempfile
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.corpus import SHARED
from wideread.catalog import TOOLS
from wideread.runner.runner import Runner
from wideread.toolkit.call import Caller
from wideread.toolkit.toolbox import Toolbox
from wideread.workspace.roots import Roots

PROJECTS = ("sphinx", "pylint", "streamlink")
KINDS = ("unknown_name", "unknown_path", "unverified_quote", "wrong_place", "contradicted", "incomplete_list")
PLANTED_IN_EACH = 3
FUNCTIONS = 25
QUOTED_NAME = re.compile(r"(?<=[\s(*]`)(?:\w+\.)*([A-Za-z_]\w{3,})(?=(?:\(\))?`)")
PLACE = re.compile(
    r"`(?P<path>[\w/]+\.py)(?::|` (?:at |on )?lines? )(?P<line>\d+)(?:-\d+)?`?"
    r"|lines? (?P<before>\d+)(?:-\d+)? (?:of|in) `(?P<after>[\w/]+\.py)`"
)
ENDINGS = ("cached", "helper", "safely", "registry", "legacy", "batch", "strict", "queue")
NEVER_CALLED = (
    "`{}` is never called.",
    "The function `{}()` is unused, so it can go.",
    "Nothing calls `{}`.",
    "`{}` has no callers in the codebase.",
    "I found that **`{}`** is not used anywhere.",
)
AT_A_LINE = ("`{0}` is defined at {1}:{2}.", "See `{0}()` (`{1}:{2}`).", "Line {2} of `{1}` has `{0}`.")
LISTS = ("All callers of `{}`:", "Here is every call to `{}`:", "These are all the places that call `{}()`:")

Problems = Callable[[str], list[dict[str, Any]]]


class Trial(NamedTuple):
    """One text, and the kind of problem that it should or should not get."""

    row: str
    text: str
    kind: str
    is_faulty: bool
    about: str = ""


class Function(NamedTuple):
    """A function whose name nothing else in the project has, and the lines that call it."""

    name: str
    path: str
    line: int
    end_line: int
    calls: list[tuple[str, int, str]]


def invented_names(answers: list[str], words: Counter[str], chance: random.Random) -> Iterator[Trial]:
    """Each invented name stands where a real one stood, and is spelled like it."""
    for answer in answers:
        fenced = [block.span() for block in re.finditer(r"```.*?```", answer, re.S)]
        real = [
            found
            for found in QUOTED_NAME.finditer(answer)
            if found[1] in words and not any(start <= found.start() < end for start, end in fenced)
        ]
        for found in chance.sample(real, min(len(real), PLANTED_IN_EACH)):
            ending, name = chance.choice(ENDINGS), found[1].rstrip("_")
            name += (
                f"_{ending}" if name.islower() else f"_{ending.upper()}" if name.isupper() else ending.title()
            )
            if name not in words:
                text = answer[: found.start(1)] + name + answer[found.end(1) :]
                yield Trial("Invented name", text, "unknown_name", True, name)


def shifted_places(answers: list[str], root: Path, chance: random.Random) -> Iterator[Trial]:
    """Each place of an answer that gives a whole path is moved to a random other part of its file."""
    for answer in answers:
        for found in PLACE.finditer(answer):
            file, line = root / (found["path"] or found["after"]), int(found["line"] or found["before"])
            lines = file.read_bytes().count(b"\n") if file.is_file() else 0
            if elsewhere := [number for number in range(1, lines) if abs(number - line) > 50]:
                place = f"{file.relative_to(root).as_posix()}:{chance.choice(elsewhere)}"
                text = f"{answer[: found.start()]}`{place}`{answer[found.end() :]}"
                yield Trial("Wrong line in an answer", text, "wrong_place", True, place)


def claims_about(functions: list[Function], root: Path, chance: random.Random) -> Iterator[Trial]:
    called = [function for function in functions if 3 <= len({call[::2] for call in function.calls}) <= 30]
    for name, path, line, end_line, calls in chance.sample(called, min(len(called), FUNCTIONS)):
        lines = (root / path).read_text(encoding="utf-8").count("\n")
        wording = chance.choice(AT_A_LINE)
        yield Trial("Wrong line", wording.format(name, path, line), "wrong_place", False)
        if elsewhere := [number for number in range(1, lines) if not line <= number <= end_line]:
            yield Trial(
                "Wrong line", wording.format(name, path, chance.choice(elsewhere)), "wrong_place", True
            )
        yield Trial("Never called", chance.choice(NEVER_CALLED).format(name), "contradicted", True)
        dropped, heading = chance.choice(calls)[::2], chance.choice(LISTS).format(name)
        for is_short in (False, True):
            items = [f"- `{call[0]}:{call[1]}`" for call in calls if not is_short or call[::2] != dropped]
            yield Trial("Shortened list", "\n".join([heading, *items]), "incomplete_list", is_short)


def true_denials(functions: list[Function], words: Counter[str], chance: random.Random) -> Iterator[Trial]:
    """A function that is named elsewhere, and never as code, is the hard case: a search would say that it is used."""
    unused = sorted(
        (function for function in functions if not function.calls), key=lambda found: words[found.name] < 2
    )
    for function in unused[:FUNCTIONS]:
        yield Trial("Never called", chance.choice(NEVER_CALLED).format(function.name), "contradicted", False)


def functions_in(root: Path) -> list[Function]:
    defined, calls, mentions = defaultdict(list), defaultdict(list), Counter()

    def walk(node: ast.AST, path: str, within: str) -> None:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            defined[node.name].append((path, node))
            within = f"{within}.{node.name}"
        elif isinstance(node, ast.Call):
            calls[getattr(node.func, "id", None) or getattr(node.func, "attr", None)].append(
                (path, node.func.end_lineno, within)
            )
        elif isinstance(node, ast.Name | ast.Attribute):
            mentions[getattr(node, "id", None) or node.attr] += 1
        elif isinstance(node, ast.alias) and node.asname:
            mentions[node.name] += 1  # Its calls go by another name, so they are not known here.
        for child in ast.iter_child_nodes(node):
            walk(child, path, within)

    for file in sorted(root.rglob("*.py")):
        with suppress(SyntaxError, ValueError, RecursionError), warnings.catch_warnings(action="ignore"):
            walk(ast.parse(file.read_bytes()), file.relative_to(root).as_posix(), "")
    return [
        Function(name, path, node.lineno, node.end_lineno, calls[name])
        for name, ((path, node), *others) in defined.items()
        if not others and "_" in name.strip("_") and "test" not in path and mentions[name] == len(calls[name])
    ]


def words_in(root: Path) -> Counter[str]:
    files = (file for file in root.rglob("*") if file.is_file() and ".git" not in file.parts)
    return Counter(word for file in files for word in re.findall(r"\w+", file.read_text("utf-8", "replace")))


def measure(root: Path, problems_of: Problems, *, shows: bool) -> None:
    rows = map(json.loads, (SHARED / "samples" / "answers.jsonl").read_text(encoding="utf-8").splitlines())
    answers = [row["answer"] for row in rows if row["repo"].endswith(f"/{root.name}")]
    alarms: Counter[str] = Counter()
    for number, answer in enumerate(answers):
        problems = problems_of(answer)
        alarms.update({problem["kind"] for problem in problems})
        for problem in problems if shows else ():
            print(f"answer {number}: {problem['kind']}: {problem['text']} | {problem['detail'][:200]}")
    print(f"{root.name}: of {len(answers)} answers,", ", ".join(f"{alarms[kind]} {kind}" for kind in KINDS))

    chance, words, functions = random.Random(0), words_in(root), functions_in(root)
    trials = [
        *invented_names(answers, words, chance),
        *claims_about(functions, root, chance),
        *true_denials(functions, words, chance),
        *shifted_places(answers, root, chance),
    ]
    flagged = defaultdict(list)
    for trial in trials:
        found = [p for p in problems_of(trial.text) if p["kind"] == trial.kind and trial.about in p["text"]]
        flagged[trial.row, trial.is_faulty].append(bool(found))
        if shows and bool(found) != trial.is_faulty:
            at = trial.text.find(trial.about)
            print(f"{trial.row}: {trial.text[max(0, at - 100) : at + 100]!r} {found}")
    for (row, is_faulty), outcomes in sorted(flagged.items()):
        print(f"  {row}: {'caught' if is_faulty else 'false alarms'} {sum(outcomes)} of {len(outcomes)}")


def main() -> None:
    folder, *names = [word for word in sys.argv[1:] if word != "--show"] or sys.exit(__doc__)
    for name in names or PROJECTS:
        with tempfile.TemporaryDirectory() as home:
            settings = {"WIDEREAD_HOME": home, "WIDEREAD_OFFLINE": "1", "WIDEREAD_MODELS": "none"}
            runner = Runner(Roots.of([Path(folder, name)]), settings, Toolbox(TOOLS))
            measure(
                Path(folder, name),
                lambda text, runner=runner: runner.call("verify", {"text": text}, Caller("benchmark"))[
                    "problems"
                ],
                shows="--show" in sys.argv,
            )


if __name__ == "__main__":
    main()
