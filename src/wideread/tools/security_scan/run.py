"""Check, settle, and then let a model add to it."""

from wideread.facts.security.sarif.baseline import read_baseline
from wideread.facts.security.sarif.files import named_file
from wideread.facts.security.settling import settle
from wideread.tools.analysis import Interpreter
from wideread.tools.call import Call
from wideread.tools.security_scan.brief import brief_for, from_model
from wideread.tools.security_scan.checks import Checks
from wideread.tools.security_scan.result import Selection, result_of
from wideread.tools.security_scan.wire import ScanRequest, SecurityScan


def scan(request: ScanRequest, call: Call) -> SecurityScan:
    interpreter = Interpreter(request, call)
    with call.read(request) as index:
        snapshot, known = index.snapshot, None
        if request.baseline:
            file = named_file(request.baseline, "baseline", call.roots, snapshot)
            known = read_baseline(file, request.baseline)
        checks = Checks(request, call, index)
        checks.run(
            {name: named_file(name, "SARIF file", call.roots, snapshot) for name in request.sarif_paths}
        )
        computed = settle(checks.findings, index)
        listed = Selection(computed, request.severity, known).listed
        interpretation = interpreter.run(index, brief_for(listed, request.types, index))
        findings = settle(map(from_model, interpretation.opinion.findings), index, earlier=computed)
    return result_of(Selection(findings, request.severity, known), checks, interpretation)
