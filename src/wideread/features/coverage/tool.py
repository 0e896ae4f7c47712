"""`coverage_assess`: what the tests miss, what is wrong with them, and which to write next."""

from wideread.features.coverage.render import render
from wideread.features.coverage.reports.names import looks_like_a_report
from wideread.features.coverage.wire import PRIORITIES, CoverageAssessment, CoverageRequest
from wideread.index.hints import Role, hinted_role
from wideread.toolkit.call import Call
from wideread.toolkit.record import Report, Tool


def _run(request: CoverageRequest, call: Call) -> CoverageAssessment:
    from wideread.features.coverage.run import assess

    return assess(request, call)


def _is_a_test_or_report(path: str) -> bool:
    return hinted_role(path) is Role.TEST or path.startswith("test/") or looks_like_a_report(path)


TOOL = Tool(
    name="coverage_assess",
    command="coverage",
    summary="Find untested code, ranked by risk, weak tests, and the tests to write next. Reads coverage "
    "reports, or else imports. Runs no tests.",
    request=CoverageRequest,
    result=CoverageAssessment,
    run=_run,
    render=render,
    main_argument="target",
    level=2,
    relevant=lambda survey: survey.has(_is_a_test_or_report),
    keywords=("test*", "coverage", "untested", "uncovered", "unit test*", "integration", "lcov"),
    report=Report(
        severities=PRIORITIES,
        found=lambda result: (name for name, count in result.finding_counts.items() for _ in range(count)),
        unchecked=lambda result: result.unchecked,
    ),
)
