"""Reading a reply as an agent would."""

import re

_EDIT = re.compile(
    r"^### Edit \d+: ([^\n]+)\n\nReplace this exact text:\n(`{3,})\n(.*?)\n\2\n\nWith this text:\n(`{3,})\n(.*?)\n\4$",
    re.M | re.S,
)


def edits_in(text):
    return [(path, old, new) for path, _, old, _, new in _EDIT.findall(text)]


def warnings_in(text):
    """Only those that come before all else."""
    return re.match(r"(?:⚠️ .*\n+)*", text)[0]


def after_warnings(text):
    return text.removeprefix(warnings_in(text))


def id_in(text):
    return re.search(r"\nReceipt: .* id ([0-9a-f]{12})$", text)[1]
