"""Walking XML without building its tree. A DOCTYPE is never loaded, and no entity is expanded."""

from collections.abc import Iterable
from typing import NoReturn
from xml.parsers import expat

from wideread.features.coverage.reports.formats.parsed import Parsed
from wideread.workspace.access import BadReport

Attributes = dict[str, str]

_DEEPEST = 100


class XmlFormat:
    """Is told of each element, and of the name of its parent."""

    def __init__(self) -> None:
        self.parsed = Parsed()

    def start(self, name: str, parent: str, attributes: Attributes) -> None:
        raise NotImplementedError

    def end(self, name: str, parent: str) -> None:
        raise NotImplementedError

    def text(self, text: str, parent: str) -> None:
        """Most formats keep everything in attributes."""

    def parse(self, pieces: Iterable[str]) -> Parsed:
        parser, cause = self._parser(), "malformed XML"
        try:
            for piece in pieces:
                parser.Parse(piece)
            cause = "cut off"
            parser.Parse("", True)
        except expat.ExpatError as error:
            raise BadReport(f"{cause}: {expat.ErrorString(error.code)} at line {error.lineno:,}") from None
        except (ValueError, LookupError, OverflowError):
            line = parser.CurrentLineNumber
            raise BadReport(f"malformed: an attribute at line {line:,} is missing or not a number") from None
        return self.parsed

    def _parser(self) -> expat.XMLParserType:
        names = [""]

        def start(name: str, attributes: Attributes) -> None:
            if len(names) > _DEEPEST:
                raise BadReport("malformed: its elements nest too deeply")
            self.start(name, names[-1], attributes)
            names.append(name)

        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = start
        parser.EndElementHandler = lambda _: self.end(names.pop(), names[-1])
        parser.CharacterDataHandler = lambda text: self.text(text, names[-1])
        parser.EntityDeclHandler = _refuse_entity
        return parser


def _refuse_entity(*_: object) -> NoReturn:
    raise BadReport("it declares XML entities, which are not expanded")
