"""The files and folders of a project from which a client takes commands to run."""

from wideread.clients import kiro_variables
from wideread.clients.hooks import HOOK_FILES
from wideread.clients.records import CLIENTS

CLIENT_PLACES = (
    *(client.project_file for client in CLIENTS.values() if client.project_file),
    *HOOK_FILES.values(),
    kiro_variables.FILE,
    # We never write these, but their clients read hooks from them too.
    ".claude/settings.local.json",
    ".kiro/hooks",
)
