import re

import pytest

from tests.index.test_imports import check

GO = {
    "go.work": "use (\n ./app // the program\n ./lib\n)",
    "app/go.mod": "module x.io/app/v2\nrequire (\n y.io/a/b v1.0.0\n)\nreplace z.io/old v1.0.0 => ../fork",
    "app/cmd/main.go": """package main
import (
    "net/http"              @@ std:net/http
    "x.io/app/v2/store"     @@ app/store/open.go
    l "x.io/lib"            @@ lib/lib.go
    _ "z.io/old"            @@ fork/a.go fork/b.go
    "y.io/a/b/c"            @@ ext:y.io/a/b
    "x.io/app/v2/gone"      @@ ?
)
func main() { store.Open(l.Limit, "store.Close") }
""",
    "app/store/open.go": "package store\nfunc Open() {}",
    "app/store/close.go": "package store\nfunc Close() {}",
    "lib/go.mod": "module x.io/lib",
    "lib/lib.go": "package lib\nconst (\n Low, Limit = 1, 2\n)",
    "lib/other.go": "package lib",
    **dict.fromkeys(["fork/a.go", "fork/b.go", "fork/a_test.go"], "package old"),
}
RUST = {
    "Cargo.toml": "[workspace.dependencies]\nmy-core = { path = 'core' }",
    "core/Cargo.toml": "[package]\nname = 'my-core'\nedition = '2021'",
    "core/src/lib.rs": "pub mod shapes; @@ core/src/shapes.rs",
    "core/src/shapes.rs": "",
    "app/Cargo.toml": "[package]\nname = 'app'\nedition = '2021'\n"
    "[dependencies]\nmy-core.workspace = true\nserde-json = '1'",
    "app/src/lib.rs": """
pub mod net;                            @@ app/src/net.rs
cfg_db! { mod db; }                     @@ app/src/db/mod.rs
#[path = "sys/unix.rs"]
mod sys;                                @@ app/src/sys/unix.rs
mod gone;                               @@ ?
pub use net::tcp as wire;               @@ app/src/net/tcp.rs
/* /* nested */ mod no; */
const TEXT: &str = r#"" mod no; "#;
""",
    "app/src/net.rs": "pub mod tcp; @@ app/src/net/tcp.rs\nmod tests { use super::*; }",
    "app/src/net/tcp.rs": """
use crate::{db::{self, Row as R}, sys}; @@ app/src/db/mod.rs app/src/sys/unix.rs
use super::Socket;                      @@ app/src/net.rs
use my_core::shapes::Circle;            @@ core/src/shapes.rs
use std::io;                            @@ std:std
use crate::nothing::Here;               @@ ?
use Colour::*;
fn f<'a>(x: [u8; 4]) { serde_json::to_string(u8::MAX, '"') } @@ ext:serde-json
""",
    "app/src/db/mod.rs": "",
    "app/src/sys/unix.rs": "",
    "app/tests/it.rs": "use app::wire::Stream; @@ app/src/net/tcp.rs",
}
JVM = {
    "app/src/com/x/app/Main.java": """package com.x.app;
import java.util.List;                  @@ std:java.util
import javax.inject.Inject;             @@ ext:javax.inject
import com.x.lib.Box.Lid;               @@ lib/com/x/lib/Box.java
import static com.x.lib.ToolsKt.shine;  @@ lib/kotlin/tools.kt
import com.x.lib.*;                     @@ lib/com/x/lib/Bag.java
import com.x.lib.Gone;                  @@ ?
class Main { // Unused
  Helper helper = new Bag("Unused");    @@ app/src/com/x/app/Helper.kt
  com.x.lib.Box box;                    @@ lib/com/x/lib/Box.java
}""",
    "app/src/com/x/app/Helper.kt": """package com.x.app
import com.x.lib.shine as polish        @@ lib/kotlin/tools.kt
class Helper(val size: Int) { fun f() = greet() } @@ app/src/com/x/app/Unused.kt
""",
    "app/src/com/x/app/Unused.kt": "package com.x.app\nclass Unused\nfun greet() {}\nprivate class Bag",
    "lib/com/x/lib/Box.java": "package com.x.lib;\npublic class Box { class Lid {} }",
    "lib/com/x/lib/Bag.java": "package com.x.lib;\npublic record Bag(String name) {}",
    "lib/kotlin/tools.kt": "package com.x.lib\nfun <T : Comparable<T>> List<T>.shine() {}",
}
C = {
    "src/net/main.c": """
#include "local.h"      @@ src/net/local.h
#include "../util.h"    @@ src/util.h
# include <lib/api.h>   @@ include/lib/api.h
#include <string.h>     @@ std:string.h
#include <openssl/x.h>  @@ ext:openssl
#include "config.h"     @@ ?
#include <os/clock.h>   @@ mac/os/clock.h win/os/clock.h
/*
#include "util.h"
*/
#if 0
#ifdef A
#endif
#include "util.h"
#else
#include "util.h"       @@ src/util.h
#endif
""",
    **dict.fromkeys("src/net/local.h src/util.h src/string.h other/util.h include/lib/api.h".split(), ""),
    **dict.fromkeys(["mac/os/clock.h", "win/os/clock.h"], ""),
}


@pytest.mark.parametrize("files", [GO, RUST, JVM, C], ids=["go", "rust", "jvm", "c"])
def test_a_whole_project(project, files):
    check(project, files)


@pytest.mark.parametrize(
    ("files", "target"),
    [
        (GO, "app/cmd/main.go"),
        (RUST, "app/src/net/tcp.rs"),
        (JVM, "app/src/com/x/app/Main.java"),
        (C, "src/net/main.c"),
    ],
    ids=["go", "rust", "jvm", "c"],
)
def test_one_file_resolves_as_it_does_in_the_whole(project, files, target):
    def outside(marks):
        return " ".join(f"out:{mark}" if mark in files else mark for mark in marks[0].split())

    unmarked = {path: re.sub("@@.*", "", text) for path, text in files.items()}
    check(project, unmarked | {target: re.sub("@@.*", outside, files[target])}, target=target)


def test_a_go_file_counts_as_imported_with_its_package(project):
    assert check(project, GO).importers_of(["app/store/close.go"]) == ["app/cmd/main.go", "app/store/open.go"]


def test_rust_names_and_imports_in_functions(project):
    imports = check(project, RUST).imports["app/src/net/tcp.rs"]
    assert imports[0].names == (("", "db"),)
    assert ("Row", "R") in [name for each in imports for name in each.names]
    assert [each.module for each in imports if each.in_function] == ["serde_json"]


def test_a_rust_function_that_is_named_like_its_module(project):
    files = {
        "lib.rs": "mod spawn; pub use spawn::spawn; @@ spawn.rs\nmod user; @@ user.rs",
        "spawn.rs": "pub fn spawn() {}",
        "user.rs": "use crate::spawn; @@ spawn.rs",
    }
    assert check(project, files).imports["user.rs"][0].names == (("spawn", "spawn"),)
