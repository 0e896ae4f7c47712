"""The renames that are refused, each with its cause."""

import pytest

from tests.features.edits.renaming.marked import refused

FETCH = {"a.py": "def fetch(): ...\n"}
GO = {"go.mod": "module example.com/shop\n", "a.go": "package shop\nfunc Fetch() {}\n"}

REFUSALS = {
    "the same name": ("fetch", "fetch", FETCH, "already called"),
    "no name": ("fetch", "a.b", FETCH, "not a name in Python"),
    "an empty name": ("fetch", "", FETCH, "must not be empty"),
    "a digit first": ("fetch", "1st", FETCH, "not a name in Python"),
    "a keyword": ("fetch", "lambda", FETCH, "reserved in Python"),
    "nothing defined": ("absent", "load", FETCH, "does not define"),
    "several fit": (
        "fetch",
        "load",
        FETCH | {"b.py": "def fetch(): ...\n"},
        "fetch at a.py:1, function fetch at b.py:1",
    ),
    "a constructor": ("__init__", "make", {"a.py": "class A:\n    def __init__(self): ...\n"}, "constructor"),
    "an unresolved language": ("fetch", "load", {"a.rb": "def fetch\nend\n"}, "not resolved in Ruby"),
    "a sibling": ("fetch", "load", {"a.py": "def fetch(): ...\nload = 1\n"}, "already defined at a.py:2"),
    "two variables": ("x", "y", {"a.py": "def f(x):\n    y = 1\n"}, "already defined at a.py:2"),
    "an unused import": (
        "fetch",
        "load",
        {"a.py": "from json import load\ndef fetch(): ...\n"},
        "imported at a.py:1",
    ),
    "a definition beside its import": (
        "fetch",
        "load",
        FETCH | {"b.py": "from a import fetch\ndef load(): ...\n"},
        "already defined at b.py:2",
    ),
    "an import beside its import": (
        "fetch",
        "load",
        FETCH | {"b.py": "from a import fetch\nfrom json import load\n"},
        "already imported at b.py:2",
    ),
    "a local that would capture it": (
        "fetch",
        "load",
        {"a.py": "def fetch(): ...\ndef f(load):\n    return fetch()\n"},
        "at a.py:3 would mean the variable at a.py:2",
    ),
    "a built-in that it would hide": (
        "fetch",
        "len",
        {"a.py": "def fetch(): ...\nlen([])\n"},
        "else at a.py:2",
    ),
    "an outer name that it would hide": (
        "x",
        "load",
        {"a.py": "def load(): ...\ndef f(x):\n    return load()\n"},
        "else at a.py:3",
    ),
    "a subclass's member": (
        "A.fetch",
        "load",
        {"a.py": "class A:\n    def fetch(self): ...\nclass B(A):\n    def load(self): ...\n"},
        "already defined at a.py:4",
    ),
    "a member of a base that it is mixed with": (
        "A.fetch",
        "load",
        {
            "a.py": "class A:\n    def fetch(self): ...\nclass B:\n    def load(self): ...\nclass C(A, B): ...\n"
        },
        "already defined at a.py:4",
    ),
    "another export's name": (
        "f",
        "g",
        {"a.ts": "export function f() {}\nfunction h() {}\nexport { h as g };\n"},
        "one of the names of a.ts",
    ),
    "a name that comes by another star": (
        "fetch",
        "load",
        FETCH | {"b.py": "def load(): ...\n", "c.py": "from a import *\nfrom b import *\n"},
        "one of the names of c.py",
    ),
    "a star import": ("fetch", "_fetch", FETCH | {"b.py": "from a import *\nfetch()\n"}, "`import *`"),
    "a mangled name": ("A.n", "__n", {"a.py": "class A:\n    n = 1\nA().n\n"}, "private to its class"),
    "another file of the package": ("Fetch", "Load", GO | {"b.go": "package shop\nvar Load = 1\n"}, "b.go:2"),
    "a package that a neighbour imports": (
        "Fetch",
        "fmt",
        GO | {"b.go": 'package shop\nimport "fmt"\n'},
        "b.go:2",
    ),
    "a lost capital": (
        "Fetch",
        "fetch",
        GO | {"cmd/main.go": 'package main\nimport "example.com/shop"\nfunc main() { shop.Fetch() }\n'},
        "another package at cmd/main.go:3",
    ),
    "a lost capital that tests need": (
        "Fetch",
        "fetch",
        GO | {"a_test.go": 'package shop_test\nimport "example.com/shop"\nfunc f() { shop.Fetch() }\n'},
        "another package at a_test.go:3",
    ),
    "a component that would be an element": (
        "Card",
        "card",
        {"a.jsx": "export function Card() {}\nconst a = <Card />;\n"},
        "a.jsx:2 would mean something from outside",
    ),
    "an overload that it would equal": (
        "fetch",
        "load",
        {"A.java": "class A {\n  void fetch(int a) {}\n  void load(int b) {}\n}\n"},
        "already defined at A.java:3",
    ),
    "a field that a parameter would hide": (
        "size",
        "n",
        {"A.java": "class A {\n  int size;\n  int f(int n) { return size + n; }\n}\n"},
        "A.java:3 would mean the variable",
    ),
    "a class of the package": (
        "A",
        "B",
        {"p/A.java": "package p;\nclass A {}\n", "p/B.java": "package p;\nclass B {}\n"},
        "p/B.java:2",
    ),
    "what every object has": (
        "fetch",
        "hashCode",
        {"A.java": "class A { void fetch() {} }\n"},
        "every object",
    ),
    "a marked override": (
        "run",
        "go",
        {"A.java": "class A implements Runnable {\n  @Override\n  public void run() {}\n}\n"},
        "A.run at A.java:3 overrides or implements a member from outside",
    ),
    "a foreign trait": (
        "drop",
        "end",
        {"src/lib.rs": "struct A;\nimpl Drop for A { fn drop(&mut self) {} }\n"},
        "from outside the project",
    ),
}


@pytest.mark.parametrize(("symbol", "new_name", "files", "cause"), REFUSALS.values(), ids=REFUSALS)
def test_a_refusal_names_its_cause(project, symbol, new_name, files, cause):
    assert cause in refused(project, symbol, new_name, files)
