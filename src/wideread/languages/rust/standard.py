"""What Rust's standard library names without an import, and what its holders give out."""

from wideread.languages.scopes import INDEX, MANY, TABLE


def _by_name(names_by_steps: dict[str, str]) -> dict[str, str]:
    return {name: steps for steps, names in names_by_steps.items() for name in names.split()}


PRELUDE = frozenset(
    "Option Some None Result Ok Err Box Vec String ToString ToOwned Clone Copy Default Drop Send Sync Sized "
    "Unpin Fn FnMut FnOnce From Into TryFrom TryInto AsRef AsMut Iterator IntoIterator DoubleEndedIterator "
    "ExactSizeIterator Extend FromIterator PartialEq Eq PartialOrd Ord drop str bool char f32 f64 "
    "u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize".split()
)
HOLDER_TYPES = _by_name(
    {
        "": "Box Rc Arc Pin Cow Ref RefMut MutexGuard RwLockReadGuard RwLockWriteGuard ManuallyDrop LazyLock "
        "LazyCell Lazy AssertUnwindSafe",
        MANY: "Vec VecDeque LinkedList BinaryHeap HashSet BTreeSet Option Result Iter IterMut IntoIter "
        "Iterator IntoIterator",
        TABLE: "HashMap BTreeMap Mutex RwLock RefCell OnceLock OnceCell",
    }
)
HOLDER_METHODS = _by_name(
    {
        "": "iter iter_mut into_iter as_ref as_mut as_deref as_deref_mut as_slice to_vec cloned copied take skip "
        "filter rev peekable drain ok ok_or ok_or_else or or_else map_err context with_context",
        INDEX: "unwrap expect unwrap_or unwrap_or_else unwrap_or_default borrow borrow_mut get_or_init",
        f"{INDEX} {MANY}": "get get_mut first first_mut last last_mut pop pop_front pop_back front back next "
        "peek find values values_mut into_values",
    }
)
PLAIN_MACROS = frozenset(
    "assert assert_eq assert_ne debug_assert debug_assert_eq debug_assert_ne format format_args print println "
    "eprint eprintln write writeln panic unreachable unimplemented todo dbg vec try".split()
)
"""The macros that take expressions, and use each as it is written."""
