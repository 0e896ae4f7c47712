"""Test the check for unknown names on projects that build: python -m benchmarks.unknown_names CLONES

A real file that is presented as new should have no certain problem. A name that is misspelled in it, or whose
import is taken away, should have one. CLONES holds a git clone of each project, at the commit named here.
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.history import git
from tests.indexing import index_of
from wideread.checks.wholeness.change import ProjectChange
from wideread.checks.wholeness.unknown.check import unknown_names
from wideread.domain.results import Problem
from wideread.index.index import Index
from wideread.index.names.judge import meaning_of
from wideread.languages.mentions import Mention

PROJECTS = {
    "pallets/flask": ("2ac89889f4cc", (".py",)),
    "expressjs/express": ("a3714473feb3", (".js",)),
    "sindresorhus/got": ("d00d845a0b43", (".ts",)),
    "mutoe/vue3-realworld-example-app": ("6dbfbe9d03df", (".vue",)),
    "go-chi/chi": ("735ae2b87f8c", (".go",)),
    "square/javapoet": ("b9017a9503b7", (".java",)),
    "sharkdp/hyperfine": ("327d5f4d9107", (".rs",)),
    "serilog/serilog": ("60935b4d7aba", (".cs",)),
    "ajalt/clikt": ("fa2e48c54995", (".kt",)),
}


class Plant(NamedTuple):
    """A file with one fault put into it."""

    kind: str
    name: str
    """The name that a problem should have."""
    line: int
    text: str


def misspellings(index: Index, path: str, chance: random.Random) -> Iterator[Plant]:
    """Yield one for a bare name and one for a member, from those that the index resolves to the project's own."""
    file, source = index.names.resolved_file(path), index.snapshot.load(path)
    words = index.search.on_lines(path, range(1, len(source.lines) + 1))
    chance.shuffle(words)
    data, wanted = source.text.encode(), {"name", "member"}
    for word, place in words:
        mention = Mention(*(place.mentions or ())[0])
        kind = "member" if data[: place.at].endswith((b".", b"::")) else "name"
        is_a_use = mention.kind in ("call", "read", "type", "extends") and not mention.in_comment
        if file and kind in wanted and is_a_use and len(word) > 3 and place.at not in file.declared(word):
            value = meaning_of(index.names.resolver, file.scope_at(place.at), word, mention, place.at)
            if value and value.means and word not in ("self", "this", "Self"):
                wanted.remove(kind)
                wrong = word[:2] + word[1:]
                text = data[: place.at] + wrong.encode() + data[place.at + len(word.encode()) :]
                yield Plant(kind, wrong, place.line, text.decode())


def removed_import(index: Index, path: str, chance: random.Random) -> Iterator[Plant]:
    """Yield the file without one import that fills a line and binds one name, which its code uses."""
    lines, imports = index.snapshot.load(path).lines, index.imports.imports.get(path, [])
    for statement in chance.sample(imports, len(imports)):
        name = statement.names[0].local.partition(".")[0] if statement.names else ""
        written = lines[statement.line - 1].strip()
        is_whole = re.fullmatch(
            r'(?:import|from|use|const|var)\b[^,(]*(?:\(.*\))?;?(?<![{])|(?:\w+ )?"[^"]+"', written
        )
        is_single = sum(name in dict(map(reversed, other.names)) for other in imports) == 1
        if not (name.isidentifier() and is_whole and is_single and statement.form == "import"):
            continue
        places = index.search.find(name, [path]).get(path, ())
        chains = (
            chain for place in places if place.line != statement.line for _, chain, *_ in place.mentions or ()
        )
        if name in written and any(chain.partition(".")[0] == name for chain in chains):
            kept = [*lines[: statement.line - 1], *lines[statement.line :]]
            yield Plant("import", name, statement.line, "\n".join(kept))
            return


def as_new(index: Index, path: str) -> list[Problem]:
    return list(unknown_names(ProjectChange(index.as_if({path: ""}), index, {})))


def measure(index: Index, paths: list[str], *, show: bool) -> str:
    tally = Counter[str]()
    for path in paths:
        problems = as_new(index, path)
        tally.update({problem.certainty or "" for problem in problems})
        for problem in problems[:3] if show else ():
            print(f"  alarm, {problem.certainty}: {path}:{problem.line} {problem.detail}")
        chance = random.Random(path)
        for plant in [*misspellings(index, path, chance), *removed_import(index, path, chance)]:
            change = ProjectChange.of(index, {path: plant.text}, {})
            found = [problem for problem in unknown_names(change) if problem.text == plant.name]
            is_certain = any(problem.certainty == "certain" for problem in found)
            tally.update(
                [plant.kind, *[f"{plant.kind} listed"] * bool(found), *[f"{plant.kind} certain"] * is_certain]
            )
            if show and not is_certain:
                print(
                    f"  missed {plant.kind} {plant.name}: {path}:{plant.line} {found[0].detail if found else ''}"
                )
    caught = ", ".join(
        f"{kind} {tally[f'{kind} certain']} certain and {tally[f'{kind} listed']} listed of {tally[kind]}"
        for kind in ("name", "member", "import")
    )
    alarms = f"{tally['certain']} have a certain problem, {tally['possible']} a possible one"
    return f"of {len(paths)} files, {alarms}; {caught}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--project", nargs="+", default=[""], help="parts of the names of those to run")
    parser.add_argument("--files", type=int, default=20, help="the most for each project")
    parser.add_argument("--seed", type=int, default=0, help="for the choice of files")
    parser.add_argument("--show", action="store_true", help="print each alarm and each miss")
    options = parser.parse_args()
    for repository, (commit, endings) in PROJECTS.items():
        clone = (options.clones / repository.partition("/")[2]).resolve()
        if not any(part in repository for part in options.project):
            continue
        if not git(clone, "rev-parse", "HEAD").startswith(commit):
            parser.error(f"{clone} is not at {commit}.")
        with index_of(clone) as index:
            paths = [path for path in index.snapshot.files if path.endswith(endings)]
            chosen = random.Random(options.seed).sample(paths, min(options.files, len(paths)))
            print(f"{repository}: {measure(index, chosen, show=options.show)}", flush=True)


if __name__ == "__main__":
    main()
