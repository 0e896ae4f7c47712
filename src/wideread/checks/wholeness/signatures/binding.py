"""Giving arguments to parameters, as a compiler or an interpreter does."""

from collections.abc import Sequence

from wideread.domain.text import counted
from wideread.languages.signatures import Arguments, Parameter, Passed

_POSITIONAL = (Passed.BY_POSITION, Passed.EITHER_WAY)


def fault_in(arguments: Arguments, parameters: Sequence[Parameter]) -> str | None:
    """Return why the arguments cannot fit, as the end of a sentence about the function, or None if they can."""
    if arguments.has_block:
        if not parameters:
            return "takes no lambda"
        if parameters[-1].passed != Passed.OTHER_POSITIONS:
            parameters = parameters[:-1]
    ways = {parameter.passed for parameter in parameters}
    positional = [parameter for parameter in parameters if parameter.passed in _POSITIONAL]
    if arguments.positional > len(positional) and Passed.OTHER_POSITIONS not in ways:
        by_position = " by position" if arguments.names or Passed.BY_NAME in ways else ""
        return (
            f"takes {counted(len(positional), 'argument')}{by_position}, and is given {arguments.positional}"
        )
    return _fault_in_names(arguments, parameters) or _left_out(arguments, parameters)


def _fault_in_names(arguments: Arguments, parameters: Sequence[Parameter]) -> str | None:
    by_name = {parameter.name: parameter for parameter in parameters}
    takes_any = any(parameter.passed == Passed.OTHER_NAMES for parameter in parameters)
    filled = [found.name for found in parameters[: arguments.leading] if found.passed == Passed.EITHER_WAY]
    for name in arguments.names:
        if name in filled:
            return f"is given `{name}` twice"
        if name not in by_name and not takes_any:
            return f"has no parameter `{name}`"
        if name in by_name and by_name[name].passed == Passed.BY_POSITION and not takes_any:
            return f"takes `{name}` only by position"
    return None


def _left_out(arguments: Arguments, parameters: Sequence[Parameter]) -> str | None:
    # Kotlin and C# let a named argument stand in its own place, before others that have no name.
    unnamed = [
        parameter
        for parameter in parameters
        if parameter.name not in arguments.names or parameter.passed == Passed.BY_POSITION
    ]
    positional = [parameter for parameter in unnamed if parameter.passed in _POSITIONAL]
    by_name = [parameter for parameter in unnamed if parameter.passed == Passed.BY_NAME]
    missing = [
        f"`{parameter.name}`"
        for parameter in (*positional[arguments.positional :], *by_name)
        if parameter.is_required and not _may_be_spread(parameter, arguments)
    ]
    return f"is given no {', '.join(missing)}" if missing else None


def _may_be_spread(parameter: Parameter, arguments: Arguments) -> bool:
    return (arguments.spreads and parameter.passed != Passed.BY_NAME) or (
        arguments.spreads_names and parameter.passed != Passed.BY_POSITION
    )


def least_call(parameters: Sequence[Parameter]) -> Arguments:
    """Return the call that gives only what these parameters require."""
    return fullest_call([parameter for parameter in parameters if parameter.is_required])


def fullest_call(parameters: Sequence[Parameter]) -> Arguments:
    names = [parameter.name for parameter in parameters if parameter.passed == Passed.BY_NAME]
    return Arguments(sum(parameter.passed in _POSITIONAL for parameter in parameters), names)


def written(name: str, parameters: Sequence[Parameter]) -> str:
    """Return a signature for a message, such as `fetch(url, retries=…)`."""
    shown = (parameter.name + "=…" * parameter.has_default for parameter in parameters)
    return f"`{name}({', '.join(shown)})`"
