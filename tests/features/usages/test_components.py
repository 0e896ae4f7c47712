"""The scripts of Vue, Svelte and Astro files."""

from tests.features.usages.marked import check


def test_scripts_are_resolved_and_templates_are_text(project):
    files = {
        "load.ts": "export function load() {}\n",
        "A.vue": """\
<template><p>é 日本 {{ load() }}</p></template> @@ text
<!-- <script>load()</script> --> @@ text
<script>export default { name: 'A' }</script>
<script setup lang="ts" generic="T extends A<B>">
import { load } from './load' @@ certain import
const first: string = <string>load() @@ certain call
function inner(load) { return load() }
</script>
<style>.load {}</style> @@ text
""",
        "Own.vue": "<script setup>\nconst load = 1\nuse(load)\n</script>\n",
        "Bare.vue": "<template>{{ load }}</template> @@ text\n",
        "Drawn.vue": """<script lang="tsx">
import { load } from './load' @@ certain
const drawn = <b>{load()}</b> @@ certain call
</script>""",
        "B.svelte": """\
<script module>import { load as read } from './load'</script> @@ certain import
<button on:click={load}/> @@ text
<script>(read)()</script> @@ certain
""",
        "C.astro": """\
---
import { load } from './load' @@ certain import
const tag = '<script>'
await load() @@ certain call
---
<h1>{load()}</h1> @@ text
<script type="application/ld+json">{ load }</script> @@ text
""",
    }
    assert check(project, "load.ts::load", files)["complete"]


def test_a_definition_in_a_module_script(project):
    files = {
        "Card.svelte": '<p>Hi</p>\n<script context="module" lang="ts">\nexport function size() {}\n</script>',
        "use.ts": "import Card, { size } from './Card.svelte' @@ certain import\nsize() @@ certain call\n",
    }
    for symbol in ("size", "Card.svelte:3"):
        assert [found["line"] for found in check(project, symbol, files)["definitions"]] == [3]


def test_a_svelte_store_is_read_through_its_sign(project):
    files = {
        "src/lib/stores.js": "export const state = writable(), count = writable(0)\n",
        "src/A.svelte": """<script>
import { count } from '$lib/stores' @@ certain import
$: doubled = $count * 2 @@ certain read
other.$count
</script>""",
    }
    check(project, "count", files)


def test_what_may_be_imported_automatically_is_possible(project):
    files = {
        "composables/cart.ts": """\
export function useCart() { return new Cart() }
export class Cart { static empty() {} total() {} }
export const LIMITS = { most() {} }
""",
        "nuxt.config.ts": "export default {}",
        "plugins/start.ts": "export default () => Cart.empty()",
        "pages/index.vue": """<script setup lang="ts">
import { ref } from 'vue'
useCart().total()
Cart.empty()
new Cart().total()
function sum(cart: Cart) { cart.total() }
LIMITS.most()
</script>""",
    }
    project.write(files)
    for symbol, lines in {"useCart": [3], "Cart.empty": [4, 1], "Cart.total": [3, 5, 6], "most": [7]}.items():
        usages = project.call("usages", symbol=symbol)["usages"]
        assert [(found["line"], found["certainty"]) for found in usages] == [(n, "possible") for n in lines]
