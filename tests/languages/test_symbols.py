"""Each sample lists, after `@@` on a line, the kind and qualified name of what that line defines."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import get_args

import pytest

from wideread.domain.symbols import Symbol
from wideread.languages import LANGUAGES, language_of
from wideread.languages.parse import find_symbols
from wideread.languages.symbols import SymbolKind

SAMPLES = {
    "shop.py": """
import os
LIMIT = LOW = 3                         @@ variable LIMIT, variable LOW
a, (b, *c) = os.x = load()              @@ variable a, variable b, variable c
type Pair[T] = tuple[T, T]              @@ type Pair
@register
class Café:                             @@ class Café
    size: int                           @@ field Café.size
    def __init__(self):                 @@ constructor Café.__init__
        local = self.x = 1
        async def later(): ...          @@ function Café.__init__.later
    if os.name:
        def run(self): ...              @@ method Café.run
try:
    token = [REDACTED]                  @@ variable token
except OSError:
    def fallback(): ...                 @@ function fallback
""",
    "shop.jsx": """
const fs = require("fs");
export const LIMIT = 3, { a, b: c } = x; @@ variable LIMIT, variable a, variable c
const View = () => {                    @@ function View
  const local = 1;
  function click() {}                   @@ function View.click
  return <b onClick={() => click()} />;
};
exports.load = function load() {};      @@ function load
Cart.prototype.add = function () {};    @@ method Cart.add
const api = {                           @@ variable api
  get() {}, "put": () => {}, size: 1,   @@ method api.get, method api.put
};
class Shop {                            @@ class Shop
  open = () => {};                      @@ method Shop.open
  #stock = 0;                           @@ field Shop.#stock
  constructor() {}                      @@ constructor Shop.constructor
}
(function (root, factory) { root.x = factory(); })(this, function () {
  var VERSION = 1;                      @@ variable VERSION
  function* ids() {}                    @@ function ids
});
describe("shop", () => { const local = 1; });
for (let i = 0; i < 3; i++) { const local = i; }
""",
    "shop.ts": """
export interface Item {                 @@ interface Item
  size: { inline: number };             @@ field Item.size
  price(): number;                      @@ method Item.price
}
type Id = string;                       @@ type Id
enum Size { Small, Large = 2 }          @@ enum Size, field Size.Small, field Size.Large
namespace Util {                        @@ module Util
  export function id<T>(x: T): T;       @@ function Util.id
}
@Component({})
abstract class Shop {                   @@ class Shop
  constructor(private db: Db, n = 1) {} @@ constructor Shop.constructor, field Shop.db
  abstract open(): void;                @@ method Shop.open
}
declare module "fs" { const x: 1 }      @@ module fs, variable fs.x
""",
    "view.tsx": """
const View: FC<Props> = () => <b />;    @@ function View
""",
    "shop.go": """
package shop
const (
    Small, Large = 1, 2                 @@ variable Small, variable Large
)
var _ Pricer = nil
type Cart[T any] struct {               @@ struct Cart
    items []T                           @@ field Cart.items
}
type Pricer interface {                 @@ interface Pricer
    Price() int                         @@ method Pricer.Price
}
type ID = string                        @@ type ID
func (c *Cart[T]) Add(item T) {}        @@ method Cart.Add
func New() { var local int }            @@ function New
""",
    "shop.rs": """
const LIMIT: u8 = 3;                    @@ variable LIMIT
#[derive(Debug)]
pub struct Cart<T> { items: Vec<T> }    @@ struct Cart, field Cart.items
enum Size { Small }                     @@ enum Size, field Size.Small
trait Priced {                          @@ trait Priced
    type Unit;                          @@ type Priced.Unit
    fn price(&self) -> u8;              @@ method Priced.price
}
impl<T> Priced for &shop::Cart<T> {
    fn price(&self) -> u8 { let x = 1; x } @@ method Cart.price
}
macro_rules! cart { () => {} }          @@ macro cart
mod tests { fn adds() {} }              @@ module tests, function tests.adds
extern "C" { fn abs(x: i32) -> i32; }   @@ function abs
""",
    "Shop.java": """
package shop;
@Service
public class Shop {                     @@ class Shop
    static int low = 1, high;           @@ field Shop.low, field Shop.high
    Shop() { int local; }               @@ constructor Shop.Shop
    @Override
    public <T> T open() { return null; } @@ method Shop.open
    interface Priced { int price(); }   @@ interface Shop.Priced, method Shop.Priced.price
}
enum Size { SMALL; void grow() {} }     @@ enum Size, field Size.SMALL, method Size.grow
record Item(int id) {}                  @@ record Item, field Item.id
@interface Marker {}                    @@ interface Marker
""",
    "shop.h": """
#define LIMIT 3                         @@ macro LIMIT
#ifdef __cplusplus
extern "C" {
#endif
typedef struct {
    int (*price)(void);                 @@ field Item.price
} Item;                                 @@ struct Item
struct cart;
struct cart { Item *items[3]; };        @@ struct cart, field cart.items
enum { SMALL };                         @@ variable SMALL
typedef void (*Hook)(int);              @@ type Hook
SHOP_API const char *label(Item *);     @@ function label
extern int drop(int) __THROW __nonnull ((1)); @@ function drop
int SHOPCALL pack OF((int size));       @@ function pack
FILE *log_file;                         @@ variable log_file
#ifdef DEBUG
static Item **
find(void) { int local; }               @@ function find
#else
BOOL ready(void);                       @@ function ready
#endif
#ifdef __cplusplus
}
#endif
""",
    "shop.cpp": """
namespace shop {                        @@ module shop
template <class T>
class SHOP_API Cart : public Base {     @@ class shop.Cart
 public:
  Cart();                               @@ constructor shop.Cart.Cart
  ~Cart();                              @@ method shop.Cart.~Cart
  operator bool() const;                @@ method shop.Cart.operator bool
  bool operator==(const Cart &) const;  @@ method shop.Cart.operator==
  using Items = std::vector<T>;         @@ type shop.Cart.Items
  int size_ = 0;                        @@ field shop.Cart.size_
};
}
template <class T>
T &Cart<T>::first() { return x; }       @@ method Cart.first
Shop::Shop() : size_(0) {}              @@ constructor Shop.Shop
namespace { int count = 0; }            @@ variable count
""",
    "cart.h": """
class Cart {                            @@ class Cart
  void add();                           @@ method Cart.add
};
""",
    "Shop.cs": """
namespace Acme {                        @@ module Acme
  [Serializable]
  public class Shop {                   @@ class Acme.Shop
    int low, high;                      @@ field Acme.Shop.low, field Acme.Shop.high
    public int Size { get; set; }       @@ field Acme.Shop.Size
    public Shop() { var local = 1; }    @@ constructor Acme.Shop.Shop
    public static Shop operator +(Shop a, Shop b) => a; @@ method Acme.Shop.operator+
#if DEBUG
    void Open() { void Log() {} }       @@ method Acme.Shop.Open, function Acme.Shop.Open.Log
#endif
  }
  record Item(int Id);                  @@ record Acme.Item, field Acme.Item.Id
  interface IPriced {}                  @@ interface Acme.IPriced
  struct Point {}                       @@ struct Acme.Point
  enum Size { Small }                   @@ enum Acme.Size, field Acme.Size.Small
  delegate void Hook();                 @@ type Acme.Hook
}
""",
    "shop.rb": """
LIMIT = 3                               @@ variable LIMIT
local = 1
module Acme                             @@ module Acme
  def self.open; end                    @@ method Acme.open
  Item = Struct.new(:id)                @@ class Acme.Item
end
class Acme::Shop < Base                 @@ class Acme.Shop
  attr_reader :size                     @@ field Acme.Shop.size
  def initialize; end                   @@ constructor Acme.Shop.initialize
  class << self
    def name=(name); end                @@ method Acme.Shop.name=
  end
  private def empty?; end               @@ method Acme.Shop.empty?
  alias bare? empty?                    @@ method Acme.Shop.bare?
end
def main; end                           @@ function main
""",
    "shop.php": """
<?php
namespace Acme;                         @@ module Acme
define('LIMIT', 3);                     @@ variable LIMIT
#[Service]
class Shop {                            @@ class Shop
    const OPEN = 1;                     @@ field Shop.OPEN
    private $size = 0;                  @@ field Shop.size
    function __construct(private Db $db) {} @@ constructor Shop.__construct, field Shop.db
}
interface Priced { function price(); }  @@ interface Priced, method Priced.price
trait Named {}                          @@ trait Named
enum Size { case Small; }               @@ enum Size, field Size.Small
if (!function_exists('main')) {
    function main() { $local = 1; }     @@ function main
}
""",
    "Shop.kt": """
package shop
const val LIMIT = 3                     @@ variable LIMIT
typealias Id = String                   @@ type Id
@Service
class Shop(val size: Int, n: Int) {     @@ class Shop, field Shop.size
    @get:JvmName("open") val open: Boolean @@ field Shop.open
        get() = size > 0
    constructor() : this(0, 0)          @@ constructor Shop.constructor
    companion object {
        fun of() = Shop()               @@ method Shop.of
    }
}
interface Priced                        @@ interface Priced
enum class Size { SMALL }               @@ enum Size, field Size.SMALL
object Registry                         @@ object Registry
fun <T> List<T>.second(): T {           @@ function second
    val local = 1
    return this[local]
}
""",
    "Shop.swift": """
import Foundation
let limit = 3, (low, _) = load()        @@ variable limit, variable low
typealias Id = String                   @@ type Id
@MainActor
final class Shop<T>: Priced {           @@ class Shop
    var isOpen: Bool { true }           @@ field Shop.isOpen
    init?(size: Int) {}                 @@ constructor Shop.init
    deinit {}                           @@ method Shop.deinit
    subscript(at: Int) -> Int { at }    @@ method Shop.subscript
    static func == (a: Shop, b: Shop) -> Bool { true } @@ method Shop.==
    struct Item {}                      @@ struct Shop.Item
}
protocol Priced {                       @@ interface Priced
    associatedtype Unit                 @@ type Priced.Unit
    var price: Int { get }              @@ field Priced.price
    func total() -> Int                 @@ method Priced.total
}
enum Size { case small, large(Int) }    @@ enum Size, field Size.small, field Size.large
actor Till {}                           @@ class Till
extension Shop.Item where T: Priced {
    func sell() -> Sale {               @@ method Shop.Item.sell
        let local = 1
        func log() {}                   @@ function Shop.Item.sell.log
        return .success(())
    }
}
""",
}


def split_sample(sample):
    lines, expected = [], []
    for number, line in enumerate(sample.split("\n"), 1):
        code, _, notes = line.partition("@@ ")
        lines.append(code.rstrip())
        expected += [(number, *note.split(" ", 1)) for note in notes.split(", ") if note]
    return "\n".join(lines), expected


@pytest.mark.parametrize("path", SAMPLES)
def test_finds_exactly_the_definitions(path):
    text, expected = split_sample(SAMPLES[path])
    symbols = find_symbols(path, text)
    assert [(symbol.line, symbol.kind, symbol.qualified_name) for symbol in symbols] == expected
    for symbol in symbols:
        assert symbol.kind in set(get_args(SymbolKind))
        assert symbol.signature == text.split("\n")[symbol.line - 1].strip()


@pytest.mark.parametrize("path", SAMPLES)
def test_copes_with_a_file_cut_off_anywhere(path):
    text, _ = split_sample(SAMPLES[path])
    for cut in range(0, len(text), 3):
        for piece in (text[:cut], text[cut:]):
            for symbol in find_symbols(path, piece):
                assert symbol.line <= symbol.end_line
                assert symbol.signature in piece.split("\n")[symbol.line - 1]


def test_every_language_has_a_sample():
    assert {language_of(path).name for path in SAMPLES} == {language.name for language in LANGUAGES}


def test_a_symbol_spans_its_body_but_not_its_decorator():
    text = "class A:\n    @cached\n    def f(\n        self,\n    ):\n        pass\n\nB = 1\n"
    assert find_symbols("a.py", text)[1] == Symbol("f", "method", 3, 6, "A", "def f(")


def test_only_a_line_feed_ends_a_line():
    assert find_symbols("a.py", '"é\u2028\f"\ndef f(): ...\n')[0].line == 2


def test_definitions_around_a_syntax_error_are_kept():
    symbols = find_symbols("a.py", "def a(): ...\nx = = 1\ndef b(): ...\n")
    assert {"a", "b"} <= {symbol.name for symbol in symbols}


def test_a_signature_in_a_minified_file_shows_its_own_definition():
    text = "".join(f"function f{number}(){{return'é'}}" for number in range(500))
    last = find_symbols("a.js", text)[-1]
    assert last.signature == "function f499(){return'é'}"
    assert all(len(symbol.signature) <= 160 for symbol in find_symbols("a.js", text))


@pytest.mark.parametrize(
    ("path", "opening", "closing"),
    [
        ("a.js", "function f(){", "}"),
        ("a.js", "[", "]"),
        ("a.cpp", "namespace {", "}"),
        ("a.rs", "mod a{", "}"),
    ],
)
def test_deep_nesting_does_not_overflow(path, opening, closing):
    symbols = find_symbols(path, opening * 5000 + closing * 5000)
    assert all(len(symbol.parent) <= 1000 for symbol in symbols)


def test_other_files_and_huge_files_have_no_symbols():
    assert find_symbols("notes.md", "def f(): ...") == []
    assert find_symbols("a.py", "def f(): ...\n" + "#" * 1_000_000) == []


def test_threads_get_the_same_results():
    paths = list(SAMPLES) * 4
    texts = [split_sample(SAMPLES[path])[0] for path in paths]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(find_symbols, paths, texts)) == list(map(find_symbols, paths, texts))


@pytest.mark.parametrize(
    ("path", "name"),
    [("lib/Rakefile", "ruby"), ("a.d.mts", "typescript"), ("build.gradle.kts", "kotlin"), ("a.py/b", None)],
)
def test_language_of(path, name):
    assert getattr(language_of(path), "name", None) == name


def test_the_language_table_loads_no_parser():
    code = "import sys, wideread.languages; assert 'tree_sitter' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
