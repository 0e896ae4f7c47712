"""What a rename changes in each language, and what it leaves."""

import pytest

from tests.features.edits.renaming.marked import check

GO_MOD = {"go.mod": "module example.com/shop\n"}

PYTHON = {
    "imports, an alias and the export list": (
        "fetch",
        {
            "a.py": '__all__ = ["«fetch»"]\ndef «fetch»():\n    """Like fetch."""\n    return «fetch»\n',
            "b.py": "from a import «fetch» as get\nimport a\nget()\na.«fetch»()  # fetch\n",
            "c.py": "from a import «fetch»\nx = «fetch»(«fetch»)\ndef f(fetch):\n    return fetch\n",
        },
    ),
    "a quoted type": (
        "Card",
        {"a.py": 'class «Card»:\n    def copy(self) -> "list[«Card»]":\n        print("a Card é", «Card»)\n'},
    ),
    "a type variable": (
        "T",
        {"a.py": 'from typing import TypeVar\n«T» = TypeVar("«T»")\ndef f(x: «T»): ...\n'},
    ),
    "overrides, from the middle, and their siblings": (
        "B.pay",
        {
            "a.py": "class A:\n    def «pay»(self): ...\nclass B(A):\n    def «pay»(self):\n        super().«pay»()\n",
            "b.py": "from a import A\nclass C(A):\n    def «pay»(self): ...\nC().«pay»()\n"
            "class Other:\n    def pay(self): ...\nOther().pay()\n",
        },
    ),
    "a property with its setter": (
        "total",
        {
            "a.py": "class A:\n    @property\n    def «total»(self): ...\n"
            "    @«total».setter\n    def «total»(self, value): ...\nA().«total» = 1\n"
        },
    ),
    "a parameter, in overrides and as a keyword": (
        "a.py:2:size",
        {
            "a.py": "class A:\n    def cut(self, «size»):\n        return «size»\n"
            "class B(A):\n    def cut(self, «size»): ...\nsize = 1\nB().cut(«size»=size)\n"
        },
    ),
    "a field as a keyword": (
        "Box.size",
        {
            "a.py": "from dataclasses import dataclass\n@dataclass\nclass Box:\n    «size»: int\nBox(«size»=1).«size»\n"
        },
    ),
    "a field, and not the parameter that fills it": (
        "Box.size",
        {
            "a.py": "class Box:\n    def __init__(self, size):\n        self.«size» = size\nBox(size=1).«size»\n"
        },
    ),
    "a function, and not the module of its name": (
        "fetch",
        {"fetch.py": "def «fetch»(): ...\n", "b.py": "from fetch import «fetch»\n«fetch»()\n"},
    ),
    "a mixin's method, with the one that it hides": (
        "Loud.pay",
        {
            "a.py": "class Loud:\n    def «pay»(self): ...\nclass Card:\n    def «pay»(self): ...\n",
            "b.py": "from a import Card, Loud\nclass Both(Loud, Card): ...\n",
        },
    ),
    "what a comprehension of its name runs over": (
        "a.py:1:n",
        {"a.py": "«n» = 3\nprint([n for n in range(«n»)])\n"},
    ),
    "a stub": ("a.py::fetch", {"a.py": "def «fetch»(): ...\n", "a.pyi": "def «fetch»() -> None: ...\n"}),
    "a global": ("count", {"a.py": "«count» = 0\ndef f():\n    global «count»\n    «count» += 1\n"}),
}
SCRIPTS = {
    "imports, exports and a shorthand": (
        "a.ts:1",
        {
            "a.ts": "function «fetchAll»() {}\nexport { «fetchAll», «fetchAll» as all };\n"
            "/** See {@link «fetchAll»}. */\nexport const api = { «fetchAll|fetchAll: renamed» };\napi.fetchAll();\n",
            "b.ts": "export { «fetchAll» } from './a';\nimport { «fetchAll» as get, all } from './a';\nget(all);\n",
            "c.ts": "import * as a from './a';\nconst { «fetchAll|renamed: fetchAll» } = a;\nfetchAll();\n",
        },
    ),
    "a property in shorthands": (
        "Box.size",
        {
            "a.ts": "export interface Box { «size»: number }\nconst size = 1;\n"
            "const box: Box = { «size|renamed: size» };\n"
            "function f({ «size|renamed: size» = 2 }: Box) { return size + box.«size» + box['«size»']; }\n"
            "const { «size»: width } = box;\n"
        },
    ),
    "a variable of a pattern": (
        "a.js:2:size",
        {"a.js": "export function f(box) {\n  const { «size|size: renamed» } = box;\n  return «size»;\n}\n"},
    ),
    "a parameter that is a property": (
        "Box.size",
        {
            "a.ts": "export class Box {\n  constructor(private «size»: number) { console.log(«size»); }\n"
            "  get() { return this.«size»; }\n}\n"
        },
    ),
    "a private member": (
        "#size",
        {
            "a.js": "export class Box {\n  «#size|#renamed» = 1;\n  get() { return this.«#size|#renamed»; }\n}\n"
        },
    ),
    "implementations": (
        "Card.pay",
        {
            "a.ts": "export interface Way { «pay»(): void }\nclass Card implements Way { «pay»() {} }\n"
            "class Cash implements Way { «pay»() {} }\nconst way: Way = { «pay»() {} };\nway.«pay»();\n"
        },
    ),
    "a type and a value of one name": (
        "Way",
        {
            "a.ts": "export const «Way» = 1;\nexport type «Way» = number;\n",
            "b.ts": "import { «Way» } from './a';\nconst way: «Way» = «Way»;\n",
        },
    ),
    "a type parameter, and not that of the base": (
        "a.ts:2:T",
        {"a.ts": "export interface A<T> { a: T }\ninterface B<«T»> extends A<«T»> { b: «T» }\n"},
    ),
    "CommonJS": (
        "a.js:1",
        {
            "a.js": "function «run»() {}\nmodule.exports = { «run» };\n",
            "b.js": "const { «run» } = require('./a');\nconst a = require('./a');\n«run»(a.«run»);\n",
        },
    ),
    "an assignment to exports": (
        "a.js:1",
        {"a.js": "function «run»() {}\nexports.«run» = «run»;\n", "b.js": "require('./a').«run»();\n"},
    ),
}
COMPILED = {
    "Go: an interface and all that implement it": (
        "Card.Pay",
        {
            "a.go": "package shop\ntype Way interface{ «Pay»() }\ntype Card struct{}\nfunc (Card) «Pay»() {}\n",
            "b.go": "package shop\ntype Cash struct{}\nfunc (Cash) «Pay»() {}\n"
            "func f(w Way, c Cash) { w.«Pay»(); c.«Pay»() }\n",
        }
        | GO_MOD,
    ),
    "Go: an embedded type is a field too": (
        "Base",
        {
            "a.go": "package shop\ntype «Base» struct{ N int }\ntype Card struct{ *«Base» }\n"
            "func f() int {\n\tc := Card{«Base»: &«Base»{}}\n\treturn c.«Base».N\n}\n"
        }
        | GO_MOD,
    ),
    "Go: a method that completes an interface once it is embedded": (
        "Way.Pay",
        {
            "a.go": "package shop\ntype Way interface {\n\t«Pay»()\n\tVoid()\n}\ntype Base struct{}\n"
            "func (Base) «Pay»() {}\ntype Card struct{ Base }\nfunc (Card) Void() {}\n"
        }
        | GO_MOD,
    ),
    "Java: an inherited method that implements an interface": (
        "Base.pay",
        {
            "Base.java": "class Base { public void «pay»() {} }\n",
            "Way.java": "interface Way { void «pay»(); }\n",
            "Card.java": "class Card extends Base implements Way {}\n",
        },
    ),
    "Java: a static import, and not its package": (
        "Card.pay",
        {
            "pay/Card.java": "package pay;\npublic class Card { public static void «pay»() {} }\n",
            "A.java": "import static pay.Card.«pay»;\nclass A { void f() { «pay»(); } }\n",
        },
    ),
    "Go: the variable of a type switch": (
        "a.go:3:v",
        {
            "a.go": "package shop\nfunc f(x any) any {\n\tswitch «v» := x.(type) {\n\tcase int:\n\t\treturn «v»\n"
            "\tdefault:\n\t\treturn «v»\n\t}\n}\n"
        }
        | GO_MOD,
    ),
    "Java: one overload, with its override": (
        "A.java:2",
        {
            "A.java": "class A {\n  void «pay»(int n) {}\n  void pay() { «pay»(1); }\n}\n",
            "B.java": "class B extends A {\n  @Override void «pay»(int n) { pay(); }\n}\n",
        },
    ),
    "Java: a nested class with its constructors": (
        "Inner",
        {
            "A.java": "class A {\n  static class «Inner» {\n    «Inner»() {}\n    «Inner»(int n) {}\n  }\n"
            "  Object o = new «Inner»();\n}\n"
        },
    ),
    "Java: a record's component": (
        "Box.size",
        {"Box.java": "record Box(int «size») {\n  int twice(Box b) { return «size» + b.«size»(); }\n}\n"},
    ),
    "Java: the accessors that Lombok writes": (
        "Box.size",
        {
            "Box.java": "@Data class Box {\n  int «size»;\n  int f(Box b) { return b.«getSize|getRenamed»(); }\n}\n"
        },
    ),
    "Rust: a field in shorthands": (
        "Box.size",
        {
            "src/lib.rs": "struct Box { «size»: u8 }\nfn f(size: u8) -> u8 {\n"
            "    let b = Box { «size|renamed: size» };\n"
            "    let Box { «ref size|renamed: ref size» } = b;\n    size + b.«size»\n}\n"
        },
    ),
    "Rust: a trait's method": (
        "Way.pay",
        {
            "src/lib.rs": "trait Way { fn «pay»(&self); }\nstruct Card;\nimpl Way for Card { fn «pay»(&self) {} }\n"
            "fn f(c: Card) { c.«pay»(); }\n"
        },
    ),
    "C#: a class with its constructor": (
        "Card",
        {"A.cs": "class «Card» {\n  public «Card»() {}\n  ~«Card»() {}\n  object o = new «Card»();\n}\n"},
    ),
    "Kotlin: a property, as a keyword and from Java": (
        "Box.size",
        {
            "Box.kt": "class Box(val «size»: Int)\nfun f() = Box(«size» = 1).«size»\n",
            "A.java": "class A {\n  int f(Box b) { return b.«getSize|getRenamed»(); }\n}\n",
        },
    ),
}
CASES = PYTHON | SCRIPTS | COMPILED


@pytest.mark.parametrize(("symbol", "files"), CASES.values(), ids=CASES)
def test_it_changes_each_place_that_means_the_symbol_and_no_other(project, symbol, files):
    is_exported = "go.mod" in files and symbol[0].isupper()
    check(project, symbol, "Renamed" if is_exported else "#renamed" if "#" in symbol else "renamed", files)


def test_an_alias_may_become_the_name(project):
    files = {"a.py": "def «fetch»(): ...\n", "b.py": "from a import «fetch» as load\nload()\n"}
    check(project, "fetch", "load", files)


def test_a_name_that_is_taken_only_elsewhere_is_free(project):
    files = {"a.py": "def load(): ...\ndef f():\n    «data» = 1\n    return «data»\nclass A:\n    load = 1\n"}
    check(project, "data", "load", files)


def test_a_type_parameter_may_have_the_name_of_its_bases(project):
    check(project, "T", "U", {"a.ts": "export interface A<U> { a: U }\ninterface B<«T»> extends A<«T»> {}\n"})


def test_a_method_may_join_overloads_that_take_other_arguments(project):
    files = {
        "A.java": "class A {\n  int load;\n  void load(int n) { «fetch»(); }\n  void «fetch»() { load(1); }\n}\n"
    }
    check(project, "fetch", "load", files)
