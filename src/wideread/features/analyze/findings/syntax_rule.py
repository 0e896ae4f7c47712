"""A rule about one call or statement. Patterns see only what the parser says is code of that sort."""

from typing import Literal, NamedTuple

from wideread.features.analyze.findings.kinds import Kind, Severity

Where = Literal["anywhere", "loop", "serial loop", "same in each turn", "async"]


class SyntaxRule(NamedTuple):
    kind: Kind
    languages: str
    message: str
    callee: str = ""
    """A pattern for the end of what is called, with `.` for `->`, `::` and `?.`. Empty for a `detail` node."""
    text: str = ""
    """A pattern for the start of the arguments, or of the node."""
    where: Where = "anywhere"
    severity: Severity = "warning"


JS = "javascript typescript"
JVM = "java kotlin"
EVERY = f"python {JS} {JVM} go rust c cpp csharp ruby php"
