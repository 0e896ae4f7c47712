"""Small projects in which a line that ends in `@@ certainty kind` must be listed so, and no other line at all."""

import re

_MARK = re.compile(r" *@@ (.*)")


def check(project, symbol, files, **arguments):
    """Return the result, once its lines are found to be the marked ones. A mark may leave out the kind."""
    project.write({path: _MARK.sub("", text) for path, text in files.items()})
    expected = {
        f"{path}:{number}": found[1].split()
        for path, text in files.items()
        for number, line in enumerate(text.splitlines(), 1)
        if (found := _MARK.search(line))
    }
    result = project.call("usages", symbol=symbol, **arguments)
    listed = {
        f"{usage['path']}:{usage['line']}": [usage["certainty"], usage["kind"]] for usage in result["usages"]
    }
    assert {place: seen[: len(expected.get(place, seen))] for place, seen in listed.items()} == expected
    return result
