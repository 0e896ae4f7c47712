"""Code that is right, in the unusual ways that each language has of making a name. None may be blocked."""

import pytest

RIGHT = {
    "python": {
        "app.py": """\
import enum, functools, sys
import xml.etree.ElementTree
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple
from pkg import late, nested, renamed
if sys.version_info < (3,):
    text = unicode
try:
    unichr
except NameError:
    unichr = chr
width: "%" = 1
print(width)
type Pair[T] = tuple[T, T]
class Box[T, *Rest, **P]:
    def get(self, mode: Literal["fast"], note: Annotated[int, "a size"]) -> "T": ...
def outer():
    total = 0
    def middle():
        def inner():
            nonlocal total
            global made
            total += 1
            made = total
    with open("a") as (one, two), open("b") as [three]:
        print(one, two, three, made, xml.etree)
    match total:
        case {"a": first, **others} | [first, *others] if first: print(first, others)
        case Point(x=0, y=down) as whole: print(down, whole)
    try: pass
    except* OSError as group: print(group)
    for index, (left, *right) in []: print(index, left, right, f"{left!r:>{index}}")
class Point(NamedTuple):
    x: int
class Color(enum.Enum):
    RED = 1
@dataclass
class Item:
    size: int
    def __post_init__(this):
        def later():
            this.late = 1
        this.a, (this.b, *this.c) = 1, (2, 3)
        for this.turn in []: pass
    @functools.cached_property
    def big(self): return self.late, self.b, self.c, self.turn, self.__class__
    def __iter__(self): yield self.size
    def items(self): return list(self).append(1), sorted(self).index(1)
Point(1)._replace(x=2), Color.RED.value, Color["RED"].name, Item.big.func
""",
        "pkg/__init__.py": "from .impl import thing as renamed\nfor late in range(1): pass\n",
        "pkg/impl.py": "thing = 1\n",
        "pkg/nested/deep.py": "",
    },
    "typescript": {
        "app.ts": """\
import def, { a, b, Shape, Space, type Later, ns, listed, Kind } from './lib'
import fs = require('fs')
import Alias = Space.Inner
declare const injected: string
enum Flag { A = 1, B = A << 1 }
namespace Local { export const one = 1 }
namespace Local { export const two = one }
type Keys<T> = { [K in keyof T as `get${K & string}`]: T[K] }
type Row = [first: string, ...others: number[]]
function is(value: unknown): value is typeof value { return arguments.length > 0 }
class Base { static of() { return new this() } }
interface Merged { extra(): void }
class Merged extends Base {
  #secret = 1
  static { const inner = 1; console.log(inner) }
  constructor(private readonly size: number, public name = size) { super() }
  accessor count = 0
  'quoted'() {}
  get both() { return this.#secret + this.size + this.count + this.extra() + this.quoted() }
}
namespace Merged { export const tool = 1 }
{ var hoisted = 1; function nested() {} }
try {} catch ({ message }) { console.log(message) }
const named = function again() { again() }, Other = class Self { make() { return new Self() } }
async function use() { await using held = open(); return held }
interface Sent { body: { data: string } }
const dataOf = (body: Sent['body']) => body.data
interface Cat { kind: 'cat' }
interface Tiger extends Cat { roar(): void }
function pet(cat: Cat, fn: Merged) { if (isTiger(cat)) cat.roar() }
declare function isTiger(cat: Cat): cat is Tiger
console.log(hoisted, nested, injected, fs, Alias, Merged.tool, Merged.of(), Flag[1], Kind.A, Local.two, Buffer)
""",
        "lib.ts": """\
export const {
  a,
  b = 1,
} = { a: 1, b: 2 }
export abstract class Shape {}
export namespace Space { export class Inner {} }
export * as ns from './more'
export * from './more'
export const enum Kind { A }
export { Shape as default }
""",
        "more.ts": "const one = 1, listed = 2\nexport {\n  one,\n  listed,\n}\nexport type Later = string\n",
    },
    "javascript": {
        "app.js": """\
/* global ga */
const { parse: read, deep: { inner } } = require('./lib')
const Thing = require('./thing'), later = require('./lib').parse
let lazy
lazy = require('fs')
function Old() { this.size = 1 }
Old.prototype.grow = function () { return this.size }
class Widget {
  constructor() { const self = this; self.ready = true; [this.a, this.b] = [1, 2]; setTimeout(() => { this.late = 1 }) }
  show() { this.cache ??= {}; return this.ready + this.late + this.cache + this.a }
}
Widget.defaults = {}
ga(read, inner, later, lazy, new Old().grow(), Widget.defaults, new Thing().run(), Thing.extra)
import('./lib').then(({ parse }) => parse)
""",
        "lib.js": "exports.parse = exports.deep = {}\n",
        "thing.js": "class Thing { run() {} }\nmodule.exports = Thing\nmodule.exports.extra = 1\n",
    },
    "go": {
        "go.mod": "module example.com/app\n",
        "main.go": """\
package main

import (
	"C"
	"example.com/app/go-tools"
	"math/rand/v2"
	"sync"
)

type Pair[K comparable, V any] struct{ *sync.Mutex }
type Copy Original
type Original struct{ Size int }
type Number interface{ ~int | ~float64 }
type Table map[string]int

func (p *Pair[A, B]) Get(key A) (value B) { p.Lock(); return }

func main() {
	const key = "a"
	var held any = Table{key: 1}
	switch typed := held.(type) {
	default:
		_ = typed
	}
	select {
	case got, ok := <-make(chan int):
		_, _ = got, ok
	}
	_ = []struct{ name string }{{name: "a"}}
	_ = map[string]*Original{key: {Size: 1}}
	_, _, _, _ = Copy{Size: 1}.Size, rand.Int(), helpers.Run, C.int(1)
}
""",
        "go-tools/tools.go": "package helpers\n\nvar (\n\tWalk, Run = 1, 2\n)\n",
    },
    "java": {
        "app/App.java": """\
package app;
import java.util.Map;
import static app.App.Mode.*;
import app.App.Point;
class App<T> implements Comparable<App<T>> {
  enum Mode { ON { int size() { return ordinal(); } }; static Mode of() { return valueOf("ON"); } }
  record Point(int x, int... rest) { Point { assert x > 0; } int twice() { return x * 2 + this.x; } }
  @interface Tag { String value() default ""; }
  abstract static class Table implements Map<String, T> { Entry<String, T> first() { return get(ON); } }
  class Inner {}
  @Tag(value = "a") <U extends T> Object run(Object any, App<T> other) throws Exception {
    class Local { int size; }
    if (!(any instanceof Point(int left, var right))) return other.new Inner();
    try (var held = new java.io.StringReader("")) { held.read(); }
    catch (Error | RuntimeException failure) { throw failure; }
    java.util.function.BiFunction<T, T, T> pick = (a, b) -> a;
    var anonymous = new Object() { int count; };
    int[] sizes = {left, anonymous.count, new Local().size, Helper.LIMIT};
    return switch (any) {
      case String text when text.isEmpty() -> App.this.run(right, App.class);
      default -> sizes.length;
    };
  }
}
""",
        "app/Other.java": "package app;\nclass Other {}\ninterface Helper { int LIMIT = 1; }\n",
    },
    "kotlin": {
        "app/App.kt": """\
package app

import kotlin.math.PI

data class Point(val x: Int, private var y: Int) : Comparable<Point> {
    var size = x
        set(given) { field = given + y }
    constructor(both: Int) : this(both, both)
    companion object { const val LIMIT = 1 }
}
enum class Mode { ON; fun next() = entries[ordinal] }
sealed class Shape { class Round(val radius: Int) : Shape() }
val String.twice get() = length * 2

fun run(point: Point, shape: Shape, vararg rest: Pair<Int, Int>): Any {
    val (left, right) = point.copy(x = 1)
    for ((key, value) in rest) println("$key ${value + left + right}")
    try { point.compareTo(point) } catch (failure: Exception) { throw failure }
    when (val found = shape) { is Shape.Round -> return found.radius }
    if (shape is Shape.Round) return shape.radius
    return listOf(PI, Point.LIMIT, Mode.ON.name, point to shape, Point::class, top, point.coerceAtLeast(point))
}
""",
        "app/Top.kt": "package app\n\nval top = 1\nobject Limits { val MOST = 1 }\n",
        "app/User.java": "package app;\nclass User { int most = Limits.INSTANCE.getMOST(); }\n",
    },
    "c#": {
        "App.cs": """\
using System.Linq;
using Text = System.Text.StringBuilder;
using static System.Math;
namespace App;
record Point(int X, int Y);
enum Mode { On }
delegate void Handler(int size);
class Service(string name) {
  event Handler Changed;
  int this[int at] { get => at; set => Changed?.Invoke(value); }
  object Run<T>(object any, Point point, int[] all) where T : new() {
    if (!int.TryParse(name, out var parsed) || any is not Point { X: var left } whole) return Local();
    var (first, second) = point with { Y = Abs(left) };
    foreach (var (key, held) in all.Select((item, at) => (item, at))) first += key + held;
    var query = from item in all let twice = item * 2 join other in all on item equals other into same
      group same by twice into found select found.Key;
    (int low, int high) range = (low: 1, high: 2);
    switch (any) { case int size when size > 0: return size; }
    using var text = new Text { Capacity = range.low };
    int Local() => parsed;
    Handler handler = delegate (int given) { Changed(given); };
    return new { second, whole, query, made = new T(), on = Mode.On.HasFlag(Mode.On), kind = nameof(Run) };
  }
}
""",
    },
    "rust": {
        "Cargo.toml": '[package]\nname = "app"\nedition = "2021"\n',
        "src/main.rs": """\
use std::fmt::{self, Write as _};
use std::borrow::Borrow;
mod shapes;
use shapes::{Round, Shape::{self, *}};
extern "C" { fn abs(value: i32) -> i32; static errno: i32; }
union Bits { whole: u32 }
struct Grid<const SIZE: usize>([u8; SIZE]);
struct Counter;
impl Iterator for Counter { type Item = u8; fn next(&mut self) -> Option<Self::Item> { None } }
trait Named { const NAME: u8; fn name(&self) -> u8 { Self::NAME } }
impl<T> Named for T { const NAME: u8 = 1; }
thread_local!(static DEPTH: u8 = 0);
macro_rules! declare { ($name:ident) => { let $name = 1; }; }
fn run<T: Default>(shape: Shape, round: Round) -> fmt::Result where for<'a> &'a T: Sized {
    declare!(made);
    let Round { radius: size @ 1..=9, ref name, .. } = round else { return Ok(()) };
    let sum = |(left, right): (u8, u8)| left + right + made;
    while let Some([first, rest @ ..]) = None { println!("{first} {} {0:width$}", rest.len(), width = 2); }
    assert!(matches!(shape, Dot(inner) if inner > size), "{}", vec![name; 2].iter().map(|each| each).count());
    match shape { Dot(at) | Line { at } => at, Empty => unsafe { abs(errno) } };
    use std::mem::swap;
    swap(Counter.count(), round.name(), DEPTH, Bits { whole: u32::MAX }, T::default(), later(), Grid::<1>([0]).0);
    fn later() {}
    Ok(())
}
""",
        "src/shapes.rs": "pub enum Shape { Dot(u8), Line { at: u8 }, Empty }\n"
        "pub struct Round { pub radius: u8, pub name: u8 }\n",
    },
}


@pytest.mark.parametrize("texts", RIGHT.values(), ids=RIGHT)
def test_right_code_has_no_certain_problem(unknown, texts):
    problems = unknown({"README.md": "An empty project.\n"}, texts)
    assert [f"{found.line}: {found.detail}" for found in problems if found.certainty == "certain"] == []
