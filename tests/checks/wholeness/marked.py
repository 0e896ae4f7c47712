"""Projects that hold a change as `«old¦new»`, and mark the lines on which it must give a `signature` problem."""

import re
from textwrap import dedent

_CHANGE = re.compile(r"«(.*?)¦(.*?)»", re.S)
_MARK = re.compile(r"(?:#|//) ([!?])$")


def sides_of(project):
    texts = {path: dedent(text).lstrip("\n") for path, text in project.items()}
    before = {path: _CHANGE.sub(r"\1", text) for path, text in texts.items()}
    return before, {path: _CHANGE.sub(r"\2", text) for path, text in texts.items()}


def check_marks(broken, project):
    before, after = sides_of(project)
    expected = {
        (f"{path}:{number}", "certain" if mark[1] == "!" else "possible")
        for path, text in after.items()
        for number, line in enumerate(text.split("\n"), 1)
        if (mark := _MARK.search(line))
    }
    found = broken(before, {path: text for path, text in after.items() if text != before[path]})
    reported = {(place, certainty) for kind, place, certainty in found if kind == "signature"}
    assert reported == expected, f"Missed {expected - reported}, and did not expect {reported - expected}."
