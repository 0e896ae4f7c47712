"""Calls against parameters. A line that ends in `!` must be a certain problem, and one in `?` a possible one."""

import pytest

from tests.checks.wholeness.marked import check_marks

# Each case is a project in which `«old¦new»` is the change.
CASES = {
    "python: a required parameter, through an alias and a module": {
        "a.py": "def fetch(url«¦, retries»): ...\n",
        "b.py": """
            import a
            from a import fetch as get
            get(1) # !
            a.fetch(url=1) # !
            get(*pair)
            get(1, **options)
            get(x for x in y) # !
        """,
    },
    "python: a default": {"a.py": "def f(a«¦, b=1, *c, d=2, **e»): ...\n", "b.py": "from a import f\nf(1)\n"},
    "python: keywords": {
        "a.py": "def f(«old¦new»=1): ...\ndef g(a«¦, /»): ...\ndef h(«¦*, »a): ...\ndef i(«a, b¦b, a»): ...\n",
        "b.py": """
            from a import f, g, h, i
            f(old=1) # !
            f(1)
            g(a=1) # !
            g(1)
            h(1) # !
            h(*many) # !
            h(a=1)
            i(1, b=2) # !
        """,
    },
    "python: an argument is taken out of a call, and no line is new": {
        "a.py": "def f(a, b): ...\nf( # !\n    1,\n«    2,\n¦»)\n"
    },
    "python: what was broken before": {
        "a.py": "def f(a«¦, b»): ...\n",
        "b.py": "from a import f\n«¦\n»f()\n",
    },
    "python: receivers": {
        "a.py": """
            class A:
                def m(self, a): ...
                @classmethod
                def c(cls, a): ...
                @staticmethod
                def s(a): ...
                def v(*args): ...
                @property
                def p(self): return print
        """,
        "b.py": """
            from a import A
            «¦a = A()
            a.m(1), A.m(a, 1), a.c(1), A.c(1), a.s(1), A.s(1), a.v(1, 2), a.p(1, 2)
            A.m(a) # !
            a.c() # !
            a.s(1, 2) # !
            A(1) # !»
        """,
    },
    "python: constructors are inherited": {
        "a.py": "class A:\n    def __init__(self«¦, size»): ...\n",
        "b.py": """
            from a import A
            class B(A): ...
            class C(A):
                def __init__(self):
                    super().__init__() # !
                    A.__init__(self) # !
        """,
        "c.py": "from b import B, C\nB() # !\nC()\n",
    },
    "python: the fields of a dataclass": {
        "a.py": """
            from dataclasses import dataclass, field
            from typing import ClassVar, NamedTuple
            @dataclass
            class A:
                x: int
                «¦y: int = field(repr=False)
                z: list = field(default_factory=list)
                w: int = field(init=False)
                v: ClassVar[int]»
            @dataclass(kw_only=True)
            class B(A):
                k: int
            class P(NamedTuple):
                «left¦start»: int
        """,
        "b.py": """
            from a import A, B, P
            A(1) # !
            B(1, k=2) # !
            P(left=1) # !
            «¦A(1, 2), B(1, 2, k=3), P(1)
            B(1, 2, [], 3) # !»
        """,
    },
    "python: what may rewrite a signature": {
        "a.py": """
            from lib import inject, Model, Meta
            @inject
            def f(db, a«¦, b»): ...
            class A(Model):
                x: int
            class B(metaclass=Meta): ...
            if old:
                def g(a): ...
            else:
                def g(a, b): ...
        """,
        "b.py": "from a import f, g, A, B\nf(0, 1) # ?\n«¦f(1), A(x=1), B(1), g(1), g(1, 2)»\n",
    },
    "python: wrong on purpose": {
        "a.py": "def f(a): ...\n",
        "testdata/wrong.py": "def g(a): ...\n«¦g() # ?»\n",
        "test_a.py": """
            from a import f
            «¦with pytest.raises(TypeError):
                f()
            self.assertRaises(TypeError, lambda: f())
            f()  # type: ignore[call-arg]
            try:
                f(1, 2)
            except TypeError:
                pass
            with pytest.raises(KeyError):
                f(1, 2, 3) # !»
        """,
    },
    "python: a subclass may be meant": {
        "a.py": """
            class A:
                def m(self): ...
                «¦def n(self): self.m(1) # ?»
            class B(A):
                def m(self, a=1): ...
        """
    },
    "python: a new method hides an inherited one, and a class is held or a method replaced": {
        "a.py": """
            class A:
                def m(self): ...
            class B(A):
                kind = A
                «¦def m(self, a): ... # ?
                def make(self): self.kind(1) # ?
                def n(self, a): ...
                def wrap(self):
                    self.n = partial(self.n, 1)
                    self.n() # ?»
        """,
        "b.py": "from a import B\nB().m() # !\n",
    },
    "python: an unknown receiver": {
        "a.py": "class A:\n    def launch(self«¦, when»): ...\n",
        "b.py": "def test(rocket):\n    rocket.launch() # ?\n",
    },
    "typescript: counts": {
        "a.ts": """
            export function f(a: number«¦, b: number») {}
            export const g = (a: number«¦, b?: number, c = 1, ...d: number[]») => {};
            export class A { constructor(«¦private x: number») {} m(this: A«, a: number¦») {} }
        """,
        "b.ts": """
            import { f, g, A } from "./a";
            f(1); // !
            f(...pair), g(1), f.call(null, 1, 2), f`text`;
            const a = new A(); // !
            a.m(1); // !
            class B extends A {
              constructor() { super(); } // !
            }
            // @ts-expect-error
            f(1);
        """,
    },
    "typescript: overloads, declared types and void": {
        "a.ts": """
            export function f(a: string): void;
            export function f(a: string, b: number, c: number): void;
            export function f(a: string, b?: number, c?: number) {}
            export const g: (a: number) => void = () => {};
            export class Box<T> { put(value: T) {} }
            «¦f("a"), f("a", 1, 2), g(1), new Box<void>().put();
            f("a", 1); // !»
        """
    },
    "javascript: a wrong count is only possible": {
        "a.js": "export function f(a«¦, b») {}\nexport function g() { return arguments[0]; }\n",
        "b.js": 'import { f, g } from "./a.js";\nf(1); // ?\n«¦f(), g(1);\nf(1, 2, 3); // ?»\n',
    },
    "components": {
        "a.ts": "export function f(«¦a: number») {}\n",
        "A.vue": '<script setup lang="ts">\nimport { f } from "./a";\nf(); // !\n</script>\n',
        "B.svelte": '<script>\nimport { f } from "./a";\nf(); // ?\n</script>\n',
        "C.astro": '---\nimport { f } from "./a";\nf(); // !\n---\n',
    },
    "go": {
        "go.mod": "module m\n",
        "a/a.go": """
            package a
            type T struct{}
            func (t T) M(«¦n int») {}
            func F(a«¦, b» int) {}
            func V(a int«¦, more ...int») {}
            func Two() (int, int) { return 1, 2 }
        """,
        "b.go": """
            package main
            import "m/a"
            func main() {
                t := a.T{}
                t.M() // !
                a.T.M(t) // !
                a.F(1) // !
                a.V(1)
                «¦a.F(a.Two())
                a.T.M(t, 1)
                a.V(1, list...)
                a.F(1, 2, 3) // !»
            }
        """,
    },
    "java": {
        "A.java": """
            class A {
              A(«¦int size») {}
              void m(int a) {}
              void m(int a, int b«¦, int c») {}
              void v(«¦String... rest») {}
            }
        """,
        "R.java": "record R(int a«¦, int b») {}\n",
        "E.java": "enum E {\n  X(1); // !\n  E(int a«¦, int b») {}\n}\n",
        "B.java": """
            class B extends A { // !
              void run(A a) {
                a.m(1); a.v();
                a.m(1, 2); // !
                new A(); // !
                new R(1); // !
              }
            }
        """,
    },
    "java: an overload from outside": {
        "A.java": """
            class A extends lib.Base { void send(int a) {} «¦void run() { send(); } // ?»
            }
        """
    },
    "kotlin": {
        "a.kt": """
            package p
            class A(val x: Int«¦, val y: Int») {
                fun m(«old¦new»: Int = 1) {}
            }
            fun retry(«¦times: Int = 1, »block: () -> Unit) {}
            fun gather(vararg parts: Int«¦, last: Int») {}
            fun String.shout(«¦times: Int») {}
        """,
        "b.kt": """
            package p
            class B : A(1) // !
            fun main(a: A, s: String) {
                A(1) // !
                a.m(old = 1) // !
                a.m(1)
                retry { }
                gather(1, 2) // !
                s.shout() // !
                «¦retry(2) { }
                gather(1, last = 2)
                A(x = 1, 2)
                retry(2) // !»
            }
        """,
    },
    "kotlin: what stands in for a constructor": {
        "a.kt": """
            package p
            class A(x: Int«¦, y: Int») {
                «¦companion object {
                    operator fun invoke(x: Int) = A(x, 0)
                }»
            }
            class B(x: Int«¦, y: Int»)
            «¦fun B(x: String) = B(0, 0)»
        """,
        "b.kt": 'package p\nval a = A(1)\n«¦val b = B("b")»\n',
    },
    "c#": {
        "A.cs": """
            class A {
              public A(«¦int size») {}
              public void M(int «old¦fresh» = 1, params int[] rest) {}
            }
            static class X { public static void Grow(this A a«¦, int by») {} }
            record R(int P«¦, int Q»);
            struct S { public S(int a) {} }
        """,
        "B.cs": """
            class B : A {
              B() : base() {} // !
              void Run(A a) {
                a.M(old: 1); // !
                a.M(); a.M(1, 2, 3);
                a.Grow(); // !
                X.Grow(a); // !
                new A { }; // !
                new R(1); // !
                «¦a.Grow(1); X.Grow(a, by: 1); new S();»
              }
            }
        """,
    },
    "rust": {
        "Cargo.toml": '[package]\nname = "m"\n',
        "src/lib.rs": """
            mod b;
            pub struct P(pub i32«¦, pub i32»);
            impl P { pub fn grow(&self«¦, by: i32») {} }
            pub fn f(«¦a: i32») -> bool { true }
        """,
        "src/b.rs": """
            use crate::{f, P};
            fn run(p: P) {
                p.grow(); // !
                P::grow(&p); // !
                P(1); // !
                assert!(f()); // !
                «¦P::grow(&p, 1); p.grow(1);»
            }
        """,
    },
}


@pytest.mark.parametrize("case", CASES)
def test_calls_that_do_not_fit(case, broken):
    check_marks(broken, CASES[case])
