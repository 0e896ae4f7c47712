"""What the processes of `tests.processes` find loaded when they start."""

import gc
import importlib
import os

from wideread.redaction.redactor import Redactor
from wideread.settings import default_settings

for name in ("google.genai", "uvicorn", "wideread.catalog", "wideread.cli.main", "wideread.server.http"):
    importlib.import_module(name)
Redactor(default_settings(os.environ).rules_dir).redact("password = 'text'")
gc.freeze()
