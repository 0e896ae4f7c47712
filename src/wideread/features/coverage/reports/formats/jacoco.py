"""JaCoCo XML, which Kover also writes. It counts instructions, so a line's hits are 0 or 1."""

from wideread.features.coverage.reports.formats.parsed import FileRecord, line_number, share
from wideread.features.coverage.reports.formats.stream import XmlFormat
from wideread.formats.xml import Attributes


class Jacoco(XmlFormat):
    """The reader of a JaCoCo report."""

    def __init__(self) -> None:
        super().__init__()
        self._package = self._file = ""
        self._method: Attributes = {}
        self._record = FileRecord()

    def start(self, name: str, parent: str, attributes: Attributes) -> None:
        if name == "line":
            self._line(attributes)
        elif name == "counter":
            self._counter(parent, attributes)
        elif name == "method":
            self._method = attributes
        elif name == "package":
            self._package = attributes["name"]
        elif name == "sourcefile":
            self._file, self._record = attributes["name"], FileRecord()
        elif name == "class":
            # Old versions do not name the source, which is then most likely that of the outermost class.
            outermost = attributes["name"].rpartition("/")[2].partition("$")[0]
            self._file, self._record = attributes.get("sourcefilename", f"{outermost}.java"), FileRecord()

    def end(self, name: str, parent: str) -> None:
        if name == "sourcefile" or (name == "class" and self._record.functions):
            self.parsed.add(f"{self._package}/{self._file}".lstrip("/"), self._record)

    def _line(self, attributes: Attributes) -> None:
        line = line_number(attributes["nr"])
        self._record.add_line(line, int(int(attributes.get("ci", 0)) > 0))
        missed = int(attributes.get("mb", 0))
        if missed or int(attributes.get("cb", 0)):
            self._record.count_untaken(line, missed)

    def _counter(self, parent: str, attributes: Attributes) -> None:
        if attributes["type"] != "INSTRUCTION":
            return
        covered = int(attributes["covered"])
        if parent == "method":
            line = line_number(self._method.get("line", 0))
            self._record.add_function(self._method["name"], line, int(covered > 0))
        elif parent == "report":
            self.parsed.headline = share(covered, covered + int(attributes["missed"]), "instructions")
