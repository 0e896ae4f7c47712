"""What every command does around its call: make the runner, and turn a failure into an exit status."""

import os
import sys
from collections.abc import Iterator, MutableMapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import click

from wideread import logs
from wideread.catalog import COMMAND_LINE_TOOLS, COMMANDS, SUITES
from wideread.cli.terminal import OutputFailed, show_aside
from wideread.domain.errors import WidereadError
from wideread.domain.text import to_json
from wideread.runner.installed import with_plugins
from wideread.runner.runner import Runner
from wideread.settings import load_settings
from wideread.settings.network import tidy_network_variables
from wideread.toolkit.record import Tool
from wideread.toolkit.toolbox import Toolbox
from wideread.workspace.roots import Roots

FINDINGS, BAD_INPUT, FAILURE, INTERRUPTED = 1, 2, 3, 130

root_option = click.option(
    "--root",
    "roots",
    multiple=True,
    metavar="FOLDER",
    help="A folder that may be read. Repeat it for more. Default: the working directory.",
)


def toolbox_for(
    projects: Sequence[Path], tools: MutableMapping[str, Tool[Any, Any]] = COMMAND_LINE_TOOLS
) -> Toolbox:
    return with_plugins(tools, projects, reserved=["auto", "lean", "all", *COMMANDS, *SUITES])


def make_runner(
    roots: Sequence[str],
    log_level: str = "warning",
    tools: MutableMapping[str, Tool[Any, Any]] = COMMAND_LINE_TOOLS,
) -> Runner:
    tidy_network_variables(os.environ)
    allowed = Roots.of(roots)
    runner = Runner(allowed, os.environ, toolbox_for(allowed.folders, tools))
    # A bad setting is reported by each call, where the client of a server can see it.
    with suppress(WidereadError):
        log_level = load_settings(os.environ).log_level or log_level
    logs.configure(log_level, runner.scrub)
    return runner


@contextmanager
def exit_on_failure(as_json: bool) -> Iterator[None]:
    try:
        yield
        sys.stdout.flush()
    except WidereadError as error:
        if as_json:
            print(to_json(error.to_json(), indent=2))
        else:
            is_new = error.suggestion and error.suggestion not in error.message
            advice = f"\n{error.suggestion}" if is_new else ""
            show_aside(f"Error ({error.cause}): {error.message}{advice}", sys.stderr, "red")
        sys.exit(BAD_INPUT if error.is_bad_input else FAILURE)
    except (OSError, OutputFailed) as error:
        # Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        cause = error.__cause__ if isinstance(error, OutputFailed) else error
        # A broken pipe only means that the reader has had enough, as `head` does.
        if not isinstance(cause, BrokenPipeError):
            show_aside(f"Error: cannot write the output: {cause}", sys.stderr, "red")
            sys.exit(FAILURE)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
