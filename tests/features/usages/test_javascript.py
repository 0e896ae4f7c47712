from tests.features.usages.marked import check


def test_a_function_through_every_kind_of_export(project):
    files = {
        "core.ts": "export function load() {}\nexport default load @@ certain\n",
        "index.ts": "export * from './core'\nexport { load as read } from './core' @@ certain import\n",
        "a.ts": "import { load } from './index' @@ certain import\nload() @@ certain call\n",
        "b.ts": "import * as all from './index'\nall.read() @@ certain call\n",
        "c.ts": "import any from './core' @@ certain import\nany() @@ certain call\n",
        "f.ts": "export {}\n/** {@link load} */ @@ text\n",
        "package.json": '{"dependencies": {"yaml": "2"}}',
        "d.ts": "import { load } from 'yaml'\nload()\n",
        "e.ts": """\
import { load } from './core' @@ certain
function f(on: boolean) {
  if (on) { const load = 1; use(load) }
  load() @@ certain call
  return { load } @@ certain read
}
const text = `load` @@ text
""",
    }
    check(project, "core.ts::load", files)


def test_commonjs(project):
    files = {
        "lib.js": "function parse() {}\nmodule.exports = { parse } @@ certain\n",
        "a.js": "const { parse } = require('./lib') @@ certain import\nparse() @@ certain call\n",
        "b.js": "const lib = require('./lib')\nlib.parse() @@ certain call\nJSON.parse('')\n",
        "c.js": "require('./lib').parse() @@ certain call\n",
    }
    check(project, "lib.js:1", files)
    files = {
        "one.js": "module.exports = function only() {}\n",
        "d.js": "const x = require('./one') @@ certain\nx() @@ certain call\n",
    }
    check(project, "only", files)


def test_a_method_and_its_family(project):
    text = """\
export interface Shape { area(): number }
export class Box implements Shape {
  area() { return 1 } @@ certain overrides
}
class Land { area() { return 2 } }
export function f(one: Shape | undefined, many: Shape[], later: Promise<Shape>, byName: Map<string, Shape>, x: any) {
  one?.area() @@ certain call
  many.map(shape => shape.area()) @@ certain call
  byName.get('a')!.area() @@ certain call
  for (const shape of many) shape.area() @@ certain call
  new Box().area() @@ certain call
  new Land().area()
  x.area() @@ possible call
}
"""
    check(project, "Shape.area", {"a.ts": text})


def test_a_property_in_literals_patterns_and_jsx(project):
    text = """\
export type Props = { title: string }
export function Card({ title }: Props) { @@ certain read
  return <h1 title="x">{title}</h1>
}
const props: Props = { title: 'a' } @@ certain write
const other = { title: 'b' }
other.title
Card({ title: 'c' }) @@ certain write
const shown = <Card title="d" /> @@ certain write
type Title = Props['title'] @@ certain type
unknown({ title: 'e' }) @@ possible write
"""
    check(project, "Props.title", {"a.tsx": text})


def test_scripts_share_their_globals(project):
    check(
        project,
        "start",
        {
            "a.js": "function start() {}\n",
            "b.js": "start() @@ possible call\n",
            "c.js": "export const a = window.start @@ possible\n",
        },
    )
