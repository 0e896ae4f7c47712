"""Reading the settings from where they are written."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import platformdirs

from wideread.domain.errors import did_you_mean
from wideread.settings.fields import PARSERS, Settings, variable_for
from wideread.settings.files import ProjectFile, parse, read_toml, unknown_key_note

# What a client passes on when the variable that its configuration refers to is not set.
UNEXPANDED = re.compile(r"\$\{[^}]*\}|\$[A-Za-z_]\w*|%\w+%")


def load_settings(
    environ: Mapping[str, str], root: Path | None = None, target: Path | None = None
) -> Settings:
    """Load the user's settings. With a `root`, each project file from `target` upwards narrows them."""
    settings = _with_user_file(default_settings(environ))
    from_environment = {
        key: parse(key, value, f"the variable {variable_for(key)}")
        for key in PARSERS
        if (value := _given(environ.get(variable_for(key))))
    }
    if from_environment.keys() & {"gemini_api_key", "google_api_key"}:
        settings = replace(settings, gemini_api_key=None, google_api_key=None)
    settings = replace(
        settings, notes=(*settings.notes, *_unknown_variable_notes(environ)), **from_environment
    )
    if root is None:
        return settings
    start = target if target and target.is_dir() else target.parent if target else root
    files = [ProjectFile.read(folder, root) for folder in (start, *start.parents)]
    for file in reversed(files):
        settings = file.narrow(settings)
    own = [file.values for file in files if file.folder in _project_folders(root)]
    modes = [values["analysis_mode"] for values in own if "analysis_mode" in values]
    if modes and "analysis_mode" not in from_environment:
        return replace(settings, analysis_mode=modes[0])
    return settings


def _unknown_variable_notes(environ: Mapping[str, str]) -> list[str]:
    known = [variable_for(key) for key in (*PARSERS, "home")]
    return [
        f"Ignored the unknown variable {name[:60]}. {did_you_mean(name[:60].upper(), known) or ''}".strip()
        for name in sorted(environ)
        if name.upper().startswith("WIDEREAD_") and name not in known and _given(environ[name])
    ][:10]


def _project_folders(root: Path) -> list[Path]:
    """The root, and the folders above it as far as the top of its repository."""
    folders = [root, *root.parents]
    top = next((at for at, folder in enumerate(folders) if os.path.lexists(folder / ".git")), 0)
    return folders[: top + 1]


def _given(value: str | None) -> str | None:
    value = (value or "").strip()
    return value if value and not UNEXPANDED.fullmatch(value) else None


def default_settings(environ: Mapping[str, str]) -> Settings:
    if named := _given(environ.get("WIDEREAD_HOME")):
        home = Path(named).expanduser().resolve()
        return Settings(home, home / "cache", home / "config.toml")
    return Settings(
        platformdirs.user_data_path("wideread"),
        platformdirs.user_cache_path("wideread"),
        platformdirs.user_config_path("wideread") / "config.toml",
    )


def _with_user_file(settings: Settings) -> Settings:
    file = settings.config_file
    values, notes = {}, []
    for key, value in read_toml(file).items():
        if key not in PARSERS:
            notes.append(unknown_key_note(key, file))
        elif not isinstance(value, str) or (value := _given(value)):
            values[key] = parse(key, value, f"{key} in {file}")
    return replace(settings, notes=tuple(notes), **values)
