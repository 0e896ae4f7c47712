"""`wideread hook`. In its usual form, `entry` answers it without coming here."""

import click

from wideread.cli.hook_event import COMMAND_CLIENTS, answer
from wideread.domain.design_pattern import DEFAULT_PATTERN


class _NeverBlocking(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            # To both clients, click's usual status of 2 means "stop the agent".
            raise click.ClickException(error.format_message()) from None


@click.command(cls=_NeverBlocking)
@click.argument("client", type=click.Choice(COMMAND_CLIENTS, case_sensitive=False))
@click.option(
    "--pattern", default=DEFAULT_PATTERN, metavar="GLOB", help=f"The designs. Default: {DEFAULT_PATTERN}"
)
@click.option("--auto-load", is_flag=True, help="Also add the servers to the client's configuration.")
def hook(client: str, pattern: str, auto_load: bool) -> None:
    """Recommend servers for a design that was just written. A client runs this: see setup --hook."""
    answer(client, pattern, auto_load)
