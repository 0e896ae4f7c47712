"""Tables that fit the screen. Left to itself, rich would cut a long path short."""

from typing import ClassVar

from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import Markdown, MarkdownElement, TableElement
from rich.table import Table


class _FoldingTable(TableElement):
    """A table whose cells wrap instead of being cut."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for piece in super().__rich_console__(console, options):
            for column in piece.columns if isinstance(piece, Table) else ():
                column.overflow = "fold"
            yield piece


class FoldingMarkdown(Markdown):
    """Rich's Markdown, with tables whose cells wrap."""

    elements: ClassVar[dict[str, type[MarkdownElement]]] = {**Markdown.elements, "table_open": _FoldingTable}
