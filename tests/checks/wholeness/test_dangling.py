import pytest

from tests.indexing import index_of
from wideread.checks.wholeness.change import ProjectChange
from wideread.checks.wholeness.dangling.check import dangling_references

PYTHON = {
    "app/__init__.py": "from .store import Store, fetch\n__all__ = ['Store', 'fetch']\n",
    "app/store.py": (
        "import json\nLIMIT = 5\ndef fetch(key):\n    return json.loads(key)\n"
        "class Store:\n    def __init__(self):\n        self.size = 0\n    def save(self):\n        return 1\n"
    ),
    "app/disk.py": "from .store import Store\nclass Disk(Store):\n    def save(self):\n        return self.size\n",
    "main.py": "import app\nfrom app import store\napp.fetch(store.LIMIT)\napp.Store().save()\n",
}
TYPESCRIPT = {
    "store.ts": (
        "export const LIMIT = 5;\nexport function grab() {}\nexport interface Options { depth: number }\n"
        "export class Store {\n  size = 0;\n  save() {}\n}\nexport default 1;\n"
    ),
    "index.ts": "export * from './store';\nexport {grab as take} from './store';\n",
    "disk.ts": "import one, {Store} from './store';\nexport class Disk extends Store {\n  override save() {}\n}\n",
    "main.ts": (
        "import {LIMIT, take, type Options} from './index';\nimport * as store from './store';\n"
        "new store.Store().size + LIMIT;\nconst options: Options = {depth: 1};\ntake(options.depth);\n"
    ),
}
JAVASCRIPT = {
    "store.js": "function grab() {}\nfunction keep() {}\nmodule.exports = {grab, keep};\n",
    "main.js": "const {grab} = require('./store');\nconst store = require('./store');\nstore.keep(grab);\n",
}
GO = {
    "go.mod": "module example.com/app\n",
    "store/store.go": (
        'package store\nimport "fmt"\nconst Limit = 5\ntype Store struct{ Size int }\n'
        "func (s Store) Save() { fmt.Println() }\nfunc helper() {}\n"
    ),
    "store/disk.go": "package store\nfunc Open() Store {\n\thelper()\n\treturn Store{Size: 1}\n}\n",
    "main.go": (
        'package main\nimport "example.com/app/store"\nfunc main() {\n\tstore.Open().Save()\n'
        "\t_ = store.Limit\n}\n"
    ),
}
JAVA = {
    "app/Store.java": (
        "package app;\nimport java.util.List;\npublic class Store {\n  public static int LIMIT;\n"
        "  List<String> keys;\n  public void save() {}\n}\n"
    ),
    "app/Disk.java": (
        "package app;\nclass Disk extends Store {\n  @Override\n  public void save() { keys = null; }\n}\n"
    ),
    "cli/Main.java": (
        "package cli;\nimport app.Store;\nimport static app.Store.LIMIT;\nclass Main {\n"
        "  void run(Store store) {\n    store.save();\n  }\n}\n"
    ),
}
RUST = {
    "Cargo.toml": '[package]\nname = "app"\nedition = "2021"\n',
    "src/store.rs": (
        "use std::fs::File;\npub struct Store { pub size: u8, file: File }\nimpl Store { pub fn save(&self) {} }\n"
        "pub fn fetch() {}\npub trait Sink { fn drain(&self); }\n"
    ),
    "src/main.rs": (
        "mod store;\nuse store::{fetch, Sink, Store};\nfn run(it: Store) -> u8 {\n    it.save();\n    store::fetch();\n"
        "    it.size\n}\nimpl Sink for Store {\n    fn drain(&self) {}\n}\n"
    ),
}
CSHARP = {
    "Store.cs": (
        "namespace App;\npublic class Store {\n  public int Size { get; }\n"
        "  public virtual void Save() {}\n}\n"
    ),
    "Disk.cs": "namespace App;\nclass Disk : Store {\n  public override void Save() {}\n}\n",
    "Main.cs": (
        "using App;\nclass Main {\n  int Run(Store store) {\n    store.Save();\n"
        "    return store.Size;\n  }\n}\n"
    ),
}
KOTLIN = {
    "Store.kt": "package app\nopen class Store(val depth: Int) {\n  open fun save() {}\n}\nfun fetch() {}\n",
    "Disk.kt": "package app\nclass Disk : Store(1) {\n  override fun save() { fetch() }\n}\n",
    "Main.kt": (
        "package cli\nimport app.Store\nimport app.fetch\nfun go(store: Store) {\n  store.save()\n"
        "  store.depth\n}\n"
    ),
}
COMPONENTS = {
    "store.ts": "export function grab() {}\n",
    "A.vue": "<script setup>\nimport {grab} from './store'\n</script>\n",
    "B.svelte": "<script>\nimport {grab} from './store'\n</script>\n",
    "C.astro": "---\nimport {grab} from './store'\n---\n",
}


@pytest.fixture
def problems(project):
    def check(files, texts, moves=None):
        with index_of(project.write(files).root) as index:
            return list(dangling_references(ProjectChange.of(index, texts, moves or {})))

    return check


def places(problems):
    """A possible problem is marked with a question mark."""
    found = {f"{one.path}:{one.line}{'?' * (one.certainty == 'possible')}" for one in problems}
    return " ".join(sorted(found))


@pytest.mark.parametrize(
    ("files", "path", "old", "new", "expected"),
    [
        (PYTHON, "app/store.py", "fetch", "load", "app/__init__.py:1 app/__init__.py:2 main.py:3?"),
        (PYTHON, "app/store.py", "LIMIT", "MOST", "main.py:3"),
        (PYTHON, "app/store.py", "save", "keep", "app/disk.py:3 main.py:4?"),
        (PYTHON, "app/store.py", "size", "count", "app/disk.py:4"),
        (PYTHON, "app/store.py", "import json", "", "app/store.py:4"),
        (PYTHON, "app/store.py", "fetch(key)", "fetch(name)", "app/store.py:4"),
        (PYTHON, "app/__init__.py", "Store, fetch", "Store", "app/__init__.py:2 main.py:3"),
        (PYTHON, "app/disk.py", "Disk(Store)", "Disk", "app/disk.py:4"),
        (TYPESCRIPT, "store.ts", "grab", "load", "index.ts:2"),
        (TYPESCRIPT, "store.ts", "export const", "const", "main.ts:1 main.ts:3"),
        (TYPESCRIPT, "store.ts", "export function", "function", "index.ts:2"),
        (TYPESCRIPT, "store.ts", "export default 1;", "", "disk.ts:1"),
        (TYPESCRIPT, "store.ts", "size", "count", "main.ts:3"),
        (TYPESCRIPT, "store.ts", "depth", "level", "main.ts:4 main.ts:5"),
        (TYPESCRIPT, "store.ts", "  save() {}", "", "disk.ts:3"),
        (TYPESCRIPT, "store.ts", "class Store", "class Shop", "disk.ts:1 disk.ts:2 main.ts:3"),
        (TYPESCRIPT, "index.ts", "as take", "as get", "main.ts:1 main.ts:5"),
        (TYPESCRIPT, "index.ts", "export * from './store';", "", "main.ts:1 main.ts:3 main.ts:4"),
        (TYPESCRIPT, "main.ts", "import * as store from './store';", "", "main.ts:3"),
        (JAVASCRIPT, "store.js", "grab", "load", "main.js:1 main.js:3"),
        (JAVASCRIPT, "store.js", "{grab, keep}", "{grab}", "main.js:3"),
        (COMPONENTS, "store.ts", "grab", "load", "A.vue:2 B.svelte:2 C.astro:2"),
        (GO, "store/store.go", "helper", "assist", "store/disk.go:3"),
        (GO, "store/store.go", "Limit", "Most", "main.go:5"),
        (GO, "store/store.go", "Save", "Keep", "main.go:4"),
        (GO, "store/store.go", "Size", "Count", "store/disk.go:4"),
        (GO, "store/store.go", 'import "fmt"', "", "store/store.go:5"),
        (JAVA, "app/Store.java", "save", "keep", "app/Disk.java:4 cli/Main.java:6"),
        (JAVA, "app/Store.java", "keys", "names", "app/Disk.java:4"),
        (JAVA, "app/Store.java", "LIMIT", "MOST", "cli/Main.java:3"),
        (JAVA, "app/Store.java", "import java.util.List;", "", "app/Store.java:5"),
        (JAVA, "app/Store.java", "java.util.List", "java.util.*", ""),
        (JAVA, "app/Store.java", "java.util.List", "java.awt.*", "app/Store.java:5?"),
        (RUST, "src/store.rs", "fetch", "load", "src/main.rs:2 src/main.rs:5"),
        (RUST, "src/store.rs", "save", "keep", "src/main.rs:4"),
        (RUST, "src/store.rs", "size", "count", "src/main.rs:6"),
        (RUST, "src/store.rs", "drain", "empty", "src/main.rs:9"),
        (RUST, "src/store.rs", "use std::fs::File;", "", "src/store.rs:2"),
        (CSHARP, "Store.cs", "Save", "Keep", "Disk.cs:3 Main.cs:4"),
        (CSHARP, "Store.cs", "Size", "Depth", "Main.cs:5"),
        (CSHARP, "Store.cs", "class Store", "class Shop", "Disk.cs:2 Main.cs:3"),
        (CSHARP, "Main.cs", "using App;", "", "Main.cs:3"),
        (KOTLIN, "Store.kt", "save", "keep", "Disk.kt:3 Main.kt:5"),
        (KOTLIN, "Store.kt", "depth", "level", "Main.kt:6"),
        (KOTLIN, "Store.kt", "fetch", "load", "Disk.kt:3 Main.kt:3"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_left_of_a_name_that_was_taken_away(problems, files, path, old, new, expected):
    assert places(problems(files, {path: files[path].replace(old, new)})) == expected


@pytest.mark.parametrize(
    "files", [PYTHON, TYPESCRIPT, JAVASCRIPT, GO, JAVA, RUST, CSHARP, KOTLIN, COMPONENTS]
)
def test_a_rename_that_is_carried_through_leaves_nothing(problems, files):
    renames = {
        "save": "keep2",
        "Save": "Keep",
        "fetch": "load",
        "grab": "load",
        "size": "count",
        "LIMIT": "MOST",
    }
    texts = dict(files)
    for old, new in renames.items():
        texts = {path: text.replace(old, new) for path, text in texts.items()}
    assert problems(files, texts) == []


@pytest.mark.parametrize(
    ("files", "path", "expected"),
    [
        (PYTHON, "app/store.py", "app/__init__.py:1 app/disk.py:1 main.py:2 main.py:3"),
        (TYPESCRIPT, "index.ts", "main.ts:1"),
        (JAVASCRIPT, "store.js", "main.js:1 main.js:2"),
        (GO, "store/disk.go", "main.go:4"),
        (JAVA, "app/Store.java", "app/Disk.java:2 cli/Main.java:2 cli/Main.java:3"),
        (RUST, "src/store.rs", "src/main.rs:1 src/main.rs:2"),
        (CSHARP, "Store.cs", "Disk.cs:2 Main.cs:3"),
        (KOTLIN, "Store.kt", "Disk.kt:2 Main.kt:2 Main.kt:3"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_left_of_a_deleted_file(problems, files, path, expected):
    assert places(problems(files, {path: None})) == expected


def test_a_moved_file_loses_its_importers_and_its_own_relative_imports(problems):
    found = problems(
        TYPESCRIPT, {"index.ts": None, "lib/index.ts": TYPESCRIPT["index.ts"]}, {"index.ts": "lib/index.ts"}
    )
    assert {(one.path, one.line): one.detail for one in found} == {
        ("main.ts", 1): "The import of `./index` led to index.ts, which was moved to lib/index.ts.",
        (
            "lib/index.ts",
            1,
        ): "The import of `./store` led to store.ts, before this file was moved from index.ts.",
        (
            "lib/index.ts",
            2,
        ): "The import of `./store` led to store.ts, before this file was moved from index.ts.",
    }


FETCH = {"a.py": "def fetch():\n    pass\n", "b.py": "from a import fetch\n"}


def test_a_definition_that_moved_is_pointed_to(problems):
    [found] = problems(FETCH, {"a.py": "x = 1\n", "c.py": FETCH["a.py"]})
    assert (found.text, found.detail) == ("fetch", "`fetch` is no longer in a.py: it is now in c.py.")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("from c import fetch\n", ""),
        ("from c import *\n", ""),
        ("from requests import get as fetch\n", ""),
        ("fetch = print\n", ""),
        ("from requests import *\n", "b.py:1?"),
        ("def __getattr__(name):\n    pass\n", "b.py:1?"),
    ],
)
def test_a_module_can_have_a_name_without_defining_it(problems, text, expected):
    assert places(problems(FETCH, {"a.py": text, "c.py": FETCH["a.py"]})) == expected


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("class A:\n    pass\n", "b.py:2"),
        ("class Base:\n    def drain(self): ...\nclass A(Base):\n    pass\n", ""),
        ("import io\nclass A(io.IOBase):\n    pass\n", "b.py:2?"),
        ("class A:\n    def __getattr__(self, name): ...\n", "b.py:2?"),
        ("class A:\n    pass\nclass B(A):\n    def drain(self): ...\n", "b.py:2?"),
        ("class A:\n    pass\ndef fit(it):\n    it.drain = print\n", "b.py:2?"),
    ],
)
def test_a_class_can_have_a_member_without_defining_it(problems, rest, expected):
    files = {"a.py": "class A:\n    def drain(self): ...\n", "b.py": "from a import A\nA().drain()\n"}
    assert places(problems(files, {"a.py": rest})) == expected


@pytest.mark.parametrize(
    ("other", "expected"), [("", "b.py:2?"), ("class B:\n    def drain(self): ...\n", "")]
)
def test_an_unknown_receiver_is_listed_only_if_nothing_else_has_the_name(problems, other, expected):
    files = {"a.py": "class A:\n    def drain(self): ...\n", "b.py": "def run(it):\n    it.drain()\n" + other}
    assert places(problems(files, {"a.py": files["a.py"].replace("drain", "empty")})) == expected


def test_what_was_broken_before_does_not_count(problems):
    files = FETCH | {
        "b.py": "from c import fetch\nfrom .gone import x\n",
        "c.py": "x = 1\n",
        "d.py": "fetch()\n",
    }
    assert problems(files, {"a.py": "x = 1\n"}) == []


def test_an_unmarked_override_may_outlive_its_base(problems):
    text = PYTHON["app/store.py"].replace("    def save(self):\n        return 1\n", "")
    assert places(problems(PYTHON, {"app/store.py": text})) == "main.py:4?"


def test_an_import_whose_failure_is_caught_does_not_block(problems):
    files = FETCH | {"b.py": "try:\n    from a import fetch\nexcept ImportError:\n    fetch = None\n"}
    assert places(problems(files, {"a.py": None})) == "b.py:2?"


def test_a_copy_of_a_library_may_give_way_to_the_library(problems):
    files = {"six.py": "x = 1\n", "b.py": "import six\n"}
    assert places(problems(files, {"six.py": None})) == "b.py:1"
    assert places(problems(files, {"six.py": None, "requirements.txt": "six\n"})) == "b.py:1?"


def test_an_import_of_what_is_built_in_may_go(problems):
    files = {"a.ts": "import {URL} from 'node:url';\nexport const home = new URL('');\n"}
    assert problems(files, {"a.ts": "export const home = new URL('');\n"}) == []


def test_a_word_in_an_attribute_is_not_the_module_of_that_name(problems):
    files = RUST | {"src/main.rs": "#[cfg(windows)]\nmod windows;\n", "src/windows.rs": "fn f() {}\n"}
    assert problems(files, {"src/main.rs": "#[cfg(windows)]\nfn f() {}\n", "src/windows.rs": None}) == []


def test_a_member_that_is_left_out_when_its_class_moves(problems):
    files = {"a.py": "class A:\n    def drain(self): ...\n", "b.py": "from a import A\nA().drain()\n"}
    assert places(problems(files, {"a.py": "from c import A\n", "c.py": "class A:\n    pass\n"})) == "b.py:2"


def test_a_go_type_has_no_method_of_the_type_that_it_is_made_from(problems):
    files = GO | {
        "a.go": "package main\ntype Row []int\nfunc (r Row) Sum() {}\n",
        "b.go": "package main\nfunc f(r Row) { r.Sum() }\n",
    }
    assert places(problems(files, {"a.go": "package main\ntype Row []int\n"})) == "b.go:2"


@pytest.mark.parametrize(
    ("files", "old", "new", "header", "expected"),
    [
        (
            JAVA,
            "app/Store.java",
            "lib/Store.java",
            "package lib;",
            "app/Disk.java:2 cli/Main.java:2 cli/Main.java:3",
        ),
        (KOTLIN, "Store.kt", "Shop.kt", "package app", ""),
        (KOTLIN, "Store.kt", "Store.kt", "package lib", "Disk.kt:2 Main.kt:2 Main.kt:3"),
        (CSHARP, "Store.cs", "Shop.cs", "namespace App;", ""),
        (CSHARP, "Store.cs", "Store.cs", "namespace Lib;", "Disk.cs:2 Main.cs:3"),
        (GO, "store/disk.go", "store/open.go", "package store", ""),
        (
            GO,
            "store/disk.go",
            "disk/disk.go",
            "package disk",
            "disk/disk.go:2 disk/disk.go:3 disk/disk.go:4 main.go:4",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_move_matters_only_if_the_package_changes(problems, files, old, new, header, expected):
    texts = {old: None} | {new: header + "\n" + files[old].partition("\n")[2]}
    assert places(problems(files, texts, {old: new} if old != new else {})) == expected


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "class A:\n    def drain(self): ...\nclass B(BASE):\n    def run(self): self.drain()\n"),
        ("a.ts", "export class A { drain() {} }\nclass B extends BASE { run() { this.drain() } }\n"),
    ],
)
def test_a_base_that_is_computed_may_be_the_same_one(problems, path, text):
    assert problems({path: text.replace("BASE", "A")}, {path: text.replace("BASE", "mix(A)")}) == []
