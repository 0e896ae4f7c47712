"""XML as plain elements, with their lines. Entities are refused, and nothing outside the text is loaded."""

import re
from dataclasses import dataclass, field
from xml.parsers import expat

from wideread.features.dependencies.packages.formats.parsed import Malformed

_DEEPEST = 200


@dataclass
class Element:
    name: str
    line: int = 1
    children: list["Element"] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)

    def at(self, *names: str) -> list["Element"]:
        found = [self]
        for name in names:
            found = [child for element in found for child in element.children if child.name == name]
        return found

    def text(self, *names: str) -> str:
        return next(("".join(element.pieces).strip() for element in self.at(*names)), "")


def from_xml(text: str) -> Element:
    parser, stack = expat.ParserCreate(), [Element("")]

    def start(name: str, _: object) -> None:
        if len(stack) > _DEEPEST:
            raise Malformed("it is nested too deeply")
        stack.append(Element(name.rpartition(":")[2], parser.CurrentLineNumber))
        stack[-2].children.append(stack[-1])

    def end(_: str) -> None:
        stack.pop()

    def characters(piece: str) -> None:
        stack[-1].pieces.append(piece)

    def refuse(*_: object) -> None:
        raise Malformed("it declares XML entities, which are not expanded")

    parser.StartElementHandler, parser.EntityDeclHandler = start, refuse
    parser.EndElementHandler = end
    parser.CharacterDataHandler = characters
    # With this, the names that Maven takes from HTML, such as `&oslash;`, are skipped and are no error.
    parser.UseForeignDTD(True)
    try:
        parser.Parse(re.sub(r"\A(\s*)<\?xml[^>]*>", r"\1", text), True)
    except expat.ExpatError as error:
        raise Malformed(f"it is cut off or not valid XML, at line {error.lineno}") from None
    return stack[0].children[0]
