"""In a sample, `@@` is followed by all that the line calls, each as `Class.method` or `file:function`."""

import pytest

from tests.index.test_extract import indexed
from wideread.code.structure.calls import Callee, Calls
from wideread.code.structure.program import resolver_of

PYTHON = {
    "app/__init__.py": "from .store import *\n",
    "app/store.py": """
class Base:
    def __init__(self): self.check()        @@ Base.check
    def check(self): ...
    def save(self): ...
class Left(Base): ...
class Right(Base):
    def save(self): super().save()          @@ Base.save
class Store(Left, Right):
    @classmethod
    def open(cls): return cls()             @@ Base.__init__
    @property
    def twin(self) -> "Store | None": ...
def connect(): return Store()               @@ Base.__init__
def save(): ...
""",
    "main.py": """
import app.store
from app import Store, connect as dial
from requests import Session
class Mixed(Session, Store):
    def go(self): self.save()
class Service:
    def __init__(self, store: Store):
        self.store, self.other = None, None
        self.store = store
    def run(self, many: list[Store], unknown, dial):
        self.store.twin.save()              @@ Right.save
        unknown.save()
        many.save()
        dial()
        run()
        for each in many: each.check()      @@ Base.check
def main(flag):
    dial().save()                           @@ store:connect Right.save
    app.store.save()                        @@ store:save
    Store.open().check()                    @@ Store.open Base.check
    either = Store()                        @@ Base.__init__
    if flag: either = flag
    either.save()
    return map(lambda Store: Store(), [])
""",
}
JAVASCRIPT = {
    "lib/index.ts": "export * from './store.js'; export { default as make } from './make';",
    "lib/make.ts": "import { Store } from './store';\nexport default () => new Store(); @@ Base.constructor",
    "lib/store.ts": """
class Base { constructor() {} save() {} }
export class Store extends Base {
  load = () => this.save();                                 @@ Base.save
  each() { [].map(function () { this.save(); }); }
}
""",
    "old.js": """
function Queue() { this.clear(); }                          @@ Queue.clear
Queue.prototype.clear = function () {};
function helper() {}
module.exports = { Queue, helper, run() { helper(); } };    @@ old:helper
""",
    "one.js": "module.exports = function start() {};",
    "box.js": "class Box { open() {} }\nmodule.exports = Box;",
    "crate.js": """
const Box = require('./box');
class Crate extends Box { use() { this.open(); } }          @@ Box.open
new Box().open();                                           @@ box:Box Box.open
""",
    "main.ts": """
import * as lib from './lib';
import { Store, make } from './lib';
const { Queue, run } = require('./old');
const start = require('./one');
class App {
  constructor(private store: Store) {}
  async go(other, all: Store[]) {
    this.store.load();                                      @@ Store.load
    (await make()).save();                                  @@ make:default Base.save
    new lib.Store();                                        @@ Base.constructor
    new Queue().clear();                                    @@ old:Queue Queue.clear
    other.save(() => run());                                @@ default.run
    other.map(({ start }) => start());
    for (const one of all) one.each();                      @@ Store.each
  }
}
start();                                                    @@ one:start
""",
}
GO = {
    "go.mod": "module x.io/app",
    "store/a.go": "package store\ntype base struct{}\ntype Store struct{ base }\nfunc Open() (*Store, error) {}",
    "store/b.go": "package store\nfunc (b *base) Close() {}\nfunc (s *Store) Save() { s.Close() } @@ base.Close",
    "main.go": """package main
import "x.io/app/store"
func main() {
    s, err := store.Open()      @@ a:Open
    s.Save()                    @@ Store.Save
    err.Save()
    helper()                    @@ other:helper
}
""",
    "other.go": """package main
import "x.io/app/store"
func helper() {
    store := store.Open()       @@ a:Open
    store.Save()                @@ Store.Save
}
""",
}
JAVA = {
    "a/Base.java": "package a; public class Base { protected void log() {} public static void util() {} }",
    "a/Repo.java": "package a; public class Repo { public Repo() {} int size; int size() {} }",
    "b/Main.java": """package b;
import a.*;
import static a.Base.util;
class Main extends Base {
    Repo repo;
    void run(Object other) {
        log();                          @@ Base.log
        repo.size();                    @@ Repo.size
        var made = new Repo();          @@ Repo.Repo
        made.size();                    @@ Repo.size
        other.size();
    }
}
class Other { void go() { util(); } }   @@ Base.util
""",
    "b/App.kt": """package b
import a.Repo
class App(val repo: Repo) {
    fun go() {
        repo.size()                     @@ Repo.size
    }
}
fun main() {
    val app = App(Repo())               @@ Repo.Repo App.App
    app.go()                            @@ App.go
}
""",
}
RUST = {
    "Cargo.toml": "[package]\nname = 'app'\nedition = '2021'",
    "src/store.rs": """
pub struct Store;
impl Store {
    pub fn open() -> Result<Self, Error> { Self::check() }  @@ Store.check
    fn check() {}
    pub fn save(&self) {}
}
pub fn init() {}
""",
    "src/main.rs": """
mod store;
use store::Store;
fn main() {
    store::init();                  @@ store:init
    let s = Store::open()?;         @@ Store.open
    s.save();                       @@ Store.save
    let maybe = Store::open();      @@ Store.open
    maybe.save();
}
""",
}
C = {
    "util.h": "int shared(void);",
    "util.c": '#include "util.h"\nstatic int own(void) {}\nint shared(void) { own(); } @@ util:own\nint stray(void) {}',
    "main.c": """#include "util.h"
static int own(void) {}
int main(void) {
    own();          @@ main:own
    shared();       @@ util:shared
    stray();
}
""",
    "shape.hpp": "namespace geo { class Shape { public: void draw(); void fill(); }; }",
    "shape.cpp": """#include "shape.hpp"
namespace geo {
void Shape::fill() {}
void Shape::draw() { fill(); }              @@ Shape.fill
}
void paint(geo::Shape *s) { s->draw(); }    @@ Shape.draw
""",
}


@pytest.mark.parametrize("files", [PYTHON, JAVASCRIPT, GO, JAVA, RUST, C], ids=lambda files: list(files)[-1])
def test_calls_resolve_where_they_are_sure_and_nowhere_else(project, files):
    lines = {path: [line.partition("@@") for line in text.split("\n")] for path, text in files.items()}
    project.write({path: "\n".join(code for code, _, _ in lines[path]) for path in files})
    with indexed(project) as index:
        resolver = resolver_of(index)
    calls = Calls(resolver, include_external=False)

    def name(called):
        owner = resolver.hierarchy.owner_of(called)
        stem = called.path.rpartition("/")[2].partition(".")[0]
        return f"{owner.name}.{called.name}" if owner else f"{stem}:{called.name}"

    assert {
        (path, call.line, name(call.callee.definition))
        for path, file in resolver.files.items()
        for each in file.in_file
        if each.name or each is file
        for call in calls.made_by(Callee(each))
    } == {
        (path, number, called)
        for path in files
        for number, (_, _, expected) in enumerate(lines[path], 1)
        for called in expected.split()
    }
