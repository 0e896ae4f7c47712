"""Which framework tests a file, how it makes a report, and where a new test would go."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import partial
from posixpath import splitext
from typing import NamedTuple

from wideread.index.imports.project import Project, folder_of, join, shared_folders, upwards
from wideread.index.index import Index
from wideread.index.syntax.languages import language_of


class Framework(NamedTuple):
    name: str
    command: str
    """It writes a report where we look for one."""
    folder: str = ""
    """To run it in."""


class _Sign(NamedTuple):
    files: str
    """The names of the files that may show it."""
    text: str
    name: str
    command: str


_PYTHON_FILES = r"pyproject\.toml|setup\.(?:cfg|py)|tox\.ini|noxfile\.py|Pipfile|.*requirements.*\.txt"
_COVERAGE_PY = 'coverage run --branch --source=. --omit="tests/*" {} && coverage json'
_PYTEST = _COVERAGE_PY.format("-m pytest")
_JSON = r"package\.json"
_GRADLE = r"build\.gradle(?:\.kts)?"
_MAVEN = "mvn org.jacoco:jacoco-maven-plugin:prepare-agent test org.jacoco:jacoco-maven-plugin:report"
_DOTNET = 'dotnet test --collect:"XPlat Code Coverage"'
_C8 = "npx c8 --all --reporter=lcov"
_SIMPLECOV = "# after starting SimpleCov, with simplecov-cobertura's formatter, in the test helper"
# The first that fits, in the nearest folder where any does.
_SIGNS = {
    "python": (
        _Sign(r"pytest\.ini|conftest\.py", "", "pytest", _PYTEST),
        _Sign(_PYTHON_FILES, r"\bpytest\b", "pytest", _PYTEST),
        _Sign(r"manage\.py", "", "Django", _COVERAGE_PY.format("manage.py test")),
    ),
    "javascript": (
        _Sign(_JSON, r'"vitest\b', "Vitest", "npx vitest run --coverage --coverage.reporter=lcov"),
        _Sign(_JSON, r'"react-scripts test', "Jest", "npm test -- --coverage --watchAll=false"),
        _Sign(_JSON, r'"(?:ts-)?jest[" ]', "Jest", "npx jest --coverage"),
        _Sign(_JSON, r'"ng test', "Jasmine", "npx ng test --no-watch --code-coverage"),
        _Sign(_JSON, r'"mocha[" ]', "Mocha", f"{_C8} npm test"),
        _Sign(_JSON, r'"tap[" ]', "tap", "npx tap --coverage-report=lcov"),
        _Sign(_JSON, r'"ava[" ]', "AVA", f"{_C8} npm test"),
        _Sign(_JSON, r'"jasmine[" ]', "Jasmine", f"{_C8} npm test"),
        _Sign(_JSON, r'"bun test', "Bun", "bun test --coverage --coverage-reporter=lcov"),
        _Sign(_JSON, r'\b(?:node|tsx) [^"]*--test\b', "node:test", f"{_C8} npm test"),
        _Sign(_JSON, r'"qunit[" ]', "QUnit", f"{_C8} npm test"),
        _Sign(r"deno\.jsonc?", "", "Deno", "deno test --coverage && deno coverage --lcov --output=lcov.info"),
    ),
    "go": (_Sign(r"go\.mod", "", "go test", "go test -coverprofile=coverage.out ./..."),),
    "rust": (_Sign(r"Cargo\.toml", "", "cargo test", "cargo llvm-cov --lcov --output-path lcov.info"),),
    "java": (
        _Sign(r"pom\.xml", "testng", "TestNG", _MAVEN),
        _Sign(r"pom\.xml", "", "JUnit", _MAVEN),
        _Sign(_GRADLE, "kover", "JUnit", "./gradlew koverXmlReport"),
        _Sign(
            _GRADLE, "", "JUnit", "./gradlew test jacocoTestReport # with the jacoco plugin and XML reports"
        ),
    ),
    "ruby": (
        _Sign(r"Gemfile|.*\.gemspec", "rspec", "RSpec", f"bundle exec rspec {_SIMPLECOV}"),
        _Sign(r"\.rspec", "", "RSpec", f"bundle exec rspec {_SIMPLECOV}"),
    ),
    "php": (_Sign(r"composer\.json", "pestphp", "Pest", "vendor/bin/pest --coverage-clover clover.xml"),),
}
_OTHERWISE = {
    "python": Framework("unittest", _COVERAGE_PY.format("-m unittest discover")),
    "javascript": Framework("", f"{_C8} npm test"),
    "go": Framework("go test", _SIGNS["go"][0].command),
    "rust": Framework("cargo test", _SIGNS["rust"][0].command),
    "java": Framework("JUnit", _MAVEN),
    "ruby": Framework("Minitest", f"bundle exec rake test {_SIMPLECOV}"),
    "php": Framework("PHPUnit", "vendor/bin/phpunit --coverage-clover clover.xml"),
    "csharp": Framework("xUnit", _DOTNET),
    "c": Framework("", "gcovr --cobertura coverage.xml # after running tests built with --coverage"),
}
# What the tests themselves show, where no manifest does or it cannot tell.
_IN_TESTS = {
    "python": {
        "unittest": r"\bunittest\b(?!\.mock| import mock)|\bTestCase\b",
        "pytest": r"pytest|\ndef test",
    },
    "javascript": {"Vitest": r"""["']vitest["']""", "Jest": r"\bjest[./]", "node:test": "node:test"},
    "java": {"JUnit": r"org\.junit", "Kotest": r"io\.kotest\.core", "TestNG": r"org\.testng"},
    "ruby": {"RSpec": r"RSpec|spec_helper", "Minitest": "[Mm]initest"},
    "csharp": {"xUnit": r"\[(?:Fact|Theory)", "NUnit": r"\[Test(?:Case)?\b", "MSTest": r"\[TestMethod"},
    "c": {"GoogleTest": "gtest", "Catch2": r"catch2|catch\.hpp"},
}
_FAMILIES = {"typescript": "javascript", "kotlin": "java", "cpp": "c"}
_TEST_FOLDER = re.compile(r"(?:.*?/)??(?:_*tests?_*|specs?|[^/]*[_.-][tT]ests)/")
_SAMPLED_TESTS = 30
_AFFIXES = re.compile(r"^test_|[._-](?:tests?|spec)$|(?<=\w)(?:Tests?|Spec)$|(?<=[a-z])IT$")


def family_of(path: str) -> str:
    """Languages that share their test frameworks are one family. It is empty for those that we do not parse."""
    language = language_of(path)
    if path.endswith((".vue", ".svelte")):
        return "javascript"
    return _FAMILIES.get(language.name, language.name) if language else ""


def subject_of(path: str) -> str:
    """The name that a source file and its test file share."""
    folder, _, name = path.rpartition("/")
    stem = splitext(name)[0]
    if stem in ("__init__", "index", "mod", "tests"):
        stem = folder.rpartition("/")[2]
    return re.sub(r"[\W_]", "", _AFFIXES.sub("", stem)).lower()


def distance(path: str, test: str) -> tuple[int, ...]:
    """Least for a test of the package that holds the file, and then for one in folders of the same names."""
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
    def __init__(self, index: Index, tests: Iterable[str]) -> None:
        self._project = Project(index.snapshot, {}, lambda _: {})
        self._names: dict[str, list[str]] = {}
        for path in self._project.own_files:
            self._names.setdefault(folder_of(path), []).append(path.rpartition("/")[2])
        self._tests: dict[str, list[str]] = {}
        for path in tests:
            if _AFFIXES.search(splitext(path.rpartition("/")[2])[0]) or path.endswith("/tests.py"):
                self._tests.setdefault(family_of(path), []).append(path)
        self._known: dict[tuple[str, str], Framework | None] = {}

    def of(self, path: str) -> Framework | None:
        return self._in(family_of(path), folder_of(path))

    def of_all(self, paths: Iterable[str]) -> list[Framework]:
        """First the one for the most files."""
        return [each for each, _ in Counter(map(self.of, paths)).most_common() if each]

    def new_test_file(self, path: str) -> str:
        """Named and placed like the nearest test that there is."""
        family, (stem, ending) = family_of(path), splitext(path.rpartition("/")[2])
        if family == "rust":
            return path
        if family == "go":
            return path.removesuffix(".go") + "_test.go"
        if family == "java" and "src/main/" in path:
            return f"{splitext(path.replace('src/main/', 'src/test/'))[0]}Test{ending}"
        if stem == "__init__":
            stem = folder_of(path).rpartition("/")[2]
        like = min(self._tests.get(family, ()), key=partial(distance, path), default=None)
        if like is None or like.endswith("/tests.py"):
            return self._customary(path, stem.strip("_"), ending, like)
        like_stem, like_ending = splitext(like.rpartition("/")[2])
        affix = next(_AFFIXES.finditer(like_stem))[0]
        name = affix + stem.strip("_") if affix == "test_" else stem + affix
        return join(_folder_like(like, path), name + like_ending)

    def _customary(self, path: str, stem: str, ending: str, like: str | None) -> str:
        framework = self.of(path) or Framework("", "")
        if like and _folder_words(like) & _folder_words(path):
            return like
        customs = {
            "python": f"tests/test_{stem}.py",
            "ruby": f"spec/{stem}_spec.rb" if framework.name == "RSpec" else f"test/{stem}_test.rb",
            "c": f"tests/{stem}_test{ending}",
        }
        if family_of(path) == "javascript":
            return join(folder_of(path), f"{stem}.test{ending if language_of(path) else '.js'}")
        return join(framework.folder, customs.get(family_of(path), f"tests/{stem}Test{ending}"))

    def _in(self, family: str, folder: str) -> Framework | None:
        passed = []
        for above in upwards(folder):
            passed.append((family, above))
            if (family, above) in self._known:
                found = self._known[family, above]
                break
            if found := self._declared(family, above):
                break
        else:
            found = self._guessed(family)
        self._known.update(dict.fromkeys(passed, found))
        return found

    def _declared(self, family: str, folder: str) -> Framework | None:
        for sign in _SIGNS.get(family, ()):
            for name in self._names.get(folder, ()):
                if re.fullmatch(sign.files, name) and re.search(
                    sign.text, self._project.text(join(folder, name))
                ):
                    used = self._used_by_tests(family) if family == "java" else None
                    return Framework(used or sign.name, sign.command, folder)
        return None

    def _guessed(self, family: str) -> Framework | None:
        usual = _OTHERWISE.get(family)
        name = self._used_by_tests(family) or ("pytest" if family == "python" else None)
        if not usual or not name:
            return usual
        if name == "unittest":
            return Framework(name, self._unittest_command(usual.command))
        commands = (sign.command for sign in _SIGNS.get(family, ()) if sign.name == name)
        return Framework(name, next(commands, usual.command))

    def _unittest_command(self, usual: str) -> str:
        if runner := self._project.first(("runtests.py", "tests/runtests.py")):
            return _COVERAGE_PY.format(runner)
        is_loose = "tests" in self._names and "__init__.py" not in self._names["tests"]
        return usual.replace("discover", "discover -s tests") if is_loose else usual

    def _used_by_tests(self, family: str) -> str | None:
        tests = self._tests.get(family, [])
        texts = [self._project.text(path) for path in tests[:: len(tests) // _SAMPLED_TESTS + 1]]
        votes = Counter(
            name
            for name, sign in _IN_TESTS.get(family, {}).items()
            for text in texts
            if re.search(sign, text)
        )
        return next((name for name, _ in votes.most_common(1)), None)
