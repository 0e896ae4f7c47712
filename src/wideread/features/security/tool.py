"""`security_scan`: flaws in the code, secrets, and vulnerable packages."""

from wideread.features.security.model import SEVERITIES
from wideread.features.security.render import full_report, render
from wideread.features.security.wire import ScanRequest, SecurityScan
from wideread.index.hints import Role, hinted_role
from wideread.toolkit.call import Call
from wideread.toolkit.record import Annotations, Report, Tool


def _run(request: ScanRequest, call: Call) -> SecurityScan:
    from wideread.features.security.run import scan

    return scan(request, call)


def _sarif(result: SecurityScan) -> str:
    from wideread.features.security.sarif.write import to_sarif

    return to_sarif(result)


TOOL = Tool(
    name="security_scan",
    command="scan",
    summary="Find security flaws, secrets and vulnerable packages. Sends public package names to OSV.",
    request=ScanRequest,
    result=SecurityScan,
    run=_run,
    render=render,
    main_argument="target",
    level=2,
    relevant=lambda survey: survey.has(lambda path: hinted_role(path) is Role.SOURCE),
    keywords=tuple("secur* vulnerab* audit* scan* secret* injection xss owasp cwe* sarif".split()),
    annotations=Annotations(open_world=True),
    report=Report(
        severities=SEVERITIES,
        found=lambda result: (finding.severity for finding in result.vulnerabilities),
        unchecked=lambda result: result.unchecked,
        markdown=full_report,
        formats={"sarif": _sarif},
        output_help="A name with .sarif or .json chooses that format.",
        arguments_to_fail_on=lambda least: {"severity": least} if least == "info" else {},
    ),
)
