"""Python's rules for names."""

import keyword

from wideread.languages.naming import Naming

NAMING = Naming(
    reserved=" ".join([*keyword.kwlist, "__debug__"]),
    sought=r"__\w+__$|test|Test|pytest_\w+|pytestmark$|(?:setup|teardown)_(?:module|class|method|function)$",
    override_mark=r"@(?:\w+\.)?override\b",
    by_string=r"""attr|patch|import|globals|__all__|\b[A-Z]\w*\[|^["']""",
    has_keyword_arguments=True,
    underscore_hides=True,
    stub_ending=".pyi",
    callers=("Cython", "Jupyter"),
)
