"""Replay real history through the checks on a proposal: python -m benchmarks.wholeness CLONES

A whole commit should have no certain problem. One with a dependent file held back should have one in that file.
CLONES holds a git clone of each project, under the project's name. The choice of cases is kept there too.
"""

import argparse
import json
import os
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path
from subprocess import CalledProcessError
from typing import NamedTuple, TypeVar

from benchmarks.history import Commit, HeldBack, commits_of, git, held_back_in
from tests.indexing import index_of
from wideread.checks.wholeness.breaks import broken_by
from wideread.checks.wholeness.change import ProjectChange
from wideread.domain.results import Problem

Case = TypeVar("Case")


class Project(NamedTuple):
    """A repository on GitHub, and the commit from which its history is read."""

    repository: str
    language: str
    head: str

    @property
    def name(self) -> str:
        return self.repository.partition("/")[2]


TUNED = (
    Project("encode/httpx", "Python", "ae1b9f66238f"),
    Project("sindresorhus/got", "TypeScript", "d00d845a0b43"),
    Project("go-chi/chi", "Go", "735ae2b87f8c"),
    Project("stleary/JSON-java", "Java", "1795e8cf2622"),
    Project("BurntSushi/walkdir", "Rust", "6fd031c82ba5"),
)
HELD_OUT = (
    Project("pallets/click", "Python", "2c8cd3ac958a"),
    Project("sindresorhus/ky", "TypeScript", "3419113b48e0"),
    Project("pmndrs/zustand", "TypeScript", "f094eebe9bd3"),
    Project("spf13/cobra", "Go", "adbc8813901b"),
)


def held_back_cases(clones: Path, project: Project) -> list[HeldBack]:
    clone, kept = clones / project.name, clones / f"{project.name}-{project.head}-held-back.json"
    if not kept.exists():
        commits = (
            Commit(clone, sha, project.language) for sha in commits_of(clone, project.head, project.language)
        )
        kept.write_text(json.dumps(list(filter(None, map(held_back_in, commits)))), encoding="utf-8")
    return [HeldBack(*row) for row in json.loads(kept.read_text(encoding="utf-8"))]


def replay(commit: Commit, checkout: Path, held_back: str | None = None) -> list[Problem]:
    git(checkout, "checkout", "--quiet", "--force", "--detach", f"{commit.sha}^")
    changes = [(old, new) for old, new in commit.changes if not held_back or old != held_back]
    texts: dict[str, str | None] = {old: None for old, _ in changes if old}
    for path in filter(None, (new for _, new in changes)):
        texts.pop(path, None)
        # A clone may lack its largest files, and a proposal cannot write a binary one.
        with suppress(CalledProcessError):
            texts |= {} if "\0" in (text := commit.after(path)) else {path: text}
    moves = {old: new for old, new in changes if old and new and old != new and new in texts}
    with index_of(checkout, os.environ | {"WIDEREAD_HOME": str(checkout.with_name("home"))}) as index:
        return broken_by(ProjectChange.of(index, texts, moves))


def spread(cases: list[Case], count: int) -> list[Case]:
    """Return at most `count` cases, from all ages of a history."""
    count = min(count, len(cases))
    return [cases[number * len(cases) // count] for number in range(count)]


def show(title: str, problems: list[Problem]) -> None:
    print(f"  {title}", flush=True)
    for problem in problems[:6]:
        print(f"    {problem.certainty} {problem.kind} {problem.path}:{problem.line} {problem.detail}")


def measure_whole(project: Project, checkout: Path, options: argparse.Namespace) -> str:
    clone, tally = options.clones / project.name, Counter[str]()
    ids = [sha for sha in commits_of(clone, project.head, project.language) if sha.startswith(options.commit)]
    for sha in spread(ids, options.commits):
        problems = replay(Commit(clone, sha, project.language), checkout)
        tally.update({"all", *(problem.certainty for problem in problems)})
        if options.show and problems:
            show(f"whole {sha[:10]}", problems)
    total, certain, possible = (tally[key] for key in ("all", "certain", "possible"))
    return f"of {total} whole commits, {certain} have a certain problem, {possible} a possible one"


def measure_held_back(project: Project, checkout: Path, options: argparse.Namespace) -> str:
    cases = [
        case
        for case in held_back_cases(options.clones, project)
        if case.commit.startswith(options.commit) and case.reason in options.reason
    ]
    tried, certain, caught = Counter[str](), Counter[str](), Counter[str]()
    for case in spread(cases, options.commits):
        commit = Commit(options.clones / project.name, case.commit, project.language)
        problems = [problem for problem in replay(commit, checkout, case.path) if problem.path == case.path]
        is_certain = any(problem.certainty == "certain" for problem in problems)
        tried[case.reason] += 1
        certain[case.reason] += is_certain
        caught[case.reason] += bool(problems)
        if options.show and (any(options.commit) or not is_certain):
            outcome = "caught" if is_certain else "missed"
            show(f"{outcome} {case.commit[:10]} {case.reason} {case.name} in {case.path}", problems)
    reasons = ", ".join(f"{reason} {certain[reason]}/{count}" for reason, count in sorted(tried.items()))
    return (
        f"of {tried.total()} files held back, {certain.total()} have a certain problem ({reasons}), "
        f"{caught.total()} any"
    )


def main() -> None:
    measures = {"whole": measure_whole, "held-back": measure_held_back}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--project", choices=[project.name for project in TUNED + HELD_OUT])
    parser.add_argument("--held-out", action="store_true", help="use the projects that nothing was tuned on")
    parser.add_argument("--only", choices=measures, help="take one of the two measures")
    parser.add_argument(
        "--reason", nargs="+", default=("file", "name", "signature"), help="of a file held back"
    )
    parser.add_argument("--commits", type=int, default=50, help="the most for each project and measure")
    parser.add_argument("--commit", nargs="+", default=[""], help="replay only these")
    parser.add_argument("--show", action="store_true", help="print each alarm and each miss")
    options = parser.parse_args()
    options.commit = tuple(options.commit)
    for project in HELD_OUT if options.held_out else TUNED:
        if options.project not in (None, project.name):
            continue
        with tempfile.TemporaryDirectory() as scratch:
            # With no go.mod, only the folder's name tells which imports are the project's own.
            checkout = Path(scratch).resolve() / project.name
            git(options.clones, "clone", "--quiet", "--shared", "--no-checkout", project.name, str(checkout))
            for measure in [measures[options.only]] if options.only else measures.values():
                print(
                    f"{project.name} ({project.language}): {measure(project, checkout, options)}", flush=True
                )


if __name__ == "__main__":
    main()
