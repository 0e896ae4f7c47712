"""Cobertura XML, which coverage.py, istanbul, gcovr and coverlet also write."""

import re

from wideread.features.coverage.reports.formats.parsed import FileRecord, hit_count, line_number, share
from wideread.features.coverage.reports.formats.stream import XmlFormat
from wideread.features.coverage.reports.model import Headline
from wideread.formats.xml import Attributes

_CONDITIONS = re.compile(r"\((\d+)/(\d+)\)")


class Cobertura(XmlFormat):
    """The reader of a Cobertura report."""

    def __init__(self) -> None:
        super().__init__()
        self._path, self._record = "", FileRecord()
        self._source: list[str] = []
        self._method: Attributes | None = None
        self._method_lines = FileRecord()

    def start(self, name: str, parent: str, attributes: Attributes) -> None:
        if name == "line":
            self._line(self._record if self._method is None else self._method_lines, attributes)
        elif name == "class":
            self._path, self._record = attributes["filename"], FileRecord()
        elif name == "method":
            self._method, self._method_lines = attributes, FileRecord()
        elif not parent:
            self.parsed.headline = _headline(attributes)

    def end(self, name: str, parent: str) -> None:
        if name == "class":
            self.parsed.add(self._path, self._record)
        elif name == "method" and self._method is not None:
            if lines := self._method_lines.lines:
                self._record.add_function(self._method.get("name", ""), min(lines), max(lines.values()))
            self._method = None
        elif name == "source":
            self.parsed.sources.append("".join(self._source).strip())
            self._source = []

    def text(self, text: str, parent: str) -> None:
        if parent == "source":
            self._source.append(text)

    def _line(self, record: FileRecord, attributes: Attributes) -> None:
        line = line_number(attributes["number"])
        record.add_line(line, hit_count(attributes["hits"]))
        if "condition-coverage" in attributes and (
            found := _CONDITIONS.search(attributes["condition-coverage"])
        ):
            record.count_untaken(line, int(found[2]) - int(found[1]))


def _headline(root: Attributes) -> Headline | None:
    try:
        if "lines-valid" in root and "lines-covered" in root:
            return share(int(root["lines-covered"]), int(root["lines-valid"]), "lines")
        return share(round(float(root["line-rate"]) * 10_000), 10_000, "lines")
    except (ValueError, KeyError, OverflowError):
        return None
