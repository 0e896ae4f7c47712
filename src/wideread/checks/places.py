"""The places that a text gives with no quote, such as `a.py:12` or "line 12 of `a.py`", and whether they exist."""

import re
from collections.abc import Iterator
from dataclasses import replace

from wideread.checks.prose import Prose, Sentence
from wideread.checks.references import Match, Reference, problem
from wideread.domain.markdown import code_span
from wideread.domain.source import SourceFile
from wideread.domain.text import counted
from wideread.index.hints import Role, hinted_role
from wideread.workspace.snapshot import Snapshot

UNSPACED_LETTER = r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"
"""Chinese, Japanese and Korean words touch the name or the path beside them."""

_NUMBERS = r"L?(?P<line>\d{1,9})(?:[-\u2013]L?(?P<end>\d{1,9}))?"
_LINES = rf"(?:[Ll]ines? |(?=L\d)){_NUMBERS}(?!\w|[.,]\d)"
_CHARACTER = r"[\w.\-/\\@+$~()\[\]]"
_NAMED = r"(?:`(?P<spanned>[^`\s:]{1,250})`|(?<![\w./`-])(?P<plain>[\w./-]{1,250}\.[A-Za-z]\w*))"
# a.py:12, a.py:12:5, a.py#L12-L20
_JOINED = re.compile(
    rf"(?:`(?P<spanned>[^`\s:][^`\n:]{{0,250}}?)|(?<!{_CHARACTER})(?P<plain>{_CHARACTER}{{1,250}}))"
    rf"(?::|#(?=L)){_NUMBERS}(?::\d+)?(?![A-Za-z0-9_]|\.\d)(?(spanned)`)"
)
# line 12 of a.py
_LINE_FIRST = re.compile(rf"\b{_LINES},? (?:of|in) (?:the file )?{_NAMED}")
# a.py at line 12, a.py (lines 12-20), a.py L12, and a traceback's "a.py", line 12
_FILE_FIRST = re.compile(
    rf"""{_NAMED}(?:"?,? (?:at |on )?|:\s?| (?P<bracket>\()(?:at )?){_LINES}(?(bracket)\)?)"""
)
# "(line 12)" or "- L12:", in a list whose lead names the file
_LINE_ALONE = re.compile(rf"(?:(?<=\()|(?<=[-*] )|(?<=\*\*)){_LINES}(?=[):*])")
# More lines of the file just named, as in a.py:3, 9 and 14. A number before a word counts something else.
_FURTHER_LINE = re.compile(
    rf"(?:,? and|,|/) ?(?P<place>(?P<tick>`?):?{_NUMBERS}(?P=tick))(?![.,]\d\d\d)(?= *(?:$|[^\w\s%`]|and |in ))",
    re.M,
)
# The end of a file's name, which a method's call is not.
_A_FILE = re.compile(r"\w\.[a-z]{1,4}\b(?![(.]\w|\()")
_LABEL = re.compile(r"(?:(?:In|File:?) )?`?(?P<path>[^`\s:]+)`?:?")
_DATA_SUFFIXES = (".json", ".toml", ".yaml", ".yml", ".xml", ".html", ".css", ".ini", ".cfg")
_LONGEST_QUOTE = 200
_MOST_FILES = 20


def bare_places(prose: Prose, snapshot: Snapshot) -> Iterator[Reference]:
    """Yield each place with the lines that it may mean. None is confirmed: that a file is long proves nothing."""
    written = (
        found
        for form in (_JOINED, _LINE_FIRST, _FILE_FIRST, _LINE_ALONE)
        for found in form.finditer(prose.running)
    )
    done = 0
    for found in sorted(written, key=re.Match.start):
        reference = _reference(found, prose, snapshot) if found.start() >= done else None
        while reference:
            done = reference.end
            yield reference
            further = _FURTHER_LINE.match(prose.running, done) if snapshot.find(reference.path) else None
            reference = further and _placed(reference.path, further, further.span("place"), prose, snapshot)


def looks_like_a_file(written: str) -> bool:
    name = written.rpartition("/")[2]
    if not re.search(r"\.[A-Za-z]\w*$", name) or written.startswith(("self.", "this.")):
        return False
    return "/" in written or name.endswith(_DATA_SUFFIXES) or hinted_role(name) is not Role.OTHER


def _reference(found: re.Match[str], prose: Prose, snapshot: Snapshot) -> Reference | None:
    """Return None for the likes of `localhost:8080`."""
    if found.re is _LINE_ALONE:
        written = _file_of_the_list(prose.sentence_at(found.start()), snapshot)
    else:
        written = _path_in(found["spanned"] or found["plain"], snapshot)
    if not written:
        return None
    paths = snapshot.find(written)
    is_a_word = len(paths) > 1 and "." not in written and "/" not in written
    if written.startswith("//") or is_a_word or not (paths or looks_like_a_file(written)):
        return None
    starts_with_the_path = found.re in (_JOINED, _FILE_FIRST) and found["plain"]
    start = found.start() + (found[0].index(written) if starts_with_the_path else 0)
    # A mark must not land inside backticks, as in `see a.py:1 and b.py:2`.
    end = found.end() + (
        prose.running[found.end() : found.end() + 1] == "`" and prose.is_in_a_span(found.end() - 1)
    )
    return _placed(written, found, (start, end), prose, snapshot)


def _placed(
    written: str, numbers: re.Match[str], span: tuple[int, int], prose: Prose, snapshot: Snapshot
) -> Reference:
    """Return the reference to some lines of the file whose path is `written`."""
    paths = snapshot.find(written)
    reference = Reference(*span, written, None, is_exact=bool(snapshot.exactly(written)), is_confirmed=False)
    files, text = list(map(snapshot.load, paths[:_MOST_FILES])), reference.label(prose)
    line, end_line = int(numbers["line"]), int(numbers["end"] or numbers["line"])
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


def _file_of_the_list(item: Sentence, snapshot: Snapshot) -> str:
    """Return the file of an item that names none, if its lead is no more than a label such as "In `a.py`:"."""
    label = _LABEL.fullmatch(item.lead.words) if item.lead else None
    if not label or len(snapshot.find(label["path"])) != 1:
        return ""
    return "" if _A_FILE.search(item.words) else label["path"]


def _path_in(text: str, snapshot: Snapshot) -> str:
    """Brackets and spaces may belong to the path, as in `app/(shop)/[id]`, or to the sentence around it."""
    tails = [text, *(text[found.end() :] for found in re.finditer(rf"[(\[ ]|{UNSPACED_LETTER}+", text))]
    known = next((tail for tail in tails if tail and snapshot.find(tail)), None)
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
