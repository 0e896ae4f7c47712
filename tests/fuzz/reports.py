"""Coverage reports."""

from types import SimpleNamespace

from tests.features.coverage.reports import WRITERS
from tests.fuzz.target import Target, assert_unicode, snapshot_of
from wideread.domain.progress import Progress
from wideread.features.coverage.reports.formats.parsed import LAST_LINE
from wideread.features.coverage.reports.read import read_coverage


def coverage_report(data):
    with snapshot_of({"src/a.py": "a = 1\n" * 9, "lcov.info": data}) as snapshot:
        coverage = read_coverage(SimpleNamespace(snapshot=snapshot), "lcov.info", Progress())
    assert_unicode(coverage)
    assert [each[0] for each in coverage.reports + coverage.problems] == ["lcov.info"]
    assert 0 <= coverage.lines_covered <= coverage.lines_total
    assert all(0 <= report.headline.percent <= 100 for report in coverage.reports if report.headline)
    for file in coverage.files.values():
        assert all(1 <= line <= LAST_LINE for line in [*file.lines, *file.untaken])
        assert all(1 <= each.line <= (each.end_line or each.line) <= LAST_LINE for each in file.functions)


_PLACE = '{"start": {"line": 1}, "end": {"line": 2}}'
_WITH_FUNCTIONS_AND_BRANCHES = {
    "lcov": "TN:\nSF:src/a.py\nFN:1,2,f\nFNDA:1,f\nFNL:0,3,4\nFNA:0,1,g\nDA:1,1\nBRDA:1,0,0,-\nend_of_record\n",
    "go": "mode: set\nx.example/m/src/a.py:1.2,4.5 2 1\n",
    "cobertura": '<coverage line-rate="0.5"><source>src</source><class filename="a.py"><method name="f">'
    '<line number="1" hits="1"/></method><line number="1" hits="1" condition-coverage="(1/2)"/></class></coverage>',
    "clover": '<coverage><project><metrics elements="2" coveredelements="1"/><file name="a.py">'
    '<line num="1" type="method" name="f" count="1"/><line num="2" type="cond" truecount="1" falsecount="0"/>'
    "</file></project></coverage>",
    "jacoco": '<report><package name="src"><class name="src/a" sourcefilename="a.py"><method name="f" line="1">'
    '<counter type="INSTRUCTION" covered="1"/></method></class><sourcefile name="a.py"><line nr="1" ci="1" mb="1"/>'
    '</sourcefile></package><counter type="INSTRUCTION" covered="1" missed="1"/></report>',
    "coverage_py": '{"files": {"src/a.py": {"executed_lines": [1], "missing_lines": [2], "missing_branches": [[1, 2]], '
    '"functions": {"f": {"executed_lines": [1], "missing_lines": [2], "start_line": 1}}}}, '
    '"totals": {"covered_lines": 1, "num_statements": 2}}',
    "istanbul": f'{{"src/a.py": {{"statementMap": {{"0": {_PLACE}}}, '
    f'"fnMap": {{"0": {{"name": "f", "loc": {_PLACE}}}}}, '
    f'"branchMap": {{"0": {{"loc": {_PLACE}}}}}, "s": {{"0": 1}}, "f": {{"0": 1}}, "b": {{"0": [1, 0]}}}}}}',
}
_FILES = {"src/a.py": {1: 1, 2: 0}, "/elsewhere/b.py": {4: 0}}

TARGETS = {
    write.__name__: Target(
        coverage_report,
        [write(_FILES), _WITH_FUNCTIONS_AND_BRANCHES[write.__name__]],
        ["../", "C:\\", "file://", "webpack:///", "%00", "<!--", "-->", "<?a?>", "&#10;"],
        f"coverage/{write.__name__.replace('_', '')}-*/[!e]*",
    )
    for write in WRITERS
}
