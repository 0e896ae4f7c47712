"""The commands of the analyses, which also write reports and can fail a pipeline."""

import sys
from typing import Any

import click

from wideread.cli.invocation import FAILURE, FINDINGS, exit_on_failure, make_runner, root_option
from wideread.cli.options import arguments_from, parameters_for
from wideread.cli.receipt import receipt_lines
from wideread.cli.report_files import format_of, web_page
from wideread.cli.terminal import show_aside, write_verbatim
from wideread.cli.tool_commands import call_with_progress, json_option, show
from wideread.domain.markdown import escaped
from wideread.domain.text import counted, printable, to_json
from wideread.toolkit.record import Report, Tool
from wideread.writes.interrupted import notices_among
from wideread.writes.output import write_output

Body = dict[str, Any]


def report_command(tool: Tool[Any, Any], report: Report[Any]) -> click.Command:
    formats = ["markdown", "json", "html", *report.formats]

    @click.command(tool.command, help=tool.summary, params=parameters_for(tool.request, tool.main_argument))
    @click.option(
        "--format",
        "form",
        type=click.Choice(formats, case_sensitive=False),
        help="Print a report to share or to parse.",
    )
    @click.option(
        "-o", "--output", metavar="FILE", help=f"Write it to a file instead. {report.output_help}".strip()
    )
    @click.option(
        "--fail-on",
        type=click.Choice(report.severities, case_sensitive=False),
        help="Exit with 1 if there is a finding this severe or worse, and 3 if a check could not run.",
    )
    @json_option
    @root_option
    def command(
        form: str | None,
        output: str | None,
        fail_on: str | None,
        as_json: bool,
        roots: tuple[str, ...],
        **values: Any,
    ) -> None:
        form = "json" if as_json else form
        status, why, file_form = 0, "", form
        with exit_on_failure(form == "json"):
            arguments = arguments_from(values, tool.main_argument)
            if output and not form:
                # They are empty unless the file is of a kind of the tool's own, which it exports.
                implied = report.arguments_for_file(output)
                arguments = implied | arguments
                file_form = None if implied else format_of(output, formats)
            if fail_on:
                arguments = report.arguments_to_fail_on(fail_on) | arguments
            body = call_with_progress(make_runner(roots), tool.name, arguments, form == "json")
            result = tool.result.model_validate(body)
            # Before any output, so that a reader who closes the pipe cannot turn a failure into a pass.
            if fail_on:
                status, why = _verdict(report, result, fail_on)
            if output:
                write_output(
                    output,
                    _written(tool, report, body, file_form).encode()
                    if file_form
                    else report.export(result, output),
                )
                show_aside(
                    "\n".join([f"Wrote {output}.", *receipt_lines(result.receipt, result.id)]), sys.stderr
                )
            elif form:
                write_verbatim(_written(tool, report, body, form))
                for notice in notices_among(result.receipt.notes):
                    show_aside(notice, sys.stderr, "yellow")
            else:
                show(tool, body)
        if why:
            show_aside(why, sys.stderr, "red")
        sys.exit(status)

    return command


def _written(tool: Tool[Any, Any], report: Report[Any], body: Body, form: str) -> str:
    if form == "json":
        return to_json(body, indent=2) + "\n"
    result = tool.result.model_validate(body)
    if form in report.formats:
        return report.formats[form](result)
    receipt = "\n".join(f"- {escaped(line)}" for line in receipt_lines(result.receipt))
    markdown = printable(f"{(report.markdown or tool.render)(result)}\n\n## Receipt\n\n{receipt}\n")
    return web_page(f"wideread {tool.command}", markdown) if form == "html" else markdown


def _verdict(report: Report[Any], result: Any, least: str) -> tuple[int, str]:
    if unchecked := report.unchecked(result):
        return FAILURE, f"Failed, as not everything could be checked: {' '.join(unchecked)}"
    if count := report.count_at_least(result, least):
        return FINDINGS, f"Failed: {counted(count, 'finding')} at or above {least}."
    return 0, ""
