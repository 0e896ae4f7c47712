"""Clover XML, which istanbul and PHPUnit also write."""

from wideread.features.coverage.reports.formats.parsed import FileRecord, hit_count, line_number, share
from wideread.features.coverage.reports.formats.stream import XmlFormat
from wideread.formats.xml import Attributes


class Clover(XmlFormat):
    """The reader of a Clover report."""

    def __init__(self) -> None:
        super().__init__()
        self._path, self._record = "", FileRecord()
        self._in_tests = False

    def start(self, name: str, parent: str, attributes: Attributes) -> None:
        if name == "line":
            self._line(attributes)
        elif name == "file":
            self._path, self._record = attributes.get("path") or attributes["name"], FileRecord()
        elif name in ("project", "testproject"):
            self._in_tests = name == "testproject"
        elif name == "metrics" and parent == "project":
            covered, total = int(attributes.get("coveredelements", 0)), int(attributes.get("elements", 0))
            self.parsed.headline = share(covered, total, "statements, branches and methods")

    def end(self, name: str, parent: str) -> None:
        if name == "file" and not self._in_tests:
            self.parsed.add(self._path, self._record)

    def _line(self, attributes: Attributes) -> None:
        line, kind, record = line_number(attributes["num"]), attributes.get("type"), self._record
        if kind == "method":
            name = attributes.get("name") or attributes.get("signature", "").partition("(")[0]
            record.add_function(name, line, hit_count(attributes["count"]))
        elif kind == "cond" and "count" not in attributes:
            outcomes = hit_count(attributes["truecount"]), hit_count(attributes["falsecount"])
            record.add_line(line, max(outcomes))
            for hits in outcomes:
                record.add_branch(line, taken=hits > 0)
        else:
            record.add_line(line, hit_count(attributes["count"]))
            if kind == "cond":
                # Here istanbul puts the number of branches that were not taken.
                record.count_untaken(line, hit_count(attributes.get("falsecount", 0)))
