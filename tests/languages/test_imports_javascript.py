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


def test_siblings_are_joined_by_name_with_no_workspace(project):
    wanted = {
        "@acme/core": "^1.0.0",
        "ui": "^2.1.0",
        "lodash": "^4.17.0",
        "react": "*",
        "alias": "npm:other@1",
    }
    manifests = {
        "app": {"name": "app", "dependencies": wanted},
        "libs/core": {"name": "@acme/core", "main": "dist/acme-core.cjs.js"},
        "libs/ui": {"name": "ui", "version": "2.3.0", "exports": {"./knob": "./dist/Knob.svelte"}},
        "libs/undeclared": {"name": "undeclared", "main": "build/index.js"},
        "libs/lodash": {"name": "lodash", "version": "0.1.0"},
        "libs/alias": {"name": "alias"},
        "libs/core/inner": {"name": "inner"},
        "test/react": {"name": "react"},
    }
    files = {f"{home}/package.json": json.dumps(manifest) for home, manifest in manifests.items()}
    files["app/main.ts"] = """
import '@acme/core';            @@ libs/core/src/index.ts
import '@acme/core/dist/util';  @@ libs/core/src/util.ts
import 'ui/knob';               @@ libs/ui/src/lib/Knob.svelte
import 'undeclared';            @@ libs/undeclared/lib/index.ts
import 'lodash';                @@ ext:lodash
import 'alias';                 @@ ext:alias
import 'inner';                 @@ ext:inner
import 'react';                 @@ ext:react
"""
    sources = "core/src/index.ts core/src/util.ts ui/src/lib/Knob.svelte undeclared/lib/index.ts"
    decoys = "libs/lodash/index.js libs/alias/index.js libs/core/inner/index.js test/react/index.js"
    check(project, files | {f"libs/{path}": "" for path in sources.split()} | empty(decoys))


def test_a_fixture_in_a_workspace_captures_no_published_package(project):
    wanted = {"vue": "^3.4.0", "helper": "workspace:*"}
    files = {
        "package.json": json.dumps({"workspaces": ["packages/**"], "dependencies": wanted}),
        "packages/a/fixtures/vue/package.json": json.dumps({"name": "vue", "version": "1.0.0"}),
        "packages/a/fixtures/helper/package.json": json.dumps({"name": "helper"}),
        "main.js": "import 'vue' @@ ext:vue\nimport 'helper' @@ packages/a/fixtures/helper/index.js",
    }
    check(project, files | empty("packages/a/fixtures/vue/index.js packages/a/fixtures/helper/index.js"))


def test_script_blocks_flow_and_platforms(project):
    files = {
        "src/App.vue": """<template>import './a'</template>
<!-- <script>import './a'</script> -->
<script setup lang="ts" generic="T extends A<B>">
import Knob from '@/Knob.svelte'  @@ src/Knob.svelte
</script>""",
        "src/Page.astro": "---\nimport App from './App.vue' @@ src/App.vue\n---\n<script src='./a.js'/> @@ src/a.js",
        "src/Knob.svelte": "<script>\nimport './a' @@ src/a.js\nimport '$app/state' @@ ext:@sveltejs/kit\n</script>",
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
