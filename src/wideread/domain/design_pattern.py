"""Which files are designs. The hook imports this on every write, so it imports next to nothing."""

import re

DEFAULT_PATTERN = "**/.kiro/specs/*/design.md"

_SEPARATOR, _IN_A_NAME = r"[/\\]", r"[^/\\]"
_TOKEN = r"\*\*+/|\*+|\{[^{}]*,[^{}]*\}|."
_WILDCARDS = {"/": _SEPARATOR, "*": f"{_IN_A_NAME}*", "?": _IN_A_NAME}


def design_regex(pattern: str) -> str:
    """Return a regex for the end of a path, with either separator. Kiro runs it, so it is valid JavaScript too."""
    glob = pattern.replace("\\", "/").removeprefix("./").lstrip("/").removeprefix("**/")
    return f"(?:^|{_SEPARATOR}){_translated(glob + '**' if glob.endswith('/') else glob)}$"


def is_design(path: str, pattern: str) -> bool:
    return re.search(design_regex(pattern), path) is not None


def _translated(glob: str) -> str:
    return "".join(map(_token_regex, re.findall(_TOKEN, glob)))


def _token_regex(token: str) -> str:
    if token.startswith("**"):
        return f"(?:.*{_SEPARATOR})?" if token.endswith("/") else ".*"
    if len(token) > 1:
        return f"(?:{'|'.join(map(_translated, token[1:-1].split(',')))})"
    return _WILDCARDS.get(token) or ("\\" + token if token in "^$.+()[]{}|" else token)
