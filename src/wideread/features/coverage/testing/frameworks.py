"""Which framework tests a file, how it makes a report, and where a new test would go."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import partial
from posixpath import splitext
from typing import TypeVar

from wideread.index.index import Index
from wideread.languages import customs_of
from wideread.languages.project import Project, folder_of, join, shared_folders, upwards
from wideread.languages.testing import Customs, Framework

_TEST_FOLDER = re.compile(r"(?:.*?/)??(?:_*tests?_*|specs?|[^/]*[_.-][tT]ests)/")
_SAMPLED_TESTS = 30
_AFFIXES = re.compile(r"^test_|[._-](?:tests?|spec)$|(?<=\w)(?:Tests?|Spec)$|(?<=[a-z])IT$")
_Key = TypeVar("_Key")
_Grouped = TypeVar("_Grouped")


def grouped(pairs: Iterable[tuple[_Key, _Grouped]]) -> dict[_Key, list[_Grouped]]:
    """Gather the items under their keys, in order."""
    groups: dict[_Key, list[_Grouped]] = {}
    for key, item in pairs:
        groups.setdefault(key, []).append(item)
    return groups


def subject_of(path: str) -> str:
    """The name that a source file and its test file share."""
    folder, _, name = path.rpartition("/")
    stem = splitext(name)[0]
    if stem in ("__init__", "index", "mod", "tests"):
        stem = folder.rpartition("/")[2]
    return re.sub(r"[\W_]", "", _AFFIXES.sub("", stem)).lower()


def distance(path: str, test: str) -> tuple[int, ...]:
    """Rank a test for a file: first those of its own package, then those in folders of the same names."""
    home = _TEST_FOLDER.match(test)
    package = folder_of(home[0].removesuffix("/") if home else test)
    depth = len(package) if package in upwards(folder_of(path)) else -1
    alike = _folder_words(path) & _folder_words(test)
    return -depth, -len(alike), -shared_folders(path, test), test.count("/")


def _folder_words(path: str) -> set[str]:
    return set(re.split("[/_]", folder_of(path))) - {""}


def _folder_like(test: str, path: str) -> str:
    home = _TEST_FOLDER.match(test)
    if home is None:
        return folder_of(path)
    mirrors_it = _folder_words(test[home.end() :]) & _folder_words(path)
    return folder_of(test) if mirrors_it else home[0]


class Frameworks:
    """Finds the test framework of each file, from the manifests above it and from the tests."""

    def __init__(self, index: Index, tests: Iterable[str]) -> None:
        self._project = Project(index.snapshot, {}, lambda _: {})
        self._names = grouped((folder_of(path), path.rpartition("/")[2]) for path in self._project.own_files)
        self._tests: dict[Customs, list[str]] = {}
        for path in tests:
            if _AFFIXES.search(splitext(path.rpartition("/")[2])[0]) or path.endswith("/tests.py"):
                self._tests.setdefault(customs_of(path), []).append(path)
        self._known: dict[tuple[Customs, str], Framework | None] = {}

    def of(self, path: str) -> Framework | None:
        return self._in(customs_of(path), folder_of(path))

    def of_all(self, paths: Iterable[str]) -> list[Framework]:
        """Return the frameworks of these files, the most used first."""
        return [framework for framework, _ in Counter(map(self.of, paths)).most_common() if framework]

    def new_test_file(self, path: str) -> str:
        """Return a path for a new test file, named and placed like the nearest one that exists."""
        customs, stem = customs_of(path), splitext(path.rpartition("/")[2])[0]
        if fixed := customs.fixed_test(path):
            return fixed
        if stem == "__init__":
            stem = folder_of(path).rpartition("/")[2]
        like = min(self._tests.get(customs, ()), key=partial(distance, path), default=None)
        if like is None or like.endswith("/tests.py"):
            if like and _folder_words(like) & _folder_words(path):
                return like
            return customs.new_test(path, stem.strip("_"), self.of(path) or Framework("", ""))
        like_stem, like_ending = splitext(like.rpartition("/")[2])
        affix = next(_AFFIXES.finditer(like_stem))[0]
        name = affix + stem.strip("_") if affix == "test_" else stem + affix
        return join(_folder_like(like, path), name + like_ending)

    def _in(self, customs: Customs, folder: str) -> Framework | None:
        passed = []
        for above in upwards(folder):
            passed.append((customs, above))
            if (customs, above) in self._known:
                found = self._known[customs, above]
                break
            if found := self._declared(customs, above):
                break
        else:
            found = self._guessed(customs)
        self._known.update(dict.fromkeys(passed, found))
        return found

    def _declared(self, customs: Customs, folder: str) -> Framework | None:
        for sign in customs.signs:
            for name in self._names.get(folder, ()):
                if re.fullmatch(sign.files, name) and re.search(
                    sign.text, self._project.text(join(folder, name))
                ):
                    used = self._used_by_tests(customs) if customs.tests_name_it else None
                    return Framework(used or sign.name, sign.command, folder)
        return None

    def _guessed(self, customs: Customs) -> Framework | None:
        name = self._used_by_tests(customs) or customs.unmarked
        if not customs.usual or not name:
            return customs.usual
        commands = (sign.command for sign in customs.signs if sign.name == name)
        return Framework(
            name, customs.command_for(name, self._project) or next(commands, customs.usual.command)
        )

    def _used_by_tests(self, customs: Customs) -> str | None:
        tests = self._tests.get(customs, [])
        texts = [self._project.text(path) for path in tests[:: len(tests) // _SAMPLED_TESTS + 1]]
        votes = Counter(
            name for name, sign in customs.in_tests.items() for text in texts if re.search(sign, text)
        )
        return next((name for name, _ in votes.most_common(1)), None)
