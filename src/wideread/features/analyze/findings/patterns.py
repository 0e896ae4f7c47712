"""How the parts hang together: cycles, hubs, classes that do too much, and the names that classes share."""

import re
from collections import Counter
from collections.abc import Iterator

from wideread.code.metrics.files import Function
from wideread.domain.text import some_of
from wideread.features.analyze.codebase import Codebase
from wideread.features.analyze.findings.cycles import find_cycles
from wideread.features.analyze.findings.kinds import Finding, Kind, at
from wideread.index.hints import PLAINLY_FOR_TESTS, is_of_the_product
from wideread.languages import has_inline_tests

HUB = Kind(
    "hub",
    "patterns",
    "Separate what others need from what needs others.",
    "Untangle the files that everything passes through",
    "high",
)
LARGE_CLASS = Kind(
    "large-class",
    "patterns",
    "Move each group of related methods to its own type.",
    "Divide the largest classes",
    "high",
)
USES_TESTS = Kind(
    "imports-test-code",
    "patterns",
    "Move what is shared out of the tests.",
    "Keep test code out of the product",
)
FAMILY = Kind("class-family", "patterns", "Model a new one on these.")

_HUB_LINKS, _MANY_METHODS, _MUCH_COMPLEXITY, _FAMILY_SIZE, _FAMILIES = 12, 30, 150, 4, 3
_FRONTS = re.compile(r"(?:^|/)(?:__init__\.py|index\.[cm]?[jt]sx?|mod\.rs|lib\.rs)$")
_LAST_WORD = re.compile(r"(?:^|\.)[A-Z]\w*?([A-Z][a-z]{2,})$")


def find(codebase: Codebase) -> Iterator[Finding]:
    classes: dict[tuple[str, str], list[Function]] = {}
    for path, function in codebase.functions:
        if function.parent.rpartition(".")[2].lstrip("_")[:1].isupper():
            classes.setdefault((path, function.parent), []).append(function)
    yield from find_cycles(codebase)
    yield from _hubs(codebase)
    yield from _large_classes(classes)
    yield from _families(classes)
    if codebase.judged_part == "source":
        yield from _uses_of_tests(codebase)


def _uses_of_tests(codebase: Codebase) -> Iterator[Finding]:
    for each in codebase.edges:
        is_product = not has_inline_tests(each.path) and is_of_the_product(each.path)
        if PLAINLY_FOR_TESTS.search(each.target) and each.form == "import" and is_product:
            yield Finding(
                USES_TESTS, "info", at(each.path, each.line), f"Source imports {each.target}, a test file."
            )


def _hubs(codebase: Codebase) -> Iterator[Finding]:
    fan_in, fan_out = codebase.fan_in, codebase.fan_out
    for path in sorted(fan_in, key=lambda path: -fan_in[path] * fan_out[path]):
        if min(fan_in[path], fan_out[path]) >= _HUB_LINKS and not _FRONTS.search(path):
            message = (
                f"{fan_in[path]:,} files import it, and it imports {fan_out[path]:,}: changes spread here."
            )
            yield Finding(HUB, "info", at(path), message)


def _large_classes(classes: dict[tuple[str, str], list[Function]]) -> Iterator[Finding]:
    totals = Counter({key: sum(each.complexity for each in methods) for key, methods in classes.items()})
    for (path, name), total in totals.most_common():
        methods = classes[path, name]
        if total >= _MUCH_COMPLEXITY and len(methods) >= _MANY_METHODS:
            message = f"{name} has {len(methods):,} methods, with a total complexity of {total:,}."
            yield Finding(LARGE_CLASS, "warning", at(path, min(each.line for each in methods)), message, name)


def _families(classes: dict[tuple[str, str], list[Function]]) -> Iterator[Finding]:
    families: dict[str, list[tuple[str, str]]] = {}
    for path, name in sorted(classes):
        if ending := _LAST_WORD.search(name):
            families.setdefault(ending[1], []).append((path, name))
    for word, members in sorted(families.items(), key=lambda each: -len(each[1]))[:_FAMILIES]:
        if len(members) >= _FAMILY_SIZE:
            home = Counter(path for path, _ in members).most_common(1)[0][0]
            members.sort(key=lambda member: member[0] != home)
            names = some_of([name for _, name in members], 3)
            line = min(each.line for each in classes[members[0]])
            yield Finding(FAMILY, "info", at(home, line), f"A convention: classes named *{word} ({names}).")
