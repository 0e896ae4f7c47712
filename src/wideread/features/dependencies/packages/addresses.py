"""Addresses in dependency files: what they point at, and how they may be shown."""

import re

from wideread.features.dependencies.packages.model import Origin

_HOST = re.compile(r"[^/]*://(?:[^/\s]*@)?([\w.-]+)(:\d*)?(?=[/?#]|$)([^?#]*)")
_GIT = re.compile(r"(?:git|hg|svn|bzr)[+:@]|(?:ssh|github|gitlab|bitbucket|gist):|.*\.git(?:[#@]|$)")
_PATH = re.compile(r"(?:file|link|portal|workspace):|[./\\]|~/|[A-Za-z]:[/\\]")
_ADDRESS = re.compile(r"(?<=://)\S+")


def host_of(address: str) -> str:
    """Empty if there is none, or if it could be the start of a password that has a slash in it."""
    found = _HOST.match(address)
    is_ambiguous = (
        found and (found[2] or "." not in found[1]) and re.search("[^/]@", address[found.start(3) :])
    )
    return found[1].lower() if found and not is_ambiguous else ""


def places_of(address: str) -> list[str]:
    """The host and the path in lower case, without the port and with it."""
    found = _HOST.match(address.lower())
    return [found[1] + port + found[3] for port in ("", found[2] or "")] if found else [""]


def origin_of(address: str) -> Origin | None:
    """None if it is no address, but perhaps a range."""
    if _PATH.match(address):
        return Origin.PATH
    if _GIT.match(address):
        return Origin.GIT
    return Origin.URL if "://" in address else None


def without_credentials(text: str) -> str:
    """Only the host is kept: some registries put a token in the path or the query."""
    return _ADDRESS.sub(_only_host, text) if "://" in text else text


def _only_host(address: re.Match[str]) -> str:
    host = host_of(f"://{address[0]}")
    return f"{host}/..." if host else "..."
