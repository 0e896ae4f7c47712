"""Reading the settings from where they are written."""

import codecs
import os
import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import platformdirs

from wideread.domain.errors import Cause, WidereadError, did_you_mean
from wideread.settings.fields import PARSERS, Settings, variable_for

PROJECT_FILE = ".wideread.toml"
_MAX_BYTES = 2**20
# What a client passes on when the variable that its configuration refers to is not set.
_UNEXPANDED = re.compile(r"\$\{[^}]*\}|\$[A-Za-z_]\w*|%\w+%")
# These are read elsewhere.
_OTHER_VARIABLES = ("home",)


# The project's file is untrusted. Each rule says whether a value is no wider than the user's own.
_PROJECT_MAY_SET: dict[str, Callable[[Any, Any], bool]] = {
    "exclude_patterns": lambda _theirs, _ours: True,
    "analysis_mode": lambda _theirs, _ours: True,
    "max_file_bytes": lambda theirs, ours: theirs <= ours,
    "max_call_tokens": lambda theirs, ours: theirs <= ours,
    "max_day_tokens": lambda theirs, ours: theirs <= ours,
    "models": lambda theirs, _: theirs == ("none",),
    "offline": lambda theirs, ours: theirs or not ours,
}


def load_settings(environ: Mapping[str, str], root: Path | None = None) -> Settings:
    settings = _with_user_file(default_settings(environ))
    from_environment = {
        key: _parse(key, value, f"the variable {variable_for(key)}")
        for key in PARSERS
        if (value := _given(environ.get(variable_for(key))))
    }
    if from_environment.keys() & {"gemini_api_key", "google_api_key"}:
        settings = replace(settings, gemini_api_key=None, google_api_key=None)
    settings = replace(
        settings, notes=(*settings.notes, *_unknown_variable_notes(environ)), **from_environment
    )
    for folder in _project_folders(root) if root else ():
        settings = _with_project_file(settings, folder / PROJECT_FILE, set(from_environment))
    return settings


def _unknown_variable_notes(environ: Mapping[str, str]) -> list[str]:
    known = [variable_for(key) for key in (*PARSERS, *_OTHER_VARIABLES)]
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
    return value if value and not _UNEXPANDED.fullmatch(value) else None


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
    for key, value in _read_toml(file).items():
        if key not in PARSERS:
            notes.append(_unknown_key_note(key, file))
        elif not isinstance(value, str) or (value := _given(value)):
            values[key] = _parse(key, value, f"{key} in {file}")
    return replace(settings, notes=tuple(notes), **values)


def _with_project_file(settings: Settings, file: Path, overridden: set[str]) -> Settings:
    if file.is_symlink() and not file.resolve().is_relative_to(file.parent):
        return replace(
            settings, notes=(*settings.notes, f"Ignored {PROJECT_FILE}: it links out of the root.")
        )
    notes = []
    for key, raw in _read_toml(file).items():
        narrows = _PROJECT_MAY_SET.get(key)
        value: Any = narrows and _parse(key, raw, f"{key} in {file}")
        if key not in PARSERS:
            notes.append(_unknown_key_note(key, PROJECT_FILE))
        elif not (narrows and narrows(value, getattr(settings, key))):
            notes.append(f"Ignored {key} in {PROJECT_FILE}: a project may only narrow what is read or spent.")
        elif key == "exclude_patterns":
            settings = replace(settings, project_excludes=(*settings.project_excludes, (file.parent, value)))
        elif key in overridden:
            notes.append(f"{variable_for(key)} overrides {key} in {PROJECT_FILE}.")
        else:
            settings = replace(settings, **{key: value})
    return replace(settings, notes=(*settings.notes, *notes[:10]))


def _unknown_key_note(key: str, file: object) -> str:
    return (
        f"Ignored the unknown setting {key[:40]} in {file}. {did_you_mean(key[:40], PARSERS) or ''}".strip()
    )


def _read_toml(file: Path) -> dict[str, Any]:
    try:
        if not file.is_file():
            return {}
        if file.stat().st_size > _MAX_BYTES:
            raise WidereadError(
                Cause.INVALID_SETTING, f"Cannot read {file}: it is over {_MAX_BYTES:,} bytes."
            )
        data = file.read_bytes()
        is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return tomllib.loads(data.decode("utf-16" if is_utf16 else "utf-8-sig", "replace"))
    except (OSError, ValueError, RecursionError) as error:
        raise WidereadError(Cause.INVALID_SETTING, f"Cannot read {file}: {error}") from error


def _parse(key: str, value: object, source: str) -> Any:
    try:
        return PARSERS[key](value)
    except ValueError as error:
        # The value is not shown: it may be a key in the wrong place.
        raise WidereadError(Cause.INVALID_SETTING, f"Bad setting: {source} must be {error}.") from None
