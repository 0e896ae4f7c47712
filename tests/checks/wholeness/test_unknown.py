"""New code that uses a name which nothing provides. A line of new code says in a comment what it should get."""

import re

import pytest

STORE = "class Store:\n    def load(self):\n        return 1\n\ndef opened():\n    return Store()\n"
PYTHON = {"store.py": STORE}
SCRIPT = "export class Store {\n  load() { return 1 }\n}\nfunction inner() {}\n"
TYPESCRIPT = {"package.json": '{"dependencies": {"zod": "3", "@sveltejs/kit": "2"}}', "store.ts": SCRIPT}
COMMONJS = {"store.js": "function load() {}\nmodule.exports = { load }\n", "setup.js": "global.db = 1\n"}
GO = {
    "go.mod": "module example.com/app\n\ngo 1.22\n\nrequire example.com/yaml-tools v1.0.0\n",
    "store/store.go": "package store\n\ntype Base struct{}\ntype Store struct {\n\tBase\n\tSize int\n}\n\n"
    "func Open() *Store { return nil }\nfunc (s *Store) Load() {}\n",
    "other.go": "package main\n\nfunc beside() {}\n",
}
JAVA = {"app/Store.java": "package app;\npublic class Store {\n  public void load() {}\n}\n"}
KOTLIN = {"app/Store.kt": "package app\n\nclass Store {\n    fun load() {}\n}\n\nfun Store.flush() {}\n"}
CSHARP = {"Store.cs": "namespace App;\npublic class Store {\n  public void Load() {}\n}\n"}
RUST = {
    "Cargo.toml": '[package]\nname = "app"\nedition = "2021"\n',
    "src/store.rs": "#[derive(Clone)]\npub struct Store { pub size: u8 }\nimpl Store {\n    pub fn load(&self) {}\n}\n",
}


def summary(problems):
    return sorted((found.line, found.certainty, found.text) for found in problems)


NEW_FILES = {
    "python": (PYTHON, "app.py", """\
import missing_module  # certain missing_module
import os.path
import store
from store import (
    Store,
    Shop,  # certain Shop
)
from .nowhere import thing  # certain .nowhere
try:
    import speedups  # possible speedups
except ImportError:
    pass

def first[T](items: list[T], *rest, key=None, **more) -> T:
    local = [item for item in items if (seen := item)]
    print(sys.argv, sep=seen, end=os.sep)  # certain sys
    store.closed()  # certain closed
    Store().save()  # certain save
    store.opened().load()
    return helper(local, rest, key, more, thing)  # certain helper

class Shelf:
    size = 1
    double = size * 2

    def fill(self):
        self.count = lambda step=1, *steps: (step, steps)
        self.empty()  # certain empty
        return self.count, local, fill  # certain local fill
"""),
    "python that makes names": (PYTHON, "app.py", """\
from os.path import *
from store import Store
import argparse

class Loose:
    def __getattr__(self, name): ...

class Parser(argparse.ArgumentParser):
    def run(self):
        self.parse_args()

class SavingMixin:
    def save(self):
        self.write()  # possible write

held = Store()
held.extra = 1
Loose().anything(held.extra)
join("a")  # possible join
join("b")
"""),
    "a star import of the project": (PYTHON, "app.py", "from store import *\nopened()\nclosed()  # certain closed\n"),
    "a syntax error": (PYTHON, "app.py", "helper()  # possible helper\n\ndef (:\n"),
    "a package beside a manifest": (
        {"requirements.txt": "PyYAML==6\n", "old.py": "import numba\n"},
        "app.py",
        "import yaml, numba\nimport leftpad  # possible leftpad\n",
    ),
    "typescript": (TYPESCRIPT | {"env.d.ts": "declare const version: string\n"}, "app.tsx", """\
import { z } from 'zod'
import pad from 'left-pad' // possible left-pad
import { Store, Shop } from './store' // certain Shop
import { inner } from './store' // certain inner
import whole from './store' // certain default
import { gone } from './nowhere' // certain ./nowhere
import { made } from './dist/made.js' // possible ./dist/made.js
type Item<T> = T extends Array<infer U> ? U : ScrollBehavior
const store: Storee = new Store() // possible Storee
outer: for (const { key: renamed, ...rest } of []) { console.log({ label: renamed, rest }); break outer }
new Store().save() // certain save
describe('it', () => expect(version).toBe(new HTMLDivElement()))
if (typeof injected !== 'undefined') injected()
export const page = <main title={title}><Missing /></main> // certain title Missing
export const options = { absent } // certain absent
"""),
    "commonjs": (COMMONJS, "app.js", """\
const { load, save } = require('./store') // certain save
const store = require('./store')
store.flush(db) // certain flush
path.join(__dirname, load()) // certain path
"""),
    "vue": (TYPESCRIPT, "App.vue", """\
<template><p @click="shown">{{ other }}</p></template>
<script setup lang="ts">
const props = defineProps<{ size: number }>()
const count = ref(props.size) // certain ref
</script>
"""),
    "nuxt": ({"package.json": '{"dependencies": {"nuxt": "3"}}'}, "App.vue", """\
<script setup>
ref(1) // possible ref
</script>
"""),
    "svelte": (TYPESCRIPT, "App.svelte", """\
<script>
  import { page } from '$app/stores'
  let count = $state(0)
  $: double = count * 2
  onMount(() => console.log($page, double)) // certain onMount
</script>
"""),
    "astro": (TYPESCRIPT, "page.astro", """\
---
const { id } = Astro.props
getEntry(id) // certain getEntry
---
<p>{id}</p>
"""),
    "go": (GO, "main.go", """\
package main

import (
	"example.com/app/nowhere" // certain example.com/app/nowhere
	"example.com/app/store"
	"github.com/some/pad" // certain github.com/some/pad
)

type List[T any] struct{ items []T }

func (l List[T]) First() T { return l.items[0] }

func main() {
	held := store.Open()
	held.Save(held.Base, held.Size) // certain Save
	store.Close()                   // certain Close
	_ = store.Store{Size: 1, Weight: 2} // certain Weight
	fmt.Println(nowhere.A, pad.B)   // certain fmt
again:
	beside()
	helper() // certain helper
	goto again
}
"""),
    "go with unseen names": (GO, "main.go", """\
package main

import "example.com/yaml-tools"

func main() { yaml.Load() } // possible yaml
"""),
    "a dot import": (GO, "main.go", """\
package main

import . "fmt"

func main() { Println() } // possible Println
"""),
    "java": (JAVA, "app/App.java", """\
package app;
import app.Shop; // certain app.Shop
import app.nowhere.Thing; // possible app.nowhere
import static app.Store.flush; // certain flush
class App {
  enum Mode { ON }
  int run(Store store, Mode mode) throws NoSuchFieldException {
    List<String> names = null; // certain List
    store.save(store.hashCode(), Mode.valueOf("ON")); // certain save
    outer: switch (mode) { case ON: break outer; }
    java.util.Objects.hash(names);
    return helper(count); // certain helper count
  }
}
class Worker extends Thread {
  void work() { yieldNow(); } // possible yieldNow
}
"""),
    "lombok": (JAVA, "app/Item.java", """\
package app;
@lombok.Builder
class Item {
  Object copy() { return Item.builder(); }
}
"""),
    "kotlin": (KOTLIN, "app/App.kt", """\
package app

import app.Shop // certain app.Shop

fun run(store: Store, other: Storee): Int { // possible Storee
    store.flush()
    store.save() // certain save
    store.let { println(it) }
    val text = buildString { append(length) }
    return count + text.length // certain count
}
"""),
    "c#": (CSHARP, "App.cs", """\
using System.Text;
using Nowhere.Tools; // possible Nowhere.Tools
namespace App;
class Program {
  int Size { get; set; }
  int Run(Store store, Storee other) { // possible Storee
    var text = new StringBuilder(capacity: Size);
    var pair = new { Name = store.ToString() };
    return Helper(count); // certain Helper count
  }
}
"""),
    "a member in c#": (CSHARP, "App.cs", """\
namespace App;
class A {
  void Run(Store s) => s.Save(); // certain Save
}
"""),
    "rust": (RUST, "src/main.rs", """\
mod store;
mod nowhere; // certain nowhere
use crate::store::{Shop, Store}; // certain Shop
macro_rules! twice { ($value:expr) => { $value * hidden }; }
fn run<'a>(store: &'a Store) -> u8 {
    store.clone().load();
    store.save(); // certain save
    let names: HashMap<u8, u8> = Default::default(); // certain HashMap
    println!("{} {label}", count, label = store.size); // certain count
    'outer: loop { break 'outer; }
    twice!(whatever);
    store::close(); // certain close
    helper(store.weight) // certain helper weight
}
"""),
    "a glob in rust": (RUST, "src/main.rs", "use std::fs::*;\nfn main() { read(1); } // possible read\n"),
}  # fmt: skip


@pytest.mark.parametrize(("files", "path", "text"), NEW_FILES.values(), ids=NEW_FILES)
def test_a_new_file_gets_the_problems_that_its_comments_name(unknown, files, path, text):
    marks = [
        (number, mark[1], name)
        for number, line in enumerate(text.split("\n"), 1)
        if (mark := re.search(r"(?:#|//) (certain|possible) (.*)", line))
        for name in mark[2].split()
    ]
    assert summary(unknown(files, {path: text})) == sorted(marks)


LOST_IMPORTS = {
    "python": ({}, "app.py", "import os\n", "@os.getcwd()\n", "os"),
    "a star": (PYTHON, "app.py", "from store import *\n", "@opened()\n", "opened"),
    "typescript": (
        TYPESCRIPT,
        "app.ts",
        "import { Store } from './store'\n",
        "@export let a: Store\n",
        "Store",
    ),
    "a type of node": ({}, "app.ts", "import { Stats } from 'node:fs'\n", "@export let a: Stats\n", "Stats"),
    "go": (GO, "main.go", 'import "fmt"\n', "package main\n@func main() { fmt.Println() }\n", "fmt"),
    "java": ({}, "A.java", "import java.util.List;\n", "@class A { List<A> all; }\n", "List"),
    "kotlin": ({}, "A.kt", "import java.io.File\n", "@fun size(file: File) = 1\n", "File"),
    "c#": (CSHARP, "A.cs", "using App;\n", "@class A { Store store; }\n", "Store"),
    "rust": (RUST, "src/main.rs", "use std::fs;\n", "@fn main() { fs::read(1); }\n", "fs"),
}


@pytest.mark.parametrize(
    ("files", "path", "statement", "text", "name"), LOST_IMPORTS.values(), ids=LOST_IMPORTS
)
def test_an_old_line_is_broken_by_the_loss_of_its_import(unknown, files, path, statement, text, name):
    problems = unknown(files | {path: text.replace("@", statement)}, {path: text.replace("@", "")})
    assert [(found.certainty, found.text) for found in problems] == [("certain", name)]


def test_what_was_unknown_before_does_not_count(unknown):
    before = "import gone\nhelper()\n"
    assert unknown({"app.py": before}, {"app.py": f"{before}import gone\nhelper(1)\n"}) == []


def test_a_name_that_another_file_takes_from_nowhere_is_only_possible(unknown):
    [found] = unknown(
        {"old.js": "export const a = injected()\n"}, {"new.js": "export const b = injected()\n"}
    )
    assert found.certainty == "possible"
    assert "old.js already uses it" in found.detail


def test_the_change_can_define_what_it_uses(unknown):
    texts = {"store.py": f"{STORE}def closed(): ...\n", "app.py": "from store import closed\nclosed()\n"}
    assert unknown(PYTHON, texts) == []


def test_a_generated_file_of_the_package_may_define_a_name(unknown):
    made = "// Code generated by stringer. DO NOT EDIT.\n\npackage main\n\nfunc made() {}\n"
    problems = unknown(
        GO | {"made.go": made}, {"main.go": "package main\n\nfunc main() { made(); unmade() }\n"}
    )
    assert summary(problems) == [(3, "certain", "unmade")]


def test_the_detail_names_what_was_likely_meant(unknown):
    [found] = unknown({"app.py": ""}, {"app.py": "def total(prices):\n    return sum(price)\n"})
    assert found.detail == "`price` is not defined, imported or built in (`prices` is)."


def test_a_name_that_a_linter_is_told_to_accept_is_only_possible(unknown):
    problems = unknown({"conf.py": ""}, {"conf.py": "print(tags)  # noqa: F821\n"})
    assert summary(problems) == [(1, "possible", "tags")]


@pytest.mark.parametrize(("package", "certainty"), [("requests", "possible"), ("helpers", "certain")])
def test_a_loose_script_may_import_a_well_known_package(unknown, package, certainty):
    (found,) = unknown({"a.py": "print(1)\n"}, {"a.py": f"import {package}\nprint(1)\n"})
    assert found.certainty == certainty
