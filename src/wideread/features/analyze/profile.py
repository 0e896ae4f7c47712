"""The frameworks that a project is built on."""

import re
from collections import Counter
from functools import cache

from wideread.features.analyze.codebase import Codebase
from wideread.index.hints import Role, hinted_role
from wideread.languages import language_in
from wideread.languages.imports import Reach


@cache
def _named(pairs: str) -> dict[str, str]:
    return {
        key: name
        for name, _, keys in (pair.strip().rpartition("=") for pair in pairs.split(","))
        for key in keys.split()
    }


TEST_FRAMEWORKS = frozenset(
    "pytest unittest Jest Vitest Mocha Playwright Testify JUnit GoogleTest RSpec PHPUnit xUnit NUnit".split()
)
# For what is used without an import that we resolve: by the end of a manifest's name, and a word in it.
_DECLARED = {
    "Gemfile": _named("Rails=rails, Sinatra=sinatra, RSpec=rspec rspec-rails"),
    "composer.json": _named(
        "Laravel=laravel/framework, Symfony=symfony/framework-bundle, PHPUnit=phpunit/phpunit"
    ),
    ".csproj": _named(
        "ASP.NET Core=Microsoft.NET.Sdk.Web, Entity Framework=Microsoft.EntityFrameworkCore, xUnit=xunit, NUnit=NUnit"
    ),
    "package.json": _named("Next.js=next, Nuxt=nuxt, Jest=jest, Vitest=vitest, Mocha=mocha"),
}
_MOST_MANIFESTS = 50
_FILES_PER_USE = 300


def frameworks(codebase: Codebase) -> list[str]:
    """The most used first. What only the tests import is not the project's."""
    uses: Counter[str] = Counter()
    outside = (Reach.EXTERNAL, Reach.STANDARD)
    for path, imports in codebase.index.imports.imports.items():
        language = language_in(path)
        known = _named(language.libraries()) if language and language.libraries else {}
        modules = {each.module for each in imports if each.reach in outside}
        names = {known[start] for module in modules for start in _starts(module) if start in known}
        uses.update(names if path in codebase.judged else names & TEST_FRAMEWORKS)
    # What a large project imports in a corner or two is an option, not a foundation.
    uses = Counter(
        {name: count for name, count in uses.items() if count * _FILES_PER_USE >= len(codebase.judged)}
    )
    manifests = [
        (path, ending)
        for path in codebase.snapshot.files
        for ending in _DECLARED
        if path.endswith(ending) and hinted_role(path) not in (Role.TEST, Role.DOCS)
    ]
    for path, ending in manifests[:_MOST_MANIFESTS]:
        words = re.findall(r"""["']([\w./-]+)["']""", codebase.snapshot.load(path).text)
        uses.update({_DECLARED[ending][word] for word in words if word in _DECLARED[ending]})
    return sorted(uses, key=lambda name: (-uses[name], name))


def _starts(module: str) -> list[str]:
    return [module[: found.start()] for found in re.finditer(r"[./:]|$", module)]
