import re
from pathlib import Path

import wideread

POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]*\}+)\+")


def test_no_group_has_a_possessive_quantifier():
    """Python before 3.11.5, which Debian 12 has, matches those wrongly. Write `(?>(?:...)*)` instead."""
    sources = Path(wideread.__file__).parent.rglob("*.py")
    assert [file.name for file in sources if POSSESSIVE_GROUP.search(file.read_text("utf-8"))] == []
