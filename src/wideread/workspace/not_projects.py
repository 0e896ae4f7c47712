"""The folders in which a program may be started, but which are nobody's project."""

import os
import re
from pathlib import Path

# Every desktop client is an Electron application, which has one of these at its top.
_APPLICATION_FILES = (
    "resources/app/product.json",
    "resources/app/out/main.js",
    "resources/app.asar",
    "resources.pak",
    "LICENSES.chromium.html",
)
_CLIENT = r"(?:kiro|cursor|(?:microsoft )?(?:vs ?|visual.studio.)code|(?:anthropic)?claude|codex)"
_INSTALLED = re.compile(
    rf"""
      /(?: program\ files(?:\ \(x86\))? | appdata/local/programs | [^/]+\.app/contents | \.mount_[^/]+ )/
    | /(?: opt | share | lib | snap | programs | applications | appdata/local )/{_CLIENT}(?:\.app)?/
    | /(?: usr/share | usr/lib | snap )/code(?:-insiders)?/
    | ^[a-z]:/windows/
    | ^(?:/usr(?:/local)?)?/s?bin/$
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SETTINGS_FOLDERS = (".claude", ".codex", ".config", ".cursor", ".gemini", ".kiro", ".vscode")


def why_not_a_project(folder: Path) -> str | None:
    """Return what `folder` is instead, or None if it may be a project. It must be free of links."""
    home = Path(os.path.realpath(os.path.expanduser("~")))
    if folder == Path(folder.anchor):
        return "the top of a file system"
    if home.is_relative_to(folder):
        return "the home folder" if folder == home else "above the home folder"
    if folder.parent == home and folder.name in _SETTINGS_FOLDERS:
        return "a folder of settings"
    return "part of an installed program" if _is_installed(folder, home) else None


def _is_installed(folder: Path, home: Path) -> bool:
    """The nearest repository or application decides. If there is neither, the path does."""
    for place in (folder, *folder.parents[:-1]):
        if home.is_relative_to(place):
            break
        if os.path.exists(place / ".git"):
            return False
        if any(os.path.exists(place / name) for name in _APPLICATION_FILES):
            return True
    return bool(_INSTALLED.search(f"{folder.as_posix()}/"))
