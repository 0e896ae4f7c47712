import json

from tests.index.test_imports import check, graph_of


def empty(paths):
    return dict.fromkeys(paths.split(), "")


def test_every_form_of_import(project):
    main = """/// <reference path="globals.d.ts" />  @@ globals.d.ts
import a from './a.js';                 @@ a.ts
export * from "./dir";                  @@ dir/index.tsx
export type * from './a';               @@ a.ts
import b = require('./b');              @@ b.cjs
const c = await import(`./data.json`);  @@ data.json
import './style.css?inline';            @@ style.css
import fs from 'node:fs/promises';      @@ std:fs
import { x } from '@scope/name/deep';   @@ ext:@scope/name
require('path'); require(name);         @@ std:path ?
import './gone';                        @@ ?
import 'npm:chalk@5';                   @@ ext:chalk
// import './a'
const text = "require('./a')", url = import.meta.url, list = Array.from('./a');
loader.require('./a');
"""
    check(
        project, {"main.ts": main} | empty("globals.d.ts a.ts a.js dir/index.tsx b.cjs data.json style.css")
    )


def test_names_and_where_an_import_stands(project):
    text = """import d, { a as b, type T } from 'one';
import type { U } from 'two';
import { type V } from 'three';
export * as all from 'four';
function f() { const { x, y: z } = require('five'); }
let w: import('six').W;
const g = () => import('seven');
"""
    found = graph_of(project, {"a.ts": text}).imports["a.ts"]
    assert found[0].names == (("default", "d"), ("a", "b"), ("T", "T"))
    assert (found[3].names, found[3].form, found[6].form) == ((("", "all"),), "reexport", "dynamic")
    assert found[4].names == (("x", "x"), ("y", "z"))
    assert [each.module for each in found if each.type_only] == ["two", "three", "six"]
    assert [each.module for each in found if each.in_function] == ["five", "seven"]


def test_tsconfig_above_the_target(project):
    files = {
        "tsconfig.json": '{"files": [], "references": [{"path": "./tsconfig.app.json"}]}',
        "tsconfig.app.json": '// comment\n{"extends": ["./config/base", "./tsconfig.app.json"], /* too */}',
        "config/base.json": '{"compilerOptions": {"baseUrl": "../src", "paths": '
        '{"@app/*": ["gone/*", "app/*"], "@app/ui/*": ["ui/*"],},},}',
        "src/app/main.ts": """
import '@app/other';    @@ src/app/other.ts
import '@app/ui/knob';  @@ out:src/ui/knob.ts
import 'ui/knob';       @@ out:src/ui/knob.ts
import '@app/nothing';  @@ ?
import 'react';         @@ ext:react
""",
    }
    check(project, files | empty("src/app/other.ts src/ui/knob.ts"), target="src/app")


def test_workspaces_exports_and_imports(project):
    exports = {".": {"types": "./dist/index.d.ts", "import": "./dist/index.js"}, "./x/*": "./src/extra/*.ts"}
    imports = {"#db/*": "./src/db/*.js", "#fetch": {"node": "undici"}}
    files = {
        "pnpm-workspace.yaml": "packages:\n  - 'packages/*'",
        "packages/core/package.json": json.dumps({"name": "@acme/core", "exports": exports}),
        "packages/old/package.json": json.dumps({"name": "old", "main": "main"}),
        "packages/old/fixture/package.json": json.dumps({"name": "react"}),
        "packages/app/package.json": json.dumps({"name": "app", "imports": imports}),
        "packages/app/src/main.js": """
import '@acme/core';        @@ packages/core/src/index.ts
import '@acme/core/x/one';  @@ packages/core/src/extra/one.ts
import '@acme/core/gone';   @@ ?
require('old');             @@ packages/old/main.js
require('../../old');       @@ packages/old/main.js
import '#db/user';          @@ packages/app/src/db/user.js
import '#fetch';            @@ ext:undici
import 'react';             @@ ext:react
""",
    }
    targets = "core/src/index.ts core/src/extra/one.ts old/main.js app/src/db/user.js"
    check(project, files | {f"packages/{path}": "" for path in targets.split()})


def test_script_blocks_flow_and_platforms(project):
    files = {
        "src/App.vue": """<template>import './a'</template>
<!-- <script>import './a'</script> -->
<script setup lang="ts" generic="T extends A<B>">
import Knob from '@/Knob.svelte'  @@ src/Knob.svelte
</script>""",
        "src/Knob.svelte": "<script>\nimport './a' @@ src/a.js\n</script>",
        "src/a.js": "import type {B} from './b'; @@ src/b.ios.js src/b.android.js",
    }
    check(project, files | empty("src/b.ios.js src/b.android.js"))


TYPED = {
    "types.ts": "export interface I {}\nexport type T = 1\nexport class C {}\nexport type Z = 1\nexport const Z = 1",
    "interface.ts": "import {I, T} from './types'; class A implements I { t?: T }",
    "passed_on.ts": "export {I} from './types'",
    "annotated.ts": "import {C} from './types'; let c: C, d: typeof C; // new C()",
    "spaced.ts": "import * as all from './types'; let c: all.C",
    "made.ts": "import {C, I} from './types'; const c: I = new C()",
    "extended.ts": "import {C} from './types'; class D extends C { c?: C }",
    "drawn.tsx": "import {C} from './types'; let c: C = <C />",
    "short.ts": "import {C} from './types'; let c: C, all = {C}",
    "both.ts": "export {Z} from './types'",
    "effect.ts": "import './types'",
}


def erased(project, files):
    return sorted(each.path for each in graph_of(project, files).edges if each.type_only)


def test_what_the_compiler_erases_is_type_only(project):
    assert erased(project, TYPED) == ["annotated.ts", "interface.ts", "passed_on.ts", "spaced.ts"]
    keeping = json.dumps({"compilerOptions": {"emitDecoratorMetadata": True}})
    assert erased(project, {"tsconfig.json": keeping}) == ["interface.ts", "passed_on.ts"]
