"""The brief from which a model reviews a project's use of its packages."""

from collections.abc import Sequence

from wideread.checks.findings import ReplyForm
from wideread.domain.results import Wire
from wideread.domain.text import to_json
from wideread.features.dependencies.checks import Outcome
from wideread.features.dependencies.render import headline
from wideread.features.dependencies.use.known import import_names, plain
from wideread.features.dependencies.wire import SEVERITIES, DependencyAnalysis
from wideread.toolkit.interpreting import Brief

_JOB = """\
Review how this project uses its third-party packages. In the summary, say which of the facts matter most here, \
and why. Name no advisory, version or licence that is not in the facts, and call nothing safe that was not checked.
Look for these types of finding:
- exposure: code that uses the affected part of a vulnerable package
- migration: code that a listed breaking update would break
- misuse: a package that is used unsafely, or does a job that another one here already does"""
_FORM = ReplyForm(("exposure", "migration", "misuse"), SEVERITIES)
_MOST_ROWS, _MOST_PATHS, _USERS_OF_EACH = 40, 40, 4


def brief_for(outcome: Outcome, result: DependencyAnalysis) -> Brief:
    tables: dict[str, Sequence[Wire]] = {
        "vulnerability": result.vulnerabilities,
        "licence": [licence for licence in result.licenses if licence.status != "allowed" and licence.source],
        "outdated": result.outdated,
        "unused": result.unused,
        "duplicate": result.duplicates,
        "size": result.sizes,
    }
    facts = [headline(result), *(f"not checked: {sentence}" for sentence in result.unchecked)]
    facts += [
        f"not checked for {gap.check}: {gap.count} packages, as {gap.reason}" for gap in result.not_checked
    ]
    facts += [
        f"{kind}: {to_json(row.model_dump())}" for kind, rows in tables.items() for row in rows[:_MOST_ROWS]
    ]
    return Brief(_JOB, "\n".join(facts), _FORM, _paths(outcome))


def _paths(outcome: Outcome) -> list[str]:
    """The manifests, and the code that imports what is vulnerable or would break."""
    index = outcome.stock.index
    users = {plain(name): uses for name, uses in index.imports.packages().items()}
    packages = [package for package, _ in outcome.vulnerable]
    packages += [package for package, update in outcome.outdated if update.breaking]
    manifests = (file.path for file in outcome.stock.inventory.files)
    paths = sorted(manifests, key=lambda path: path.count("/"))[:5]
    for package in packages:
        for name in sorted(import_names(package.ecosystem, (*package.chain, package.name)[0], ())):
            paths += [use.path for use in users.get(plain(name), [])[:_USERS_OF_EACH]]
    return [path for path in dict.fromkeys(paths) if path in index.snapshot.files][:_MOST_PATHS]
