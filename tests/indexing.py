"""The index of a folder, as a call would read it."""

import os
from contextlib import contextmanager

from wideread.domain.progress import Progress
from wideread.index.index import Index
from wideread.redaction.redactor import Redactor
from wideread.settings import load_settings
from wideread.store.project_cache import project_cache
from wideread.workspace.roots import Target
from wideread.workspace.scope import Scope
from wideread.workspace.snapshot import take_snapshot


@contextmanager
def index_of(root, environ=os.environ):
    settings, progress = load_settings(environ), Progress()
    with project_cache(settings.cache_dir, root, settings.max_index_bytes) as cache:
        redactor = Redactor(settings.rules_dir, settings.keys)
        snapshot = take_snapshot(Scope(Target(root, root)), settings, redactor, cache, progress)
        yield Index.settled(snapshot, cache.documents, progress)
