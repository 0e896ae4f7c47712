"""What a language makes of a name: which names it allows, and to which it gives a meaning of its own."""

from typing import NamedTuple

NEVER = "(?!)"


class Naming(NamedTuple):
    """One language's rules for names. Lists of words are separated by spaces, and the rest are patterns."""

    reserved: str
    form: str = r"[^\W\d]\w*"
    members_may_be_reserved: bool = False
    universal: str = ""
    """The methods that every object has."""
    sought: str = NEVER
    """The start of a name by which the runtime or a test runner finds a definition."""
    implemented: str = NEVER
    """The names of methods that the language or its standard library calls, although no base declares them."""
    override_mark: str = NEVER
    marks_all_overrides: bool = False
    """Whether the mark is required, even to implement an interface."""
    by_string: str = NEVER
    """Found on a line in which a string may name what a module defines."""
    has_keyword_arguments: bool = False
    capital_exports: bool = False
    underscore_hides: bool = False
    """Whether an import of all of a module's names leaves out those that start with an underscore."""
    file_bears_its_name: bool = False
    """Whether a top-level type must be in a file of its own name."""
    stub_ending: str = ""
    """The ending of a file that declares again what the file beside it defines."""
    callers: tuple[str, ...] = ()
    """The titles of the languages without an index of names whose code can use this one's definitions."""
