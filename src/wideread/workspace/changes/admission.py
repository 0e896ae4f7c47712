"""The snapshot's rules about names, applied to paths that need not exist any more."""

from collections.abc import Collection

from wideread.domain.decode import decode
from wideread.domain.omission import Omission
from wideread.domain.text import split_lines
from wideread.settings import Settings
from wideread.workspace.changes.plumbing import SYMLINK, Git, Tree
from wideread.workspace.folders import HIDE_FILES, hide_rules
from wideread.workspace.gitignore import RuleStack
from wideread.workspace.off_limits import Judge, steps_to
from wideread.workspace.scope import Scope, drop_secret_names, narrow
from wideread.workspace.walk import Listing


def omissions(paths: Collection[str], scope: Scope, settings: Settings) -> dict[str, Omission]:
    """Why any of these paths, which are relative to the root, is left out today."""
    judge = Judge(scope.target, settings.own_paths)
    omitted = {path: reason for path in paths if (reason := judge.omission(path))}
    listing = Listing([path for path in paths if path not in omitted])
    drop_secret_names(listing)
    unnamed = set(paths).difference(omitted, listing.files)
    kept = {path for path in narrow(listing, scope, settings) if scope.target.covers(path)}
    excluded = dict.fromkeys(set(listing.files) - kept, Omission.EXCLUDED)
    return omitted | excluded | dict.fromkeys(unnamed, Omission.PRIVATE)


def hidden_at_the_time(paths: Collection[str], tree: Tree, git: Git) -> set[str]:
    """Return the paths that the hide files in `tree` hid. A rule is often removed along with its files."""
    files = {path: version for path, version in tree.items() if path.rpartition("/")[2] in HIDE_FILES}
    blobs = git.blobs(version.oid for version in files.values() if paths and not version.on_disk)
    stacks: dict[str, RuleStack] = {}
    for path in sorted(files, key=len):
        if files[path].oid in blobs and files[path].mode != SYMLINK:
            name = path.rpartition("/")[2]
            rules = hide_rules(_hide_lines(name, blobs[files[path].oid]))
            stacks[path] = RuleStack().extended(path.removesuffix(name), rules)
    return {path for path in paths if stacks and any(_hides(stacks, name, path) for name in HIDE_FILES)}


def _hide_lines(name: str, data: bytes) -> list[str]:
    decoded = decode(data)
    if decoded is None or (name == ".aiexclude" and not decoded.text.strip()):
        return ["*"]
    return split_lines(decoded.with_line_feeds)


def _hides(stacks: dict[str, RuleStack], name: str, path: str) -> bool:
    stack = RuleStack()
    for folder, step in steps_to(path):
        if own := stacks.get(folder + name):
            stack = RuleStack(own.rules + stack.rules)
        if stack.matches(step, is_folder=step != path):
            return True
    return False
