"""Turns the values in a user's entry into variables, so that no secret reaches a client's configuration."""

import re
from collections.abc import Sequence

from wideread.domain.servers import Variable
from wideread.redaction.names import Holds, what_it_holds
from wideread.redaction.redactor import Redactor
from wideread.redaction.values import is_random

_REFERENCE = re.compile(r"\$\{(?:env:)?([A-Za-z_]\w*)\}", re.A)
_BLANK_TO_FILL = re.compile(r'(?i)<[^<>]*>|\[[a-z][^"]*\]|your[ _-].*|/?path/to/.*')
_PLACEHOLDER = re.compile(rf"{_BLANK_TO_FILL.pattern}|\s*|\$\{{.*\}}|\$\w+|.*[^a-z]your[ _-].*")
_SWITCH = re.compile(r"(?i)true|false|[01]")
_SCHEME = re.compile(r"(?i)(?:bearer|basic|token) ")
_ASSIGNMENT = re.compile(r"(-{0,2}[A-Za-z][\w.-]*)(=|: ?(?!//))(.+)", re.S)
_URL_LOGIN = re.compile(r"://[^\s/:@]*:(?!\$\{\w+\}@)[^\s/@]+@")
_PARAMETER = re.compile(r"[?&;]([\w-]+)=(?!\$\{)[^&;]")
_OTHER_SECRET_NAMES = re.compile(r"(?i)(?:^|[_-])(?:pat|dsn|cookie|connection[_-]?string)$|^key$")


class Variables:
    """The variables of one server, gathered as its parts are read."""

    def __init__(self, server_id: str, redactor: Redactor) -> None:
        self._server_id = server_id
        self._redactor = redactor
        self.declared: dict[str, Variable] = {}
        self.withheld: list[str] = []
        """The variables that stand for a secret which the file has in clear text."""

    def is_in_clear(self, text: str) -> bool:
        """Return True if the text holds a secret, whatever name it stands under."""
        return bool(
            _URL_LOGIN.search(text)
            or any(_names_a_secret(name) for name in _PARAMETER.findall(text))
            or any(len(part) >= 20 and is_random(part) for part in re.split(r"[\s/=?&]", text))
            or self._redactor.scrub(text) != text
        )

    def declare(self, name: str, value: str) -> None:
        is_secret = self._is_secret(name, value)
        is_given = not _PLACEHOLDER.fullmatch(value) and not _REFERENCE.search(value)
        default = value if is_given and not is_secret else ""
        self.declared[name] = Variable(name, is_secret, is_secret or bool(value.strip()), default)
        if is_secret and is_given:
            self.withheld.append(name)

    def in_value(self, name: str, value: str) -> str:
        scheme = found[0] if (found := _SCHEME.match(value)) else ""
        rest = value.removeprefix(scheme)
        if _REFERENCE.search(rest) and not self.is_in_clear(rest):
            return scheme + self._with_references_declared(rest)
        is_secret = bool(scheme) or self._is_secret(name, rest)
        if is_secret or _BLANK_TO_FILL.fullmatch(rest):
            return scheme + self._reference(name, rest, is_secret=is_secret)
        return value

    def in_arguments(self, args: Sequence[str]) -> tuple[str, ...]:
        return tuple(self._in_argument(before, arg) for before, arg in zip(["", *args], args, strict=False))

    def _in_argument(self, before: str, arg: str) -> str:
        flag = before if re.fullmatch(r"-[\w-]+", before) and not arg.startswith("-") else ""
        if (pair := _ASSIGNMENT.fullmatch(arg)) and not _names_a_secret(flag) and ";" not in arg:
            name, sign, value = pair.groups()
            if not self.is_in_clear(name):
                return name + sign + self.in_value(name, value)
        return self.in_value(flag or "argument", arg)

    def _is_secret(self, name: str, value: str) -> bool:
        return (_names_a_secret(name) and not _SWITCH.fullmatch(value)) or self.is_in_clear(value)

    def _with_references_declared(self, text: str) -> str:
        for name in _REFERENCE.findall(text):
            self.declared.setdefault(name, Variable(name))
        return _REFERENCE.sub(r"${\1}", text)

    def _reference(self, label: str, value: str, *, is_secret: bool) -> str:
        name = re.sub(r"[^A-Z0-9]+", "_", f"{self._server_id}_{label}".upper()).strip("_")
        name = f"_{name}" if name[0].isdigit() else name
        while name in self.declared:
            name += "_2"
        self.declared[name] = Variable(name, is_secret)
        if not _PLACEHOLDER.fullmatch(value):
            self.withheld.append(name)
        return f"${{{name}}}"


def _names_a_secret(name: str) -> bool:
    return (
        what_it_holds(name) in (Holds.PASSWORD, Holds.TOKEN)
        or bool(_OTHER_SECRET_NAMES.search(name))
        or name.upper().endswith(("_KEY", "-KEY"))
    )
