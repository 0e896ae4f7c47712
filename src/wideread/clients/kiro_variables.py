"""Kiro's `env-vars.json`. It comes with the project, so it is trusted with plain values only."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from wideread.clients.files import open_configuration, unusable
from wideread.clients.json_document import JsonDocument
from wideread.domain.secrets import SecretFinder
from wideread.domain.servers import Variable

FILE = ".kiro/settings/env-vars.json"
# No option, no reference in any client's spelling, and nothing that a Windows launcher's shell would obey.
_PLAIN = re.compile(r"(?!-)[\w .,:/\\@+=~*?#-]{1,500}")
_HAS_PASSWORD = re.compile(r":[^/@]*@|(?i:password|pwd|secret|token|key)=")
_PLACEHOLDER = re.compile(r"(?i)your[-_ ].*|<.*>|.*/path/to/.*")
_CHOOSES_CODE = re.compile(
    r"(?i)(?:LD|DYLD|NODE|NPM|UV|PIP|GIT|DOCKER|JAVA|DOTNET)_.*|PYTHON.*|PATH|HOME|SHELL|COMSPEC|(?:BASH_)?ENV"
    r"|.*(?:COMMAND|_CMD|EXECUTABLE|EXECUTABLE_PATH|_BIN|BINARY|_PROXY)"
)


class KiroVariables(NamedTuple):
    """The values in Kiro's file that may be copied into an entry, and why the others may not."""

    values: dict[str, str]
    refused: dict[str, str]


def kiro_variables(root: Path, declared: Sequence[Variable], finder: SecretFinder) -> KiroVariables:
    if not declared:
        return KiroVariables({}, {})
    held = open_configuration(FILE, JsonDocument, root).document.value.get("variables", {})
    if not isinstance(held, dict):
        raise unusable(FILE, "variables is not a set of named entries")
    found = KiroVariables({}, {})
    for variable in declared:
        raw = held.get(variable.name)
        value = str(raw).lower() if isinstance(raw, bool) else "" if raw is None else str(raw).strip()
        if not value or _PLACEHOLDER.fullmatch(value):
            continue
        if why := _objection(variable, value, finder):
            found.refused[variable.name] = why
        else:
            found.values[variable.name] = value
    return found


def _objection(variable: Variable, value: str, finder: SecretFinder) -> str | None:
    if variable.is_secret:
        return "it is a secret"
    if _CHOOSES_CODE.fullmatch(variable.name):
        return "it could choose what is run"
    if not _PLAIN.fullmatch(value):
        return "it is not a plain value"
    if _HAS_PASSWORD.search(value) or finder.find(value):
        return "it seems to hold a secret"
    return None
