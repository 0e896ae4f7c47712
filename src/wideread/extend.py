"""What a plugin imports. These names keep working in later releases; other modules may change."""

from wideread.consult.receipts import receipt_for
from wideread.domain.errors import Cause, WidereadError
from wideread.domain.progress import Progress
from wideread.domain.results import Citation, Result
from wideread.features.ask.ask import Answer, ask_model
from wideread.models.interface import Model, Prompt, Reply, Window
from wideread.settings import Settings
from wideread.toolkit.call import Call
from wideread.toolkit.record import Annotations, Tool
from wideread.toolkit.requests import Modelled, Reading, Request

__all__ = [
    "Annotations",
    "Answer",
    "Call",
    "Cause",
    "Citation",
    "Model",
    "Modelled",
    "Progress",
    "Prompt",
    "Reading",
    "Reply",
    "Request",
    "Result",
    "Settings",
    "Tool",
    "WidereadError",
    "Window",
    "ask_model",
    "receipt_for",
]
