"""Types against what they implement. A line that ends in `!` is a certain problem, and one in `?` a possible one."""

import pytest

from tests.checks.wholeness.marked import check_marks

CASES = {
    "python: a new abstract method": {
        "a.py": """
            from abc import ABC, abstractmethod
            class Store(ABC):
                «¦@abstractmethod
                def close(self): ...»
                def other(self): ...
        """,
        "b.py": """
            from a import Store
            from lib import Unknown
            class Disk(Store): ... # !
            class Between(Store): ...
            class Closes:
                def close(self): ...
            class Mixed(Closes, Between): ...
            class Assigned(Store):
                close = print
            class Foreign(Unknown, Store): ...
        """,
        "c.py": "from b import Between\nclass Deep(Between): ... # !\n",
    },
    "python: new classes, removed methods and other parameters": {
        "a.py": """
            from abc import ABC, abstractmethod
            class Store(ABC):
                @abstractmethod
                def put(self, key«¦, value»): ...
        """,
        "b.py": """
            from a import Store
            class Old(Store):
                def put(self, key): ... # !
            class Open(Store):
                def put(self, *args): ...
            class Emptied(Store): # !
                «def put(self, key): ...¦pass»
            class Broken(Store): ...
            «¦class Made(Store): ... # !
            Made()
            class Unused(Store): ... # ?
            class Tested(Store): ...
            with pytest.raises(TypeError):
                Tested()»
        """,
    },
    "typescript": {
        "a.ts": """
            export interface Store { put(key: string«, value: string¦»): void; «¦close(): void; flush?(): void» }
            export abstract class Base { «¦abstract run(): void;» }
            export interface Named { «¦rename: (to: string) => void» }
        """,
        "b.ts": """
            import { Store, Base, Named } from "./a";
            class Disk implements Store { // !
              put(key: string) {}
            }
            class Wide implements Store {
              put(key: string, value: string) {} // !
              close = () => {};
            }
            class Job extends Base {} // !
            abstract class Later extends Base {}
            class Foreign extends Error implements Store {}
            class File implements Named {} // !
            class Given implements Named { constructor(public rename: () => void) {} }
        """,
    },
    "go: a new method": {
        "go.mod": "module m\n",
        "a.go": """
            package m
            type Store interface {
                Put(key string)
                «¦Close()»
            }
            func Use(s Store) {}
        """,
        "b.go": """
            package m
            import "os"
            type Passed struct{} // !
            func (Passed) Put(key string) {}
            type Returned struct{} // !
            func (*Returned) Put(key string) {}
            type Asserted struct{} // !
            func (Asserted) Put(key string) {}
            type Unused struct{}
            func (Unused) Put(key string) {}
            type Wraps struct{ Store }
            type Foreign struct{ *os.File }
            func (Foreign) Put(key string) {}
            func NewPassed() Passed { return Passed{} }
        """,
        "c.go": "package m\nfunc run() { Use(NewPassed()); Use(Wraps{}); Use(Foreign{}); _ = Unused{} }\n",
        "d.go": "package m\nfunc open() (Store, error) { return &Returned{}, nil }\nvar _ Store = (*Asserted)(nil)\n",
    },
    "go: an implementation changes": {
        "go.mod": "module m\n",
        "a.go": "package m\ntype Store interface { Put(key string) }\nvar all = []Store{A{}, B{}, C{}}\n",
        "b.go": """
            package m
            type A struct{}
            func (A) Put(key string«¦, n int») {} // !
            type B struct{} // !
            «func (B) Put(key string) {}¦»
            type C struct{}
            func (C) Put(key «string¦int») {} // ?
        """,
    },
    "java": {
        "Store.java": """
            interface Store {
              void put(String key«¦, int n»);
              «¦default void flush() {}
              String toString();»
            }
        """,
        "Disk.java": """
            class Disk implements Store { // !
              @Override public void put(String key) {} // !
            }
        """,
        "Base.java": "abstract class Base implements Store { «¦public void put(String key, int n) {}» }\n",
        "Job.java": """
            class Job extends Base {
              Store s = new Store() { // !
                public void put(String key) {}
              };
            }
        """,
        "Foreign.java": "class Foreign extends lib.Base implements Store {}\n",
        "Fresh.java": "«¦class Fresh implements Store, Runnable {} // !»\n",
    },
    "java: another type": {
        "Store.java": "interface Store { void put(«String¦int» key); }\n",
        "Disk.java": "class Disk implements Store { // !\n  public void put(String key) {}\n}\n",
    },
    "kotlin": {
        "a.kt": """
            package p
            interface Store {
                «¦fun close()
                fun flush() {}»
            }
            interface Sized {
                «¦val size: Int»
            }
        """,
        "b.kt": """
            package p
            class Disk : Store // !
            class Wraps(s: Store) : Store by s
            abstract class Later : Store
            object One : Store // !
            class Bag : Sized // !
            class Box(«¦override »val size: Int) : Sized
        """,
    },
    "kotlin: an override takes its defaults from above": {
        "a.kt": """
            package p
            open class A {
                open fun send(a: Int = 1) {}
            }
            class B : A() {
                override fun send(a: Int) {}
            }
            «¦fun main() { B().send() }»
        """
    },
    "c#": {
        "I.cs": """
            interface IStore { «¦void Close(); void Flush() {}» }
            abstract class Base { public virtual void Run(«¦int n») {} }
        """,
        "B.cs": """
            class Disk : IStore, IDisposable { } // !
            class Explicit : IStore { «¦void IStore.Close() {}» }
            class Foreign : Stream, IStore { }
            partial class Generated : IStore { }
            class Job : Base {
              public override void Run() {} // !
            }
        """,
    },
    "rust": {
        "Cargo.toml": '[package]\nname = "m"\n',
        "src/lib.rs": """
            mod b;
            pub trait Store { «¦fn close(&self); fn flush(&self) {}» }
            pub trait Put { fn put(&self«¦, n: i32»); }
        """,
        "src/b.rs": """
            use crate::{Put, Store};
            struct Disk;
            impl Store for Disk {} // !
            impl Store for String { forward!(); }
            impl Put for Disk {
                fn put(&self) {} // !
            }
        """,
    },
}


@pytest.mark.parametrize("case", CASES)
def test_types_that_fall_short(case, broken):
    check_marks(broken, CASES[case])
