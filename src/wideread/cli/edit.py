"""`wideread edit`: a command with more to do than print its result, as it can apply it too."""

import sys
from typing import Any

import click

from wideread.cli.invocation import FAILURE, exit_on_failure, make_runner, root_option
from wideread.cli.options import arguments_from, parameters_for
from wideread.cli.terminal import receipt_lines, show_aside, write_verbatim
from wideread.cli.tool_commands import call_with_progress, json_option, show
from wideread.domain.text import to_json
from wideread.features.edits import apply as apply_edits
from wideread.features.edits import propose as propose_edits
from wideread.features.edits.proposal import Proposal, problem_lines
from wideread.features.edits.propose import EditRequest
from wideread.toolkit.record import Tool

apply_option = click.option("--apply", is_flag=True, help="Write the edits, if the proposal is complete.")


@click.command(params=parameters_for(EditRequest, "request"))
@apply_option
@json_option
@root_option
def edit(apply: bool, as_json: bool, roots: tuple[str, ...], **values: Any) -> None:
    """Have a model write a change, check it against the files, and show it as a diff."""
    propose_with(propose_edits.TOOL, arguments_from(values, "request"), roots, apply=apply, as_json=as_json)


def propose_with(
    tool: Tool[Any, Any], arguments: dict[str, Any], roots: tuple[str, ...], *, apply: bool, as_json: bool
) -> None:
    """Call a tool whose result is a proposal, show that, and apply it if that is asked for and it is complete."""
    with exit_on_failure(as_json):
        runner = make_runner(roots)
        body = call_with_progress(runner, tool.name, arguments, as_json)
        proposal = Proposal.model_validate(body)
        is_piping_a_diff = arguments.get("format") == "diff" and not sys.stdout.isatty()
        if is_piping_a_diff and not as_json:
            _pipe_diff(proposal)
        elif not as_json:
            show(tool, body)
        applied = None
        if apply and proposal.complete:
            applied = call_with_progress(runner, apply_edits.TOOL.name, {"id": proposal.id}, as_json)
        if as_json:
            print(to_json(body | ({"apply": applied} if applied else {}), indent=2))
        elif applied and is_piping_a_diff:
            show_aside(f"Applied. To revert: wideread undo {applied['id']}", sys.stderr)
        elif applied:
            show(apply_edits.TOOL, applied)
        elif proposal.edits:
            only = "" if proposal.complete else " --only N"
            advice = f"{'Not applied. ' * apply}To apply: wideread apply {proposal.id}{only}"
            show_aside(advice, sys.stderr if is_piping_a_diff else sys.stdout)
        if not proposal.complete and (apply or is_piping_a_diff) and not arguments.get("dryRun"):
            sys.exit(FAILURE)


def _pipe_diff(proposal: Proposal) -> None:
    """Standard output gets the exact diff and nothing else, for `git apply`."""
    write_verbatim(proposal.diff or "")
    rejected = [f"Rejected in {rejection.path}: {rejection.detail}" for rejection in proposal.rejected]
    show_aside(
        "\n".join(
            [
                proposal.summary,
                *rejected,
                *problem_lines(proposal),
                *receipt_lines(proposal.receipt, proposal.id),
            ]
        ),
        sys.stderr,
    )
