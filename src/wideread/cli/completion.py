"""What the shell offers as a parameter's value. Most of it follows from what `--help` shows."""

from collections.abc import Callable, Iterable

import click
from click.shell_completion import CompletionItem
from click.types import StringParamType

from wideread.catalog import SUITES, TOOLS
from wideread.cli.invocation import toolbox_for
from wideread.domain.errors import WidereadError
from wideread.toolkit.modes import list_modes
from wideread.workspace.roots import Roots

_PATH_TYPES = {"FOLDER": click.Path(file_okay=False), "FILE": click.Path()}
_PATH_WORDS = frozenset({"target", "path", "paths", "file", "files", "patterns", "report", "reports"})

_Source = list[str] | Callable[[click.Context], Iterable[str]]


class _Choices(StringParamType):
    """A parameter type that offers values but refuses none. It completes the last of a comma-joined list."""

    def __init__(self, source: _Source, *, is_a_list: bool = False) -> None:
        self._source, self._is_a_list = source, is_a_list

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        earlier, comma, last = incomplete.rpartition(",") if self._is_a_list else ("", "", incomplete)
        try:
            choices = dict.fromkeys(self._source(ctx) if callable(self._source) else self._source)
        except WidereadError:  # A bad root, say, which the command will report.
            return []
        return [CompletionItem(earlier + comma + choice) for choice in choices if choice.startswith(last)]


def _roots(ctx: click.Context) -> Roots:
    return Roots.of(ctx.params.get("roots") or ())


def _modes(ctx: click.Context) -> list[str]:
    return [mode.name for mode in list_modes(_roots(ctx).folders[0])]


def _saved_modes(ctx: click.Context) -> list[str]:
    return [mode.name for mode in list_modes(_roots(ctx).folders[0]) if mode.path]


def _tools(ctx: click.Context) -> list[str]:
    return list(toolbox_for(_roots(ctx).folders).known)


def _tools_to_serve(ctx: click.Context) -> list[str]:
    return ["auto", "lean", "all", *SUITES, *toolbox_for(_roots(ctx).folders, TOOLS).known]


# By the name of the parameter, or by those of the command and the parameter.
_OPEN_SETS = {
    "analysis_mode": _Choices(_modes),
    "tool": _Choices(_tools),
    "delete name": _Choices(_saved_modes),
    "serve choice": _Choices(_tools_to_serve, is_a_list=True),
}


def add_completions(command: click.Command) -> None:
    """Give parameters types that complete. A normal run must not, as a path's type also judges values."""
    for parameter in command.params:
        shown = (parameter.metavar or "").strip("[]")
        name = (shown.lower() if isinstance(parameter, click.Argument) else "") or parameter.name or ""
        if "|" in shown:
            parameter.type = _Choices(shown.split("|"), is_a_list=parameter.multiple)
        elif choices := _OPEN_SETS.get(f"{command.name} {name}", _OPEN_SETS.get(name)):
            parameter.type = choices
        elif shown in _PATH_TYPES:
            parameter.type = _PATH_TYPES[shown]
        elif parameter.type is click.STRING and name.rpartition("_")[2] in _PATH_WORDS:
            parameter.type = click.Path()
    for inner in command.commands.values() if isinstance(command, click.Group) else ():
        add_completions(inner)
