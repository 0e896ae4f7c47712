"""`wideread pack`, which prints the code that a model would be sent."""

import sys
from typing import Any

import click

from wideread.cli.invocation import exit_on_failure, make_runner, root_option
from wideread.cli.options import arguments_from, parameters_for
from wideread.cli.terminal import receipt_lines, show_aside, showing_progress, write_verbatim
from wideread.features.ask.pack import PackRequest
from wideread.toolkit.call import Caller
from wideread.toolkit.requests import Slow


@click.command(
    params=parameters_for(PackRequest, "target", without=("fresh", "dryRun", "follows", *Slow.model_fields))
)
@root_option
def pack(roots: tuple[str, ...], **values: Any) -> None:
    """Print exactly the code that a model would be sent. The receipt goes to standard error."""
    with exit_on_failure(as_json=False):
        with showing_progress(wanted=not sys.stdout.isatty()) as progress:
            receipt = make_runner(roots).pack(
                arguments_from(values, "target"), Caller("cli", progress), write_verbatim
            )
        sys.stdout.flush()
        show_aside("\n".join(receipt_lines(receipt)), sys.stderr)
