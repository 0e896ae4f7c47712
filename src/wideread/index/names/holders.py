"""What the standard collections and wrappers hold, and which of their methods give it out."""

from wideread.index.names.definitions import Value

_SAME = frozenset(
    "Box Rc Arc Promise PromiseLike Awaitable unique_ptr shared_ptr Final ClassVar Annotated Readonly Mapped "
    "Partial Required NonNullable Awaited Omit Pick InitVar".split()
)
_MANY = frozenset(
    "list List set Set frozenset FrozenSet Sequence MutableSequence Iterable Iterator AsyncIterator "
    "AsyncIterable Generator AsyncGenerator Collection deque Deque tuple Tuple Array ReadonlyArray "
    "ReadonlySet IterableIterator ArrayList LinkedList ArrayDeque Queue BlockingQueue Stream ListIterator "
    "LinkedHashSet TreeSet MutableList IList IEnumerable ICollection IReadOnlyList IReadOnlyCollection "
    "IQueryable IAsyncEnumerable ISet ImmutableArray ImmutableList MutableSet Vec VecDeque HashSet vector "
    "Option Optional Result".split()
)
_TABLES = frozenset(
    "dict Dict Mapping defaultdict DefaultDict OrderedDict Map ReadonlyMap WeakMap HashMap LinkedHashMap "
    "TreeMap ConcurrentMap ConcurrentHashMap BTreeMap MutableMap Dictionary IDictionary Record map "
    "unordered_map Mutex RwLock RefCell AtomicReference WeakReference SoftReference ThreadLocal Supplier "
    "Future Task ValueTask IReadOnlyDictionary ConcurrentDictionary".split()
)
_GIVE_AN_ELEMENT = frozenset(
    "get pop popleft shift at find findLast first last next peek poll take remove unwrap expect orElse "
    "orElseThrow orElseGet getFirst getLast getOrDefault computeIfAbsent setdefault First FirstOrDefault "
    "Single SingleOrDefault Last LastOrDefault ElementAt firstOrNull lastOrNull single singleOrNull "
    "getValue".split()
)
_GIVE_THE_ELEMENTS = frozenset(
    "values iter iter_mut into_iter iterator listIterator stream filter sorted sort slice reverse concat "
    "subList findFirst findAny toList as_ref as_mut Where ToList ToArray OrderBy OrderByDescending Skip "
    "Take Distinct sortedBy filterNot asSequence toMutableList".split()
)
_GIVE_THE_HOLDER = frozenset({"copy", "clone", "ConfigureAwait"})
_CALL_BACK = frozenset(
    "forEach map flatMap filter find findIndex findLast some every sort anyMatch allMatch noneMatch "
    "removeIf ifPresent for_each Where Select Any All Count First FirstOrDefault Single SingleOrDefault "
    "OrderBy OrderByDescending GroupBy SelectMany Sum ForEach any all none count first firstOrNull "
    "and_then filter_map flat_map find_map is_some_and position retain sort_by_key "
    "filterNot mapNotNull onEach sortedBy groupBy associateBy sumOf".split()
)
_GIVE_TEXT = frozenset(
    "strip lstrip rstrip lower upper replace format join trim toLowerCase toUpperCase substring toString".split()
)


def holding(name: str, element: Value | None, *, dynamic: bool) -> Value | None:
    """Return the value of a generic type from outside the project, given that of its argument."""
    last = name.rpartition(".")[2]
    if last in _SAME or (last == "Optional" and dynamic):
        return element
    if last in ("type", "Type") and dynamic:
        return element._replace(kind="definition") if element and element.kind == "instance" else None
    if last in ("Action", "Func", "Predicate"):
        return Value("callback", element=element)
    if last in _MANY or last in _TABLES:
        return Value("many" if last in _MANY else "table", name=name, element=element)
    return Value("foreign", name=name)


def result_of(method: Value) -> Value | None:
    """Return what a method of a collection gives. Its `element` is the collection."""
    holder, name = method.element, method.name.rpartition(".")[2]
    if name in _GIVE_TEXT and method.name.partition(".")[0] in ("String", "str", "string"):
        return Value("foreign", name="String", standard=True)
    if holder is None or name in _GIVE_THE_HOLDER:
        return holder
    if name in _GIVE_THE_ELEMENTS:
        return holder._replace(kind="many")
    return holder.element if name in _GIVE_AN_ELEMENT else None


def expected_by(method: Value) -> Value | None:
    """Return what a method of a collection takes as its first argument."""
    holder, name = method.element, method.name.rpartition(".")[2]
    if holder is None or holder.kind != "many":
        return None
    if name in _CALL_BACK:
        return Value("callback", element=holder.element)
    return holder.element if name in ("push", "add", "append") else None
