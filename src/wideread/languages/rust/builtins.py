"""The names that Rust provides."""

from wideread.languages.tables import Builtins

BUILTINS = Builtins(
    everywhere=(
        "AsMut AsRef Box Clone Copy Debug Default DoubleEndedIterator Drop Eq Err ExactSizeIterator "
        "Extend Fn FnMut FnOnce From FromIterator Future Hash Into IntoIterator Iterator None Ok Option "
        "Ord PartialEq PartialOrd Result Self Send Sized Some String Sync ToOwned ToString TryFrom "
        "TryInto Unpin Vec alloc assert assert_eq assert_ne cfg concat core dbg debug_assert drop env "
        "eprintln format include_str matches panic print println size_of std stringify todo unimplemented "
        "unreachable vec write writeln"
    ),
    library=(
        "Arc BTreeMap BTreeSet BufReader Cell Cow Deref DerefMut Display Duration Error FromStr HashMap "
        "HashSet Instant Mutex OnceLock Path PathBuf PhantomData Pin Rc Read RefCell RwLock VecDeque "
        "Write and_then as_ref as_str clone collect expect filter into into_iter is_empty is_none is_some "
        "iter len map map_err ok_or push to_owned to_string unwrap unwrap_or unwrap_or_default "
        "unwrap_or_else"
    ),
)
