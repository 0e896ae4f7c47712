"""Small projects in which `«word»` must become the new name, `«old|new»` must become `new`, and all else must stay.

A line that ends in `@@` must be a problem, and no other line.
"""

import re

_CHANGE = re.compile(r"«([^|»]*)(?:\|([^»]*))?»")
_DOUBT = re.compile(r" *@@$", re.M)


def write(project, files):
    return project.write({path: _CHANGE.sub(r"\1", _DOUBT.sub("", text)) for path, text in files.items()})


def check(project, symbol, new_name, files, **arguments):
    """Return the proposal, once all its edits have been applied and found to be the marked ones."""
    proposal = write(project, files).call("rename_symbol", symbol=symbol, newName=new_name, **arguments)
    doubted = {
        (path, number)
        for path, text in files.items()
        for number, line in enumerate(text.split("\n"), 1)
        if _DOUBT.search(line)
    }
    assert {(problem["path"], problem.get("line")) for problem in proposal["problems"]} == doubted, proposal[
        "problems"
    ]
    assert (proposal["rejected"], proposal["complete"]) == ([], not doubted)
    project.call("apply_edits", id=proposal["id"], only=list(range(1, len(proposal["edits"]) + 1)))
    assert {path: (project.root / path).read_bytes().decode() for path in files} == {
        path: _CHANGE.sub(lambda found: found[2] or new_name, _DOUBT.sub("", text))
        for path, text in files.items()
    }
    return proposal


def refused(project, symbol, new_name, files):
    """Return the message of the error."""
    error = write(project, files).error("rename_symbol", symbol=symbol, newName=new_name)
    assert error["type"] == "INVALID_ARGUMENT"
    return error["message"]
