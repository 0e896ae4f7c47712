from tests.features.usages.marked import check

CARGO = {"Cargo.toml": "[package]\nname = 'shop'\nedition = '2021'\n"}
STORE = """\
pub struct Store { pub name: String, pub size: u8 }
impl Store {
    pub fn open() -> Result<Self, Error> { todo!() }
    pub fn close(&self) {}
}
pub struct Door { pub name: String }
impl Door { pub fn close(&self) {} }
pub fn init() {}
"""


def crate(main, **others):
    files = {"store": STORE, "lib": f"pub mod store;\n{main}", **others}
    return CARGO | {f"src/{name}.rs": text for name, text in files.items()}


def test_a_method_through_holders_patterns_and_closures(project):
    main = """\
use std::{collections::HashMap, fs::File, sync::{Arc, Mutex}};
use store::{Door, Store};
enum Held { One(u8, Store), Named { door: Door } }
struct Wrapped(Store);
impl std::ops::Deref for Wrapped { type Target = Store; }
fn run(shared: Arc<Mutex<Store>>, all: &[Box<Store>], by_name: HashMap<u8, Vec<Store>>, held: Held) {
    let it = Store::open()?;
    it.close(); @@ certain call
    let it: Door = other(it);
    it.close();
    shared.lock().unwrap().close(); @@ certain call
    all.iter().for_each(|one| one.close()); @@ certain call
    for one in by_name.get(&1).unwrap() { one.close() } @@ certain call
    if let Ok(it) = Store::open() {
        it.close(); @@ certain call
    } else {
        it.close();
    }
    match held {
        Held::One(_, it) => it.close(), @@ certain call
        Held::Named { door } => door.close(),
    }
    Store::close(&all[0]); @@ certain call
    unknown().close(); @@ possible call
    unknown().close(1);
    unknown().close;
}
fn more(file: File, wrapped: Wrapped, json: web::Json<Store>) {
    file.close();
    wrapped.close(); @@ certain call
    wrapped.0.close(); @@ certain call
    json.close(); @@ possible call
}
type Doors<Key> = HashMap<Key, Door>;
#[derive(Deref)]
struct Derived(Store);
fn both(doors: Doors<Store>, derived: Derived) -> (Door, Option<Store>) {
    let (door, store) = both();
    door.close();
    store.and_then(|it| it.close()); @@ certain call
    doors.get(key)?.close();
    derived.close(); @@ possible call
}
impl Store { fn end(self) { self.close(); } } @@ certain call
"""
    check(project, "Store.close", crate(main))


def test_a_function_through_modules_and_imports(project):
    main = """\
pub mod api;
mod inner {
    pub use super::store::{self, init as start}; @@ certain import
    pub fn init() {}
    fn own() { init() }
}
fn run(init: u8) {
    inner::start(); @@ certain call
    inner::store::init(); @@ certain call
    inner::init();
    let _ = init;
}
#[cfg(test)]
mod tests {
    use super::{api::*, *};
    fn test() { init() } @@ certain call
}
"""
    files = crate(main, api="pub use crate::store::*;\n") | {
        "app/Cargo.toml": "[package]\nname = 'app'\nedition = '2021'\n[dependencies]\nshop.path = '..'\nlog = '1'",
        "app/src/main.rs": "fn main() {\n  shop::api::init(); @@ certain call\n  log::init();\n}\n",
    }
    check(project, "src/store.rs::init", files)


def test_a_field_in_literals_patterns_and_macros(project):
    main = """\
use store::*;
/// It sets [`Store::name`]. @@ certain read
fn run(name: String, store: &mut Store, door: Door) {
    let made = Store { name, size: 1 }; @@ certain write
    let Store { name, .. } = made; @@ certain read
    let Door { name: other } = Door { name: name.clone() };
    store.name = other; @@ certain write
    assert_eq!(vec![store.name.len()], [1]); @@ certain read
    println!("{name} {}", door.name);
    getter!(store, name); @@ possible
    odd!(=> store.name); @@ possible
}
"""
    check(project, "Store.name", crate(main) | {"Cargo.toml": "[package]\nname = 'shop' @@ text"})


def test_a_trait_s_method_and_its_implementations(project):
    main = """\
use store::{Door, Store};
pub trait Shut {
    fn close(&self);
    fn twice(&self) { self.close() } @@ certain call
}
struct Gate;
impl Shut for Gate {
    fn close(&self) {} @@ certain overrides
}
impl Shut for String {
    fn close(&self) {} @@ certain overrides
}
impl Shut for Door {
    fn close(&self) { Door::close(self) } @@ certain overrides
}
fn run<A: Clone + Shut, B>(a: A, b: &B, c: Box<dyn Shut>, d: impl Shut, store: Store) where B: Shut {
    a.close(); @@ certain call
    b.close(); @@ certain call
    c.close(); @@ certain call
    d.close(); @@ certain call
    <Gate as Shut>::close(&Gate); @@ certain call
    Gate.close(); @@ possible call
    String::new().close(); @@ possible call
    store.close();
}
"""
    check(project, "Shut.close", crate(main))


def test_a_default_method(project):
    main = """\
trait Shut { fn twice(&self) {} }
struct Gate { twice: bool }
impl Shut for Gate {}
fn run(gate: Gate) {
    gate.twice(); @@ certain call
    gate.twice;
}
"""
    check(project, "Shut.twice", crate(main))


def test_a_variant(project):
    main = """\
enum Shape { Round(u8), Flat }
enum Other { Round }
impl Shape {
    fn new() -> Self { Self::Round(1) } @@ certain call
    fn is(&self) -> bool {
        use Shape::*;
        matches!(self, Shape::Round(n) if *n > 1); @@ certain call
        match self { Round(_) => true, Flat => false } @@ certain read
    }
}
const OTHER: Other = Other::Round;
"""
    check(project, "Shape.Round", crate(main))


def test_a_constant_in_format_strings_and_macros(project):
    main = """\
const LIMIT: usize = 1;
macro_rules! limit { () => { $crate::LIMIT } } @@ certain read
fn run() {
    println!("{LIMIT:?}"); @@ certain read
    println!("{:LIMIT$}", 1); @@ certain read
    println!("{{LIMIT}}"); @@ text
    usize::LIMIT;
}
"""
    check(project, "LIMIT", crate(main))


def test_a_macro_a_module_and_a_function_of_one_name(project):
    main = """\
#[macro_use]
mod spawn;
pub use spawn::spawn; @@ possible import
fn run() {
    spawn!(); @@ certain call
    spawn();
    spawn::spawn();
}
"""
    check(
        project, "src/spawn.rs:1", crate(main, spawn="macro_rules! spawn { () => {} }\npub fn spawn() {}\n")
    )


def test_a_variable_that_is_shadowed(project):
    main = """\
fn run(size: u8) {
    let size = size + 1; @@ certain read
    size;
}
"""
    check(project, "src/lib.rs:2:size", crate(main))


def test_a_function_that_an_attribute_names(project):
    main = """\
fn fallback() {}
#[cfg(feature = "fallback")] @@ text
struct Settings {
    #[serde(default = "fallback")] @@ possible
    size: u8,
}
"""
    check(project, "fallback", crate(main))


def test_a_field_in_a_file_that_is_cut_short(project):
    check(project, "Store.size", crate("", cut="fn run() { let made = Store { size: 1, @@ possible"))
