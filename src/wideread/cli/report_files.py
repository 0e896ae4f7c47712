"""The format that the name of a report's file asks for, and a report as a web page."""

from pathlib import PurePath

from wideread.domain.errors import Cause, WidereadError

_TAKES_MARKDOWN = ("md", "markdown", "mdx", "txt", "text", "log", "out", "tmp")
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark }}
body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 64rem; margin: 2rem auto; padding: 0 1rem }}
table {{ border-collapse: collapse }}
th, td {{ border: 1px solid #8886; padding: 0.25rem 0.5rem }}
pre {{ background: #8882; padding: 0.75rem; overflow-x: auto }}
</style>
{body}</html>
"""


def format_of(file: str, formats: list[str]) -> str:
    """Return the one of `formats` that a file of this name holds. A name that promises another is an error."""
    name = PurePath(file).name.lower()
    suffix = "sarif" if name.endswith(".sarif.json") and "sarif" in formats else PurePath(name).suffix[1:]
    form = "html" if suffix == "htm" else suffix
    if form in formats:
        return form
    if suffix in _TAKES_MARKDOWN or not suffix.isalpha():
        return "markdown"
    endings = ", ".join(".md" if known == "markdown" else f".{known}" for known in formats)
    raise WidereadError(
        Cause.INVALID_ARGUMENT,
        f"This report cannot be written as .{suffix}.",
        suggestion=f"End the name in one of {endings}, or choose what it holds with --format.",
    )


def web_page(title: str, markdown: str) -> str:
    """A report quotes the project and a model, so nothing in it may run or be fetched."""
    from markdown_it import MarkdownIt

    body = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image").render(markdown)
    return _PAGE.format(title=title, body=body)
