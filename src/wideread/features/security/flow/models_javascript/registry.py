"""The models by the names that rules give them, such as `js.then`."""

from collections.abc import Callable

from wideread.features.security.flow.models import Call
from wideread.features.security.flow.values import Value

Model = Callable[[Call], Value | None]

JAVASCRIPT_MODELS: dict[str, Model] = {}


def model(function: Model) -> Model:
    JAVASCRIPT_MODELS[f"js.{function.__name__.strip('_')}"] = function
    return function
