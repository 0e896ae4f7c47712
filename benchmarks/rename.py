"""Rename symbols of real projects with no model, and have compilers judge: python -m benchmarks.rename CLONES

CLONES holds a git clone of each project under its name, with got's packages installed. Each clone is reset to the
commit below, so it must hold no work of yours. pyright, tsc, go and javac must be on the PATH.
"""

import argparse
import os
import random
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.history import git
from tests.indexing import index_of
from tests.project import Project
from wideread.domain.errors import WidereadError
from wideread.index.hints import Role, hinted_role
from wideread.index.names.definitions import Definition

Errors = Counter[tuple[str, int]]
"""How many errors each line has. A rename moves no line, but it does change the wording of an old error."""
_SUFFIX, _BRANCH = "Anew", "renames"
_ERROR = re.compile(r"^\s*(?:vet: )?(?P<path>[^\s:(]+\.\w+)[:(](?P<line>\d+)(?P<rest>.*)", re.M)


class Subject(NamedTuple):
    """A repository on GitHub at one commit, and the command that judges it."""

    repository: str
    commit: str
    ending: str
    judge: str
    error_mark: str = "error"


SUBJECTS = (
    Subject("encode/httpx", "ae1b9f66238f", ".py", "pyright httpx tests"),
    Subject("sindresorhus/got", "d00d845a0b43", ".ts", "tsc --noEmit --pretty false"),
    Subject(
        "go-chi/chi",
        "735ae2b87f8c",
        ".go",
        # Two of the examples are modules of their own, which use a published release.
        "go vet ./... $(ls -d ./_examples/*/ | grep -v -e rest -e versions)",
        error_mark="",
    ),
    Subject(
        "square/javapoet",
        "b9017a9503b7",
        ".java",
        # The tests' libraries are absent, so javac is told to go on after an error.
        "javac -proc:none -Xmaxerrs 100000 -XDshould-stop.ifError=FLOW -d $OUT $(find src -name '*.java')",
    ),
)


class Drawn(NamedTuple):
    """A symbol to rename."""

    kind: str
    path: str
    line: int
    name: str


def drawn_from(root: Path, ending: str, seed: int, count: int) -> list[Drawn]:
    """Draw from the source, and not the tests, taking each kind in turn."""
    by_kind = defaultdict(list)
    with index_of(root) as index:
        paths = [
            path
            for path in index.snapshot.files
            if path.endswith(ending) and hinted_role(path) is Role.SOURCE
        ]
        for file in filter(None, map(index.names.resolved_file, paths)):
            for found in _named_in(file):
                shown = index.names.defined(found)
                kind = _kind_of(found, shown.kind)
                by_kind[kind].append(Drawn(kind, found.path, found.scope.line, found.name))
    chance = random.Random(seed)
    shuffled = [chance.sample(sorted(set(drawn)), len(set(drawn))) for _, drawn in sorted(by_kind.items())]
    return [drawn for drawn in chain(*zip_longest(*shuffled)) if drawn][:count]


def _named_in(file: Definition) -> Iterator[Definition]:
    """Constructors and Python's special names are left out, as the language chooses those."""
    for scope in file.in_file:
        for found in [scope, *chain(*map(scope.variables, scope.scope.names))]:
            is_special = found.kind == "constructor" or re.fullmatch(r"__\w+__|_|self|cls|this", found.name)
            if found.name.lstrip("#").isidentifier() and found.scope.at >= 0 and not is_special:
                yield found


def _kind_of(found: Definition, shown: str) -> str:
    if found.names_a_type:
        return "type"
    if found.is_callable:
        return "function" if shown == "function" else "method"
    if found.is_local:
        return "local or parameter"
    return "variable" if found.parent and found.parent.kind == "file" else "field"


def errors_in(root: Path, subject: Subject) -> Errors:
    with tempfile.TemporaryDirectory() as out:
        done = subprocess.run(
            subject.judge,
            shell=True,
            cwd=root,
            capture_output=True,
            text=True,
            env=os.environ | {"OUT": out},
            check=False,
        )
    lines = [
        found for found in _ERROR.finditer(done.stdout + done.stderr) if subject.error_mark in found["rest"]
    ]
    if done.returncode and not lines:
        raise SystemExit(f"{subject.judge} could not judge:\n{done.stdout}{done.stderr}")
    return Counter((found["path"].replace(_SUFFIX, ""), int(found["line"])) for found in lines)


def propose(project: Project, drawn: Drawn) -> dict[str, Any]:
    """A file may have been renamed with its class by now."""
    path = Path(drawn.path)
    path = path if (project.root / path).exists() else path.with_stem(path.stem + _SUFFIX)
    symbol, new_name = f"{path.as_posix()}:{drawn.line}:{drawn.name}", drawn.name + _SUFFIX
    try:
        return project.call("rename_symbol", symbol=symbol, newName=new_name, model="none")
    except WidereadError as error:
        return {"complete": False, "refusal": error.message}


def rename_all(root: Path, subject: Subject, seed: int, count: int) -> None:
    """Each complete rename is applied on top of the last and committed, so that one run can judge them all."""
    git(root, "checkout", "--quiet", "--force", "-B", _BRANCH, subject.commit)
    project = Project(root)
    tried: Counter[str] = Counter()
    done: Counter[str] = Counter()
    for drawn in drawn_from(root, subject.ending, seed, count):
        proposal, title = propose(project, drawn), f"{drawn.kind} {drawn.path}:{drawn.line}:{drawn.name}"
        tried[drawn.kind] += 1
        if proposal["complete"]:
            project.call("apply_edits", id=proposal["id"])
            project.git("add", "--all")
            project.git("commit", "--quiet", "--no-verify", "--message", title)
            done[drawn.kind] += 1
        else:
            print(f"  {title}: {_why(proposal)}")
    kinds = ", ".join(f"{kind} {done[kind]}/{tried[kind]}" for kind in sorted(tried))
    print(f"{subject.repository}: {done.total()} of {tried.total()} are complete ({kinds})")


def judge_all(root: Path, subject: Subject) -> None:
    commits = [subject.commit, *git(root, "rev-list", "--reverse", f"{subject.commit}..{_BRANCH}").split()]

    @cache
    def errors_after(number: int) -> Errors:
        git(root, "checkout", "--quiet", "--force", "--detach", commits[number])
        return errors_in(root, subject)

    def culprits(first: int, last: int) -> list[int]:
        if not errors_after(last) - errors_after(first):
            return []
        middle = (first + last) // 2
        return [last] if middle == first else culprits(first, middle) + culprits(middle, last)

    guilty = culprits(0, len(commits) - 1)
    old = errors_after(0)
    print(f"{subject.repository}: {len(guilty)} of {len(commits) - 1} add an error to its {old.total()}")
    for number in guilty:
        title = git(root, "log", "-1", "--format=%s", commits[number]).strip()
        print(f"  {title}: {list(errors_after(number) - errors_after(number - 1))[:5]}")

    # The judge must be able to fail, so it is also shown the renames with their most changed file taken back.
    changed = git(root, "diff", "--numstat", "--diff-filter=M", commits[0], commits[-1]).splitlines()
    path = max(changed, key=lambda row: int(row.split()[0])).split("\t")[-1]
    git(root, "checkout", "--quiet", "--force", "--detach", commits[-1])
    git(root, "checkout", "--quiet", commits[0], "--", path)
    print(f"  With {path} taken back, there are {(errors_in(root, subject) - old).total()} new errors")


def _why(proposal: dict[str, Any]) -> str:
    if "refusal" in proposal:
        return f"refused: {proposal['refusal']}"
    first, *rest = [*proposal["rejected"], *proposal["problems"]]
    return f"{first['path']}:{first.get('line')} {first['detail']}" + f" (and {len(rest)} more)" * bool(rest)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--only", help="The name of one project.")
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--step", choices=["rename", "judge"], help="Take only this step.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"WIDEREAD_HOME": home, "WIDEREAD_OFFLINE": "1", "WIDEREAD_MODELS": "none"}
        for subject in SUBJECTS:
            name = subject.repository.partition("/")[2]
            root = (options.clones / name).resolve()
            if options.only in (None, name) and options.step != "judge":
                rename_all(root, subject, options.seed, options.count)
            if options.only in (None, name) and options.step != "rename":
                judge_all(root, subject)


if __name__ == "__main__":
    main()
