"""The places that a text gives with no quote, such as `a.py:12` or "line 12 of `a.py`", and whether they exist."""

import re
from collections.abc import Iterator
from dataclasses import replace

from wideread.checks.prose import Prose
from wideread.checks.references import Match, Reference, problem
from wideread.domain.markdown import code_span
from wideread.domain.source import SourceFile
from wideread.domain.text import counted
from wideread.index.hints import Role, hinted_role
from wideread.workspace.snapshot import Snapshot

_NUMBERS = r"L?(?P<line>\d{1,9})(?:[-\u2013]L?(?P<end>\d{1,9}))?"
_LINES = rf"[Ll]ines? {_NUMBERS}(?!\w|[.,]\d)"
_CHARACTER = r"[\w.\-/\\@+$~()\[\]]"
_NAMED = r"(?:`(?P<spanned>[^`\s:]{1,250})`|(?<![\w./`-])(?P<plain>[\w./-]{1,250}\.[A-Za-z]\w*))"
_FORMS = (
    re.compile(
        rf"(?:`(?P<spanned>[^`\s:][^`\n:]{{0,250}}?)|(?<!{_CHARACTER})(?P<plain>{_CHARACTER}{{1,250}}))"
        rf"(?::|#(?=L)){_NUMBERS}(?::\d+)?(?!\w|\.\d)(?(spanned)`)"
    ),
    re.compile(rf"\b{_LINES},? (?:of|in) (?:the file )?{_NAMED}"),
    re.compile(rf"{_NAMED}(?:,? (?:at |on )?|:\s?| (?P<bracket>\()(?:at )?){_LINES}(?(bracket)\)?)"),
)
_DATA_SUFFIXES = (".json", ".toml", ".yaml", ".yml", ".xml", ".html", ".css", ".ini", ".cfg")
_LONGEST_QUOTE = 200
_MOST_FILES = 20


def bare_places(prose: Prose, snapshot: Snapshot) -> Iterator[Reference]:
    """Yield each place with the lines that it may mean. None is confirmed: that a file is long proves nothing."""
    written = (found for form in _FORMS for found in form.finditer(prose.running))
    done = 0
    for found in sorted(written, key=re.Match.start):
        if found.start() >= done and (reference := _reference(found, prose, snapshot)):
            done = reference.end
            yield reference


def looks_like_a_file(written: str) -> bool:
    name = written.rpartition("/")[2]
    if not re.search(r"\.[A-Za-z]\w*$", name) or written.startswith(("self.", "this.")):
        return False
    return "/" in written or name.endswith(_DATA_SUFFIXES) or hinted_role(name) is not Role.OTHER


def _reference(found: re.Match[str], prose: Prose, snapshot: Snapshot) -> Reference | None:
    """Return None for the likes of `localhost:8080`."""
    written = _path_in(found["spanned"] or found["plain"], snapshot)
    paths = snapshot.find(written)
    is_a_word = len(paths) > 1 and "." not in written and "/" not in written
    if written.startswith("//") or is_a_word or not (paths or looks_like_a_file(written)):
        return None
    start = found.start() + (0 if found["spanned"] or found.re is _FORMS[1] else found[0].index(written))
    # A mark must not land inside backticks, as in `see a.py:1 and b.py:2`.
    end = found.end() + (
        prose.running[found.end() : found.end() + 1] == "`" and prose.is_in_a_span(found.end() - 1)
    )
    reference = Reference(
        start, end, written, None, is_exact=bool(snapshot.exactly(written)), is_confirmed=False
    )
    files, text = list(map(snapshot.load, paths[:_MOST_FILES])), prose.text[start:end].replace("`", "")
    line, end_line = int(found["line"]), int(found["end"] or found["line"])
    if matches := tuple(filter(None, (_lines_of(file, line, end_line) for file in files))):
        return replace(reference, matches=matches)
    if not files:
        return replace(
            reference, problem=problem("unknown_path", text, "No file that was read has this path.")
        )
    longest = max(files, key=lambda file: len(file.lines))
    detail = f"{code_span(longest.path)} has {counted(len(longest.lines), 'line')}."
    return replace(
        reference, path=paths[0] if len(paths) == 1 else written, problem=problem("wrong_place", text, detail)
    )


def _path_in(text: str, snapshot: Snapshot) -> str:
    """Brackets and spaces may belong to the path, as in `app/(shop)/[id]`, or to the sentence around it."""
    tails = [text, *(text[found.end() :] for found in re.finditer(r"[(\[ ]", text))]
    known = next((tail for tail in tails if snapshot.find(tail)), None)
    balanced = (
        t for t in tails if " " not in t and t.count("(") + t.count("[") <= t.count(")") + t.count("]")
    )
    return known or next(balanced, text)


def _lines_of(file: SourceFile, line: int, end_line: int) -> Match | None:
    line, end_line = file.in_text(line, end_line)
    # Many editors number the empty line after a file's last line end.
    end_line -= line < end_line == len(file.lines) + 1
    if not 1 <= line <= end_line <= len(file.lines):
        return None
    return Match(file.place(line, end_line), file.lines[line - 1].strip()[:_LONGEST_QUOTE])
