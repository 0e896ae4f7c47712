"""Resolves the includes of C and C++. Only the build knows the include path, so a header is found by its ending."""

from functools import cache

from wideread.languages.imports import Resolved, Statement, to_file, to_package
from wideread.languages.project import Project, folder_of, join, shared_folders, upwards

_INCLUDE_FOLDERS = ("include", "inc", "includes", "src")
_SYSTEM_FOLDERS = frozenset("sys arpa net netinet linux asm bits mach machine experimental ext tr1".split())
# C, POSIX, the compilers' own, and Windows.
_C_HEADERS = frozenset(
    "assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal stdalign stdarg "
    "stdatomic stdbit stdbool stdckdint stddef stdint stdio stdlib stdnoreturn string tgmath threads time "
    "uchar wchar wctype aio alloca dirent dlfcn endian err execinfo fcntl features fnmatch ftw getopt glob grp "
    "iconv ifaddrs langinfo libgen malloc memory mqueue netdb poll pthread pwd regex sched search semaphore "
    "spawn strings syslog termios ucontext unistd utime utmpx wordexp arm_neon cpuid cxxabi emmintrin "
    "immintrin intrin smmintrin x86intrin xmmintrin conio direct io process share tchar windows winsock2 "
    "ws2tcpip".split()
)
_CPP_HEADERS = frozenset(
    "algorithm any array atomic barrier bit bitset charconv chrono codecvt compare complex concepts "
    "condition_variable coroutine deque exception execution expected filesystem flat_map flat_set format "
    "forward_list fstream functional future generator initializer_list iomanip ios iosfwd iostream istream "
    "iterator latch limits list locale map mdspan memory memory_resource mutex new numbers numeric optional "
    "ostream print queue random ranges ratio regex scoped_allocator semaphore set shared_mutex "
    "source_location span spanstream sstream stack stacktrace stdexcept stdfloat stop_token streambuf string "
    "string_view syncstream system_error thread tuple type_traits typeindex typeinfo unordered_map "
    "unordered_set utility valarray variant vector version".split()
)
_STANDARD = _CPP_HEADERS | {spelling for name in _C_HEADERS for spelling in (f"{name}.h", f"c{name}")}


class IncludeResolver:
    """Finds the header that an include names."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._headers = cache(self._find_headers)

    def resolve(self, path: str, statement: Statement) -> list[Resolved]:
        bracket, name = statement.module[0], join(statement.module[1:-1].replace("\\", "/"))
        if bracket not in '"<':
            return [to_file(None)]
        is_quoted = bracket == '"'
        if is_quoted and (beside := self._project.first([join(folder_of(path), name)])):
            return [to_file(beside)]
        top = name.partition("/")[0]
        is_standard = name in _STANDARD or top in _SYSTEM_FOLDERS
        found = [
            header
            for header in self._headers(folder_of(path), name, is_quoted, is_standard)
            if header != path
        ]
        if found:
            best = _likeliest(path, name, found)
            # Each platform may have its own `lib/clock.h`, but two `util.h` are no kin.
            return [to_file(header) for header in best] if len(best) == 1 or "/" in name else [to_file(None)]
        if is_quoted and not is_standard and top in (name, "..", *path.split("/")):
            return [to_file(None)]
        return [to_package(name if is_standard else top, standard=is_standard)]

    def _find_headers(self, folder: str, name: str, is_quoted: bool, is_standard: bool) -> list[str]:
        if is_standard and not is_quoted:
            # Projects often have a `string.h` or `time.h` of their own, which brackets do not mean.
            return list(filter(self._project.files.__contains__, [f"include/{name}"]))
        usual = (join(above, sub, name) for above in upwards(folder) for sub in ("", *_INCLUDE_FOLDERS))
        found = {header for header in usual if header in self._project.files}
        for header in self._project.named(name.rpartition("/")[2]):
            if header.endswith("/" + name) and (is_quoted or "/" in name or _is_public(header, name)):
                found.add(header)
        return sorted(found)


def _is_public(header: str, name: str) -> bool:
    return not set(header.removesuffix(name).split("/")).isdisjoint(_INCLUDE_FOLDERS[:-1])


def _likeliest(path: str, name: str, headers: list[str]) -> list[str]:
    def likelihood(header: str) -> tuple[int, bool, bool]:
        base = header.removesuffix(name)
        return shared_folders(path, base), path.startswith(base), _is_public(header, name)

    best = max(map(likelihood, headers))
    return [header for header in headers if likelihood(header) == best]
