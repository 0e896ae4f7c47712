"""Telling a project's source from its tests, and tracing which tests lead to which file."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property, partial

from wideread.code.metrics.files import METRICS, FileMetrics
from wideread.features.coverage.testing.frameworks import Frameworks, distance, grouped, subject_of
from wideread.index.hints import Role, hinted_role
from wideread.index.imports.extractor import IMPORTS
from wideread.index.index import Index
from wideread.languages import customs_of, loads_with_its_folder
from wideread.languages.project import folder_of
from wideread.languages.testing import Customs

_NOT_FOR_TESTING = re.compile(
    r"(?:^|/)(?:setup\.py|noxfile\.py|manage\.py|build\.rs|Gemfile|Rakefile|[Gg](?:ulp|runt)file\.\w+|\.[^/]*)$"
    r"|\.(?:conf(?:ig)?\.[cm]?[jt]s|d\.[cm]?ts|pyi|gemspec|gradle\.kts|sh|bash|ps1|sql|tf|proto|ipynb)$"
)
_FRONT = re.compile(r"(?:^|/)(?:__init__\.py|index\.\w+|(?:mod|lib)\.rs)$")
_ONLY_IN_FUNCTIONS = (".ts", ".go", ".rs", ".java", ".cs", ".h")
_TEST_DATA = re.compile(r"(?:^|/)(?:testdata|fixtures|__fixtures__|__mocks__|__snapshots__)/")


class Suite:
    """A project's source files and test files, and the imports that join them."""

    def __init__(self, index: Index) -> None:
        self.index = index
        roles = {path: index.roles[path] for path in index.snapshot.files}
        self.sources = [path for path, role in roles.items() if role is Role.SOURCE and _is_for_testing(path)]
        self.tests = [
            path
            for path, role in roles.items()
            if role is Role.TEST and _is_code(path) and not _TEST_DATA.search(path)
        ]
        measured = index.extract([METRICS, IMPORTS], self.sources)[METRICS]
        self.metrics = {path: FileMetrics.from_json(data) for path, data in measured.items()}
        self.with_inline_tests = [
            path
            for path, file in self.metrics.items()
            if any(function.is_test for function in file.functions)
        ]

    @cached_property
    def frameworks(self) -> Frameworks:
        return Frameworks(self.index, self.tests)

    @cached_property
    def links(self) -> dict[str, set[str]]:
        """The files that each file imports when it runs. Go imports whole packages."""
        links: dict[str, set[str]] = {}
        for edge in self.index.imports.edges:
            if not edge.type_only:
                links.setdefault(edge.path, set()).update(self._package_of(edge.target))
        return links

    @cached_property
    def importers(self) -> dict[str, list[str]]:
        """Map each source file to the source files that import it."""
        return grouped(
            (target, path) for path in self.sources for target in self.links.get(path, ()) if target != path
        )

    @cached_property
    def testers(self) -> dict[str, list[str]]:
        """The tests that import each file: by name, or from a package that passes it on."""
        found = {path: [path] for path in self.with_inline_tests}
        for test in self.tests:
            used = self.links.get(test, set()) | set(self._package_of(test)) | self._named_in(test)
            for path in self.reached_from(used, through=_FRONT.search):
                found.setdefault(path, []).append(test)
        return found

    @cached_property
    def loaded_by_tests(self) -> set[str]:
        return self.reached_from(self.testers)

    def reached_from(self, starts: Iterable[str], through: Callable[[str], object] = bool) -> set[str]:
        found = set(starts)
        pending = list(filter(through, found))
        while pending:
            new = self.links.get(pending.pop(), set()) - found
            found |= new
            pending += filter(through, new)
        return found

    def has_behaviour(self, path: str) -> bool:
        """Return False for a file of types alone, or one that only passes on what others define."""
        file = self.metrics.get(path)
        if file is None or file.functions:
            return True
        return file.lines.code > 0 and not _FRONT.search(path) and not path.endswith(_ONLY_IN_FUNCTIONS)

    def resolves(self, path: str) -> bool:
        """Return True if imports tell which tests use the file. A C test includes a header, not the code."""
        return path in self.index.imports.imports and customs_of(path).tests_import_code

    def test_file_for(self, path: str) -> str:
        """Return the test file named after this file, or the only one that imports it, or a new one."""
        testers = self.testers.get(path, [])
        namesakes = self._tests_by_subject.get((customs_of(path), subject_of(path)), [])
        is_its_only_use = len(self._sources_by_subject.get(subject_of(path), ())) == 1
        fitting = [test for test in namesakes if test in testers or is_its_only_use]
        if not fitting and len(testers) == 1 and path in self.links.get(testers[0], ()):
            fitting = [test for test in testers if not test.endswith(("conftest.py", ".go"))]
        return min(fitting, key=partial(distance, path), default=None) or self.frameworks.new_test_file(path)

    def _named_in(self, test: str) -> set[str]:
        """Where imports are not resolved, a test uses the files whose class it names."""
        if self.resolves(test):
            return set()
        words = set(re.findall(r"\b[A-Z]\w+", self.index.snapshot.load(test).text))
        subjects = {subject_of(test), *map(str.lower, words)}
        found = (path for subject in subjects for path in self._sources_by_subject.get(subject, ()))
        return {path for path in found if customs_of(path) is customs_of(test)}

    def _package_of(self, path: str) -> list[str]:
        return self._packages.get(folder_of(path), [path]) if loads_with_its_folder(path) else [path]

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        return grouped((folder_of(path), path) for path in self.sources if loads_with_its_folder(path))

    @cached_property
    def _sources_by_subject(self) -> dict[str, list[str]]:
        return grouped((subject_of(path), path) for path in self.sources)

    @cached_property
    def _tests_by_subject(self) -> dict[tuple[Customs, str], list[str]]:
        found: dict[tuple[Customs, str], list[str]] = {}
        for path in self.tests:
            if re.search("test|spec", path.rpartition("/")[2], re.I) or path.endswith(("js", "ts", "sx")):
                found.setdefault((customs_of(path), subject_of(path)), []).append(path)
        return found


def _is_for_testing(path: str) -> bool:
    return not _NOT_FOR_TESTING.search(path)


def _is_code(path: str) -> bool:
    """Return True if the file would be source, were it not among the tests."""
    name = "file." + path.rpartition(".")[2]
    return hinted_role(name) is Role.SOURCE and _is_for_testing(name)
