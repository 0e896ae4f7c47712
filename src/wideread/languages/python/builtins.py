"""The names that Python provides. Most are read from the interpreter that runs wideread."""

import builtins
import collections.abc
import io
import sys
import types
import typing

from wideread.languages.tables import Builtins

_TYPES = (
    *(value for value in vars(builtins).values() if isinstance(value, type)),
    io.TextIOWrapper,
    types.FunctionType,
    types.GeneratorType,
    types.ModuleType,
)
_OF_NEWER_VERSIONS_AND_WINDOWS = "PythonFinalizationError WindowsError"
_OF_A_MODULE = "__annotations__ __builtins__ __file__ __path__ __module__ __qualname__ __class__"
_WELL_KNOWN = (
    "ABC ABCMeta CancelledError Decimal Enum JSONDecodeError NoneType OrderedDict Path abstractmethod "
    "cached_property contextmanager dataclass deepcopy defaultdict deque lru_cache namedtuple partial wraps "
    "__aenter__ __aexit__ __aiter__ __all__ __anext__ __await__ __bases__ __copy__ __deepcopy__ __getattr__ "
    "__main__ __missing__ __mro__ __post_init__ __pycache__ __set_name__ __slots__ __subclasses__ __wrapped__"
)

BUILTINS = Builtins(
    everywhere=" ".join([*vars(builtins), _OF_NEWER_VERSIONS_AND_WINDOWS, _OF_A_MODULE]),
    library=" ".join(
        [
            *sys.stdlib_module_names,
            *typing.__all__,
            *collections.abc.__all__,
            *(member for owner in _TYPES for member in dir(owner)),
            _WELL_KNOWN,
        ]
    ),
)
