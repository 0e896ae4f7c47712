"""Where a project's code starts to run: what its manifests name, and what its source declares."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple, cast, get_args

from wideread.code.commands import Command, is_dockerfile, is_procfile, last_stage, processes
from wideread.code.structure.entry_marks import ENTRY_MARKS
from wideread.code.structure.program import code_paths
from wideread.formats.tables import strings, table
from wideread.index.hints import Role, hinted_role
from wideread.index.index import Index
from wideread.languages import language_of
from wideread.languages.project import Project, folder_of, join, nearest

EntryKind = Literal[
    "command", "process", "container", "web app", "main", "subcommand", "route", "library", "script"
]
"""In order of weight. A `command` is installed by a manifest, a `process` is a Procfile's, a `container`
runs a Dockerfile's command, a `library` is a package's main module, and a `script` is a `main` on the side."""

_SCRIPT_TABLES = (("project", "scripts"), ("project", "gui-scripts"), ("tool", "poetry", "scripts"))
_SCRIPT_GROUP = re.compile(r"""(?:console|gui)_scripts\W*+((?:["'\s,]*+[\w.-]+ *= *[\w.]+:[\w.]+)+)""")
_SCRIPT = re.compile(r"([\w.-]+) *= *([\w.]+:[\w.]+)")
_BUILD_FOLDER = re.compile(r"^(?:dist|build|lib|out)/(?:(?:cjs|esm\w*|es\d*|types)/)?")
# An absolute path in a command is one in the image, and starts with where the project was copied to.
_IMAGE_FOLDER = re.compile(r"^/(?:usr/src/)?(?:[^/]+/)?")
_JS_ENDINGS = (".ts", ".tsx", ".mts", ".js", ".mjs", ".cjs", ".jsx", "/index.ts", "/index.js")
_ON_THE_SIDE = re.compile(
    r"(?:^|/)(?:scripts?|bench\w*|examples?|hack)/|^tools/|(?:^|/)(?:setup\.py|build\.rs)$"
)


class EntryPoint(NamedTuple):
    """A place where the project's code starts to run."""

    path: str
    line: int
    symbol: str
    """The function that is run. Empty if it is the file's own statements, or has no name."""
    kind: EntryKind
    name: str = ""
    """The command, process, route or framework."""


def entry_points(index: Index) -> list[EntryPoint]:
    """Return the entry points, the weightiest first. Tests and examples count only if there is nothing else."""
    paths = code_paths(index)
    found = [*_Manifests(index, paths).entry_points(), *_declared(index, paths)]
    found.sort(
        key=lambda point: (
            get_args(EntryKind).index(point.kind),
            point.path.count("/"),
            point.path,
            point.line,
        )
    )
    # A command's `#!` line is no second way in.
    named = {point.path for point in found if point.kind in ("command", "process", "container")}
    return [point for point in dict.fromkeys(found) if point.kind != "script" or point.path not in named]


def _declared(index: Index, paths: list[str]) -> Iterator[EntryPoint]:
    for path, marks in index.extract([ENTRY_MARKS], paths)[ENTRY_MARKS].items():
        if not marks and path.rpartition("/")[2] == "__main__.py":
            yield EntryPoint(path, 1, "", "main")
        for line, symbol, kind, name in marks:
            is_aside = kind == "main" and _ON_THE_SIDE.search(path)
            yield EntryPoint(path, line, symbol, "script" if is_aside else cast(EntryKind, kind), name)


class _Manifests:
    """Finds the entry points that manifests name. A manifest may lie above the target, but its code must not."""

    def __init__(self, index: Index, code: list[str]) -> None:
        self._snapshot, self._code = index.snapshot, set(code)
        self._project = Project(index.snapshot, {}, lambda _: {})

    def entry_points(self) -> Iterator[EntryPoint]:
        for path in self._project.own_files:
            name = path.rpartition("/")[2]
            if name in ("pyproject.toml", "setup.cfg", "setup.py", "entry_points.txt"):
                found = self._python_scripts(path)
            elif name == "package.json":
                found = self._npm_entries(path)
            elif is_procfile(path) or is_dockerfile(path):
                found = self._started_by(path)
            else:
                continue
            role = hinted_role(join(folder_of(path), "file.py"))
            if role is not Role.TEST:
                # An example's manifest must not claim a namesake among the real code.
                yield from (
                    point for point in found if role is not Role.DOCS or hinted_role(point.path) is role
                )

    def _python_scripts(self, manifest: str) -> Iterator[EntryPoint]:
        if manifest.endswith(".toml"):
            tables = (table(self._project.toml(manifest), *keys) for keys in _SCRIPT_TABLES)
            scripts = [
                (name, text) for commands in tables for name in commands for text in strings(commands[name])
            ]
        else:
            scripts = _SCRIPT.findall(" ".join(_SCRIPT_GROUP.findall(self._project.text(manifest))))
        for name, reference in scripts:
            yield from self._python_object(manifest, reference, "command", name)

    def _python_object(
        self, manifest: str, reference: str, kind: EntryKind, name: str
    ) -> Iterator[EntryPoint]:
        module, _, symbol = reference.partition(":")
        symbol = re.split(r"[^\w.]", symbol)[0]
        stem = "/" + module.strip().replace(".", "/")
        endings = (f"{stem}.py", f"{stem}/__init__.py" if symbol else f"{stem}/__main__.py")
        for path in nearest(manifest, (path for path in self._code if f"/{path}".endswith(endings)))[:1]:
            text = self._snapshot.load(path).text
            defined = re.search(rf"^(?:(?:async )?def |class )?{re.escape(symbol)}\b", text, re.M)
            line = text.count("\n", 0, defined.start()) + 1 if symbol and defined else 1
            yield EntryPoint(path, line, symbol, kind, name)

    def _npm_entries(self, manifest: str) -> Iterator[EntryPoint]:
        package = self._project.json(manifest)
        name = "".join(strings(package.get("name")))
        for command, written in (table(package, "bin") or {name: package.get("bin")}).items():
            if path := self._source_of(manifest, strings(written)):
                yield EntryPoint(path, 1, "", "command", command)
        start = Command(1, "", "".join(strings(table(package, "scripts").get("start"))))
        if path := self._source_of(manifest, [word for word in start.words if language_of(word)]):
            yield EntryPoint(path, 1, "", "process", "npm start")
        exports = table(package, "exports").get(".", package.get("exports"))
        mains = [*map(package.get, ("source", "main", "module")), exports, *table(exports).values()]
        if path := self._source_of(manifest, [file for main in mains for file in strings(main)]):
            yield EntryPoint(path, 1, "", "library", name)

    def _source_of(self, manifest: str, written: list[str]) -> str | None:
        """A manifest names what is built, which by custom mirrors `src/`."""
        stems = [re.sub(r"\.[cm]?[jt]sx?$", "", join(file)) for file in written]
        places = [*(_BUILD_FOLDER.sub("src/", stem) for stem in stems), *stems]
        candidates = [*written, *(place + ending for place in places for ending in _JS_ENDINGS)]
        paths = (join(folder_of(manifest), candidate) for candidate in candidates)
        return next(filter(self._code.__contains__, paths), None)

    def _started_by(self, manifest: str) -> Iterator[EntryPoint]:
        text = self._project.text(manifest)
        if is_procfile(manifest):
            for process in processes(text):
                yield from self._run_by(manifest, process.words, "process", process.name)
        else:
            last = {command.name: command.words for command in last_stage(text)}
            words = [*last.get("ENTRYPOINT", ()), *last.get("CMD", ())]
            yield from self._run_by(manifest, words, "container", manifest)

    def _run_by(self, manifest: str, words: list[str], kind: EntryKind, name: str) -> Iterator[EntryPoint]:
        for before, word in zip(["", *words], words, strict=False):
            is_module = before in ("-m", "-A", "gunicorn") and re.fullmatch(r"[\w.]+", word)
            if is_module or re.fullmatch(r"[a-zA-Z_][\w.]*:[a-zA-Z_][\w.()]*", word):
                yield from self._python_object(manifest, word, kind, name)
            elif language_of(word) and (path := self._source_of(manifest, [_IMAGE_FOLDER.sub("", word)])):
                yield EntryPoint(path, 1, "", kind, name)
