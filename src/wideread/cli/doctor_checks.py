"""The checks of `doctor` on wideread itself."""

import platform
import re
import sqlite3
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from wideread import __version__, process
from wideread.consult.allowance import Allowance
from wideread.consult.sender import Sender
from wideread.domain.errors import WidereadError
from wideread.domain.progress import Clock, Progress
from wideread.domain.text import counted
from wideread.features.recommend.catalog.servers import load_catalog
from wideread.models.chain import chain_names, how_to_add_a_model, model_chain
from wideread.models.failures import FREE_TIER_NOTE, ModelFailure
from wideread.models.gemini_cli_errors import HOW_TO_INSTALL
from wideread.models.http import open_client
from wideread.models.interface import Prompt
from wideread.redaction.redactor import Redactor
from wideread.settings import Settings
from wideread.settings.network import NETWORK_VARIABLES
from wideread.store.database import store_errors
from wideread.store.limits import Limits
from wideread.store.user_data import user_data
from wideread.workspace.git import git_environment
from wideread.writes.interrupted import standing_writes

_LIVE_PROMPT = Prompt("This is a test of the connection.", "Reply with the word OK.")
_LIVE_SECONDS = 60


class Diagnosis(NamedTuple):
    """One line of the doctor's report: what was checked, how it went, and how to fix it."""

    subject: str
    status: Literal["ok", "warning", "fault"]
    detail: str
    fix: str = ""


def fault(subject: str, error: WidereadError, usual_fix: str) -> Diagnosis:
    return Diagnosis(subject, "fault", error.message, error.suggestion or usual_fix)


def check_python() -> Diagnosis:
    try:
        with closing(sqlite3.connect(":memory:")) as db:
            db.execute("CREATE VIRTUAL TABLE probe USING fts5(text)")
    except sqlite3.Error:
        fix = "Install wideread under another Python, such as one from python.org or uv."
        return Diagnosis(
            "Python", "fault", f"The SQLite of {sys.executable} has no full-text search (FTS5).", fix
        )
    versions = f"SQLite {sqlite3.sqlite_version} and wideread {__version__}"
    return Diagnosis("Python", "ok", f"{platform.python_version()} at {sys.executable}, with {versions}")


def check_git() -> Diagnosis:
    if not (git := process.find_program("git")):
        detail = "It is not on PATH. Files can be read without it, but changes and history cannot."
        return Diagnosis("git", "warning", detail, "Install git, or add its folder to PATH.")
    printed = process.output_of([git, "--version"], cwd=Path(git).parent, env=git_environment(), timeout=10)
    if not (version := re.search(rb"\d+(\.\d+)+", printed or b"")):
        return Diagnosis(
            "git", "fault", f"{git} --version failed.", "Run it to see why, or install git again."
        )
    return Diagnosis("git", "ok", f"{version[0].decode()} at {git}")


def check_settings(settings: Settings) -> Iterator[Diagnosis]:
    for note in settings.notes:
        yield Diagnosis("Settings", "warning", note, "Correct that setting, or remove it.")
    if not settings.notes:
        state = "" if settings.config_file.is_file() else " (which does not exist)"
        yield Diagnosis("Settings", "ok", f"from the environment and {settings.config_file}{state}")
    if degraded := Redactor(settings.rules_dir).degraded:
        yield Diagnosis(
            "Redaction", "warning", degraded, "Install wideread again, on an x86-64 or ARM64 machine."
        )
    if settings.catalog:
        yield from _check_catalog(settings)


def _check_catalog(settings: Settings) -> Iterator[Diagnosis]:
    fix = f"Correct {settings.catalog}, or unset WIDEREAD_CATALOG."
    try:
        catalog = load_catalog(settings)
    except WidereadError as error:
        yield fault("Catalogue", error, fix)
        return
    yield Diagnosis("Catalogue", "ok", f"{counted(len(catalog), 'server')}, with those of {settings.catalog}")
    yield from (Diagnosis("Catalogue", "warning", note, fix) for note in catalog.notes)


def check_network(environ: Mapping[str, str]) -> Iterator[Diagnosis]:
    if names := [name for name in sorted(environ.keys() & NETWORK_VARIABLES) if environ[name]]:
        try:
            open_client()
        except WidereadError as error:
            yield fault("Network", error, "Correct that variable, or unset it.")
        else:
            yield Diagnosis("Network", "ok", f"set by {', '.join(names)}")


def check_store(settings: Settings) -> Diagnosis:
    try:
        with user_data(settings.data_dir) as db:
            if db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise sqlite3.DatabaseError("it fails SQLite's integrity check")
        Limits(settings.data_dir, Clock()).spent_today()
        for folder in (settings.data_dir, settings.cache_dir):
            with store_errors(folder):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                tempfile.TemporaryFile(dir=folder).close()
    except WidereadError as error:
        return fault("Store", error, "Set WIDEREAD_HOME to a folder that you can write to.")
    return Diagnosis("Store", "ok", f"{settings.data_dir}, with its cache in {settings.cache_dir}")


def check_models(settings: Settings, progress: Progress, *, live: bool) -> Iterator[Diagnosis]:
    if not (names := chain_names(settings)):
        detail = "None is configured, so tools give only what they can compute."
        yield Diagnosis("Models", "warning", detail, how_to_add_a_model(settings))
    for name in names:
        try:
            yield _check_model(name, settings, progress, live)
        except WidereadError as error:
            if isinstance(error, ModelFailure) and error.is_free_tier:
                error.suggestion = f"{error.suggestion} {FREE_TIER_NOTE}"
            yield fault(f"Model {name}", error, "Try again, or take it out of WIDEREAD_MODELS.")


def _check_model(name: str, settings: Settings, progress: Progress, live: bool) -> Diagnosis:
    subject = f"Model {name}"
    # Alone in its chain, so that neither another's fault nor another's answer counts as its own.
    (model,) = model_chain(replace(settings, models=(name,)), None)
    if name.startswith("gemini-cli:") and not process.find_program("gemini"):
        return Diagnosis(subject, "fault", "The gemini program is not on PATH.", HOW_TO_INSTALL)
    if not live:
        return Diagnosis(subject, "ok", "configured, but not asked (--live asks it)")
    clock = Clock()
    sender = Sender(Allowance(settings, Limits(settings.data_dir, clock), clock), clock, 1, _LIVE_SECONDS)
    progress.report(f"Waiting for {name}")
    sender.send(model, _LIVE_PROMPT, progress, has_fallback=False)
    return Diagnosis(subject, "ok", f"answered, for {counted(sender.tokens, 'token')}")


def check_writes(settings: Settings, roots: Sequence[Path]) -> Iterator[Diagnosis]:
    # A store that cannot be used has a check of its own.
    with suppress(WidereadError):
        for write in standing_writes(settings, roots):
            yield Diagnosis("Writes", "fault", write.situation(), write.remedies())
