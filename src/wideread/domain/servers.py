"""An MCP server that can be put into a client's configuration."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Variable:
    """An environment variable that a server needs."""

    name: str
    is_secret: bool = True
    is_required: bool = True
    default: str = ""
    """Never set for a secret."""


@dataclass(frozen=True)
class Server:
    """An MCP server, with a `command` or a `url`. In `args` and `headers`, `${NAME}` is one of its `variables`."""

    id: str
    description: str = ""
    tags: tuple[str, ...] = ()
    need: str = ""
    """Servers with the same need are alternatives, of which one is recommended."""
    signals: tuple[str, ...] = ()
    """Names of the technologies that call for it, which mean nothing else."""
    weak_signals: tuple[str, ...] = ()
    """Names that are ordinary words too, or that only suggest it."""
    command: str = ""
    args: tuple[str, ...] = ()
    url: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)
    variables: tuple[Variable, ...] = ()
    page: str = ""
    """Where its maker describes it."""
