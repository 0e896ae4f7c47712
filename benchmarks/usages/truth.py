"""The projects, and what their compilers say of a sample of their symbols.

An oracle is a program that takes a root and the files under it, and talks in lines of JSON. It first prints
the `files` that it covers, and its `definitions` as [path, line, name, kind]. Then, for each index of a
definition that it reads, it prints the lists of [path, line] that `Symbol` describes. A definition of the kind
`local` can share a name with another, but is not sampled.
"""

import json
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice, zip_longest
from pathlib import Path
from tempfile import gettempdir
from typing import NamedTuple

from pydantic import BaseModel

Line = tuple[str, int]

SEED = 1
QUOTAS = {("method", True): 10, ("method", False): 20, ("other", True): 10, ("other", False): 20}
"""How many symbols to sample, by their kind and by whether another definition has the same name."""

ORACLES = {
    "Python": ([sys.executable, "pyright.py"], "*.py *.pyi"),
    "TypeScript": (["node", "service.cjs"], "*.ts *.tsx *.mts *package.json"),
    "Go": (["go", "run", "main.go"], "*.go"),
    "Java": (["java", "Javac.java"], "*.java"),
    "Rust": ([sys.executable, "rustc.py"], "*.rs"),
    "C#": (
        ["dotnet", "run", "--project", "roslyn", "--artifacts-path", gettempdir() + "/roslyn-oracle", "--"],
        "*.cs *.csproj",
    ),
}


class Clone(NamedTuple):
    """A public repository at a commit. Nothing may be tuned on one that is held out."""

    language: str
    repository: str
    commit: str
    held_out: bool = False


CLONES = {
    clone.repository.split("/")[1]: clone
    for clone in (
        Clone("Python", "Textualize/rich", "42899d8a0a96"),
        Clone("Python", "paramiko/paramiko", "8697158113a3"),
        Clone("Python", "scrapy/scrapy", "11079cb1c85b", held_out=True),
        Clone("TypeScript", "honojs/hono", "28a9c128912d"),
        Clone("TypeScript", "mobxjs/mobx", "01211a698b64"),
        Clone("TypeScript", "TanStack/form", "57a855b42b9b", held_out=True),
        Clone("Go", "gin-gonic/gin", "dcaa4296d111"),
        Clone("Go", "etcd-io/bbolt", "4e65d8fd8c1f"),
        Clone("Go", "yuin/goldmark", "6ed00da2d6d5", held_out=True),
        Clone("Java", "google/gson", "9835b6f90192"),
        Clone("Java", "apache/commons-pool", "3c9d931482a6"),
        Clone("Java", "jhy/jsoup", "46b620860af9", held_out=True),
        Clone("Rust", "harfbuzz/ttf-parser", "8417ce35b407"),
        Clone("Rust", "dtolnay/semver", "8591f2344b52"),
        Clone("Rust", "rust-lang/regex", "2b527599eb9e", held_out=True),
        Clone("C#", "serilog/serilog", "60935b4d7aba"),
        Clone("C#", "FluentValidation/FluentValidation", "ea299fe59719", held_out=True),
    )
}


class Symbol(BaseModel):
    """A definition and the lines that bear on it. Its own line is in none of the sets."""

    symbol: str
    """`path:line:name`"""
    kind: str
    shared: bool
    references: set[Line]
    """Every line that the compiler reports."""
    quoted: set[Line]
    """Those of the references that are only in a comment or a string."""
    declarations: set[Line]
    """Its other signatures, a type's constructors, and the declarations of a method's family."""
    family: set[Line]
    """References to the methods that it overrides or implements, or that override or implement it.

    TypeScript reports a method's whole family among its references, so this is empty for it.
    """

    @property
    def line(self) -> Line:
        path, number, _ = self.symbol.rsplit(":", 2)
        return path, int(number)

    @property
    def name(self) -> str:
        return self.symbol.rpartition(":")[2]


class Truth(BaseModel):
    """The files that a compiler covered, and the sample."""

    files: list[str]
    symbols: list[Symbol]


def truth_of(root: Path) -> Truth:
    """The compiler runs only if its answers are not yet kept beside the clone."""
    clone, kept = CLONES[root.name], root.with_name(f"{root.name}.truth.json")
    at_commit = root.is_dir() and _git(root, "rev-parse", "HEAD").startswith(clone.commit)
    if not at_commit or _git(root, "status", "--porcelain"):
        sys.exit(f"{root} must be a clean checkout of {clone.repository} at {clone.commit}.")
    if not kept.exists():
        kept.write_text(_ask_oracle(root, clone.language).model_dump_json(), encoding="utf-8")
    return Truth.model_validate_json(kept.read_bytes())


def _git(root: Path, *arguments: str) -> str:
    return subprocess.check_output(["git", "-C", root, *arguments], encoding="utf-8")


def _ask_oracle(root: Path, language: str) -> Truth:
    command, patterns = ORACLES[language]
    files = _git(root, "ls-files", "-z", *patterns.split()).split("\0")[:-1]
    folder, pipe = Path(__file__).with_name("oracles"), subprocess.PIPE
    with subprocess.Popen([*command, root, *files], cwd=folder, stdin=pipe, stdout=pipe, text=True) as oracle:
        project = json.loads(oracle.stdout.readline())
        definitions, covered = project["definitions"], set(project["files"])
        namesakes = Counter(name for _, _, name, _ in definitions)

        def look_up(number: int) -> Symbol:
            path, line, name, kind = definitions[number]
            print(number, file=oracle.stdin, flush=True)
            answer = json.loads(oracle.stdout.readline())
            code, quoted, declarations, family = (
                {(file, row) for file, row in answer.get(key, ()) if file in covered} - {(path, line)}
                for key in ("references", "quoted", "declarations", "family")
            )
            return Symbol(
                symbol=f"{path}:{line}:{name}",
                kind=kind,
                shared=namesakes[name] > 1,
                references=code | quoted,
                quoted=quoted - code,
                declarations=declarations,
                family=family,
            )

        order = sorted(range(len(definitions)), key=definitions.__getitem__)
        random.Random(SEED).shuffle(order)
        pools: dict[tuple[str, bool], list[int]] = {}
        for number in order:
            _, _, name, kind = definitions[number]
            pools.setdefault((kind, namesakes[name] > 1), []).append(number)
        return Truth(files=sorted(covered), symbols=list(_sample(pools, look_up)))


def _sample(pools: dict[tuple[str, bool], list[int]], look_up: Callable[[int], Symbol]) -> Iterator[Symbol]:
    """The kinds other than methods take turns, so that the commonest does not crowd out the rest."""
    for (group, shared), quota in QUOTAS.items():
        kinds = ["method"] if group == "method" else ["function", "type", "constant", "field"]
        looked_up = (map(look_up, pools.get((kind, shared), ())) for kind in kinds)
        referenced = (filter(lambda symbol: symbol.references, symbols) for symbols in looked_up)
        yield from islice((symbol for turn in zip_longest(*referenced) for symbol in turn if symbol), quota)
