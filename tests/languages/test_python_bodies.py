"""Emptying function bodies saves time, and must change no symbol."""

import argparse
import inspect
import textwrap

import pytest

from wideread.languages.parse import find_symbols, parse
from wideread.languages.python.symbols import SYMBOLS, without_bodies
from wideread.languages.symbols import SymbolWalk

TRAPS = {
    "a string that is indented less": 'def f():\n    x = """\ndef g():\n    pass\n"""\n\ndef h():\n    pass\n',
    "a function in a string": 'class A:\n  a = """\ndef f():\n  x\n  """\n  b = """\ndef g():\n"""\n  c = 1\n',
    "a bracket that is indented less": "def f():\n    x = [\n1]\n    return x\ny = 2\n",
    "a comment that ends the first line": "def f(a,  # note:\n      b):\n    pass\n\ndef g():\n    pass\n",
    "a comment at the margin": "def f():\n    a = 1\n# why\n    b = 2\n\n@d\ndef g():\n    pass\n",
    "a comment at the end": "def f():\n    a = 1\n    # more\n\ndef g():\n    pass",
    "definitions inside": "def f():\n    class A:\n        def g(self):\n            pass\n",
    "a line of spaces": "def f():\n    if a:\n  \n        def g():\n            pass\n",
    "tabs": "class A:\n\tasync def f(\n\t\tself,\n\t) -> int:\n\t\ta = 1\n\n\t\treturn a\n",
    "a syntax error": "def f():\n    a = 1\n\ndef g(:\n    pass\n\ndef h():\n    pass\n",
    "argparse": inspect.getsource(argparse),
    "textwrap": inspect.getsource(textwrap),
}


@pytest.mark.parametrize("name", TRAPS)
def test_the_symbols_are_those_of_the_whole_text(name):
    quickly = find_symbols("a.py", TRAPS[name])
    whole = SymbolWalk(TRAPS[name].encode(), SYMBOLS).run(parse("a.py", TRAPS[name]).root_node)
    assert quickly == whole != []


def test_a_body_leaves_only_its_lines():
    assert without_bodies(b"def f():\n    a = 1\n\n    return a\n") == b"def f():\n    (\n\n)\n"
