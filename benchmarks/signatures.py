"""Plant faults in the signatures of real projects: python -m benchmarks.signatures CLONES

First every line of a project is presented as new, which should give no certain problem. Then one function at a
time gains a required parameter, or has a parameter renamed, which should give one. A function is chosen only if
no other has its name, and a call of that name would break. CLONES holds a git clone of each project.
"""

import argparse
import os
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.history import git
from benchmarks.wholeness import Project, show, spread
from tests.indexing import index_of
from wideread.checks.wholeness.change import ProjectChange
from wideread.checks.wholeness.signatures.check import misfitting_calls
from wideread.checks.wholeness.signatures.side import Side
from wideread.domain.results import Problem
from wideread.index.index import Index
from wideread.index.names.definitions import Definition
from wideread.languages import language_name
from wideread.languages.nodes import child_of_type, parts
from wideread.languages.parse import parse

PROJECTS = (
    Project("encode/httpx", "Python", "ae1b9f66238f"),
    Project("sindresorhus/got", "TypeScript", "d00d845a0b43"),
    Project("go-chi/chi", "Go", "735ae2b87f8c"),
    Project("stleary/JSON-java", "Java", "1795e8cf2622"),
    Project("BurntSushi/walkdir", "Rust", "6fd031c82ba5"),
    Project("serilog/serilog", "C#", "60935b4d7aba"),
    Project("ajalt/clikt", "Kotlin", "fa2e48c54995"),
)
PLANTED = {"Python": "planted", "Go": "planted int", "Java": "int planted", "C#": "int planted"}
PLANTED |= {"TypeScript": "planted: number", "Rust": "planted: i32", "Kotlin": "planted: Int"}
LISTS = ("parameters", "formal_parameters", "parameter_list", "function_value_parameters")


class Plant(NamedTuple):
    """A file with a fault in the signature of one function."""

    fault: str
    function: Definition
    text: str


def problems_of(index: Index, texts: dict[str, str]) -> list[Problem]:
    return list(misfitting_calls(ProjectChange.of(index, texts, {})))


def plants_in(index: Index, paths: list[str], language: str) -> Iterator[Plant]:
    side = Side(index)
    side.headers.read(paths)
    named, calls = defaultdict(list), defaultdict(list)
    for path in paths:
        for definition in side.definitions_in(path):
            named[definition.name].append(definition)
        for call in side.headers.in_file(path).calls:
            calls[call.word].append(call.arguments)
    for name, (function, *others) in named.items():
        parameters = side.parameters(function) if function.kind == "function" and name else None
        if others or parameters is None or not calls[name]:
            continue
        text = index.snapshot.load(function.path).text
        source, node = text.encode(), parse(function.path, text).root_node
        node = node.descendant_for_byte_range(function.scope.start, function.scope.end)
        listed = node.child_by_field_name("parameters") or child_of_type(node, *LISTS)
        if listed and all(parameter.is_required for parameter in parameters):
            at = parts(listed)[-1].end_byte if parts(listed) else listed.start_byte + 1
            added = ", " * bool(parts(listed)) + PLANTED[language]
            yield Plant(
                "a required parameter", function, (source[:at] + added.encode() + source[at:]).decode()
            )
        used = {keyword for arguments in calls[name] for keyword in arguments.names}
        if listed and (keywords := [found.name for found in parameters if found.name in used]):
            renamed = re.sub(rf"\b{keywords[0]}\b".encode(), b"planted", listed.text)
            changed = source[: listed.start_byte] + renamed + source[listed.end_byte :]
            yield Plant("a renamed keyword", function, changed.decode())


def measure(checkout: Path, project: Project, count: int) -> None:
    environ = os.environ | {"WIDEREAD_HOME": str(checkout.with_name("home"))}
    with index_of(checkout, environ) as index:
        paths = [path for path in index.snapshot.files if language_name(path) == project.language]
        texts = {path: index.snapshot.load(path).text for path in paths}
        plants = list(plants_in(index, paths, project.language))
        for fault in dict.fromkeys(plant.fault for plant in plants):
            outcomes: Counter[str] = Counter()
            for plant in spread([plant for plant in plants if plant.fault == fault], count):
                problems = problems_of(index, {plant.function.path: plant.text})
                outcome = min((problem.certainty for problem in problems), default="missed")
                outcomes[outcome] += 1
                if outcome != "certain":
                    show(f"{outcome}: {plant.function.path} {plant.function.qualified_name}", problems[:1])
            print(f"{project.name} ({project.language}), {fault}: {dict(outcomes)}", flush=True)
    for path in paths:
        (checkout / path).write_text("\n", encoding="utf-8")
    with index_of(checkout, environ) as index:
        problems = problems_of(index, texts)
    show(f"{len(paths)} files as new: {dict(Counter(problem.certainty for problem in problems))}", problems)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--project", action="append", help="Measure only this one.")
    parser.add_argument("--count", type=int, default=25, help="The most plants of each fault in a project.")
    arguments = parser.parse_args()
    for project in PROJECTS:
        if project.name in (arguments.project or [project.name]):
            with tempfile.TemporaryDirectory() as folder:
                checkout = Path(folder).resolve() / project.name
                git(arguments.clones, "clone", "--quiet", "--shared", project.name, str(checkout))
                git(checkout, "checkout", "--quiet", "--detach", project.head)
                measure(checkout, project, arguments.count)


if __name__ == "__main__":
    main()
