"""The packages of a target: every lockfile, joined with the manifests that it locks."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from wideread.domain.omission import Omission
from wideread.domain.progress import Progress
from wideread.domain.text import some_of
from wideread.features.dependencies.packages.combine import Graph, merged, shown
from wideread.features.dependencies.packages.formats import FORMATS
from wideread.features.dependencies.packages.formats.parsed import Entry
from wideread.features.dependencies.packages.model import (
    Ecosystem,
    FileRead,
    Inventory,
    Origin,
    Package,
    Problem,
)
from wideread.features.dependencies.packages.reading import Document, Reading
from wideread.features.dependencies.packages.registries.configuration import Configuration
from wideread.features.dependencies.packages.registries.judging import mark_private, package_key
from wideread.features.dependencies.packages.unread import find_unread
from wideread.index.index import Index
from wideread.workspace.data_files import DataFiles

Projects = set[tuple[Ecosystem, str]]
_IGNORED = (
    "git ignores it, and ignored files are not read, so the installed versions are unknown; "
    "add it to git, or name it in excludePatterns to do without"
)


def read_inventory(index: Index, progress: Progress, mirrors: Sequence[str] = ()) -> Inventory:
    """`mirrors` are the registries that the user says hold only public packages."""
    files, target = DataFiles(index.snapshot), index.snapshot.target
    inventory = _Stocktaking(files, progress).run(Configuration(target.root, os.environ), mirrors)
    if not inventory.files and not inventory.problems and target.path != target.root:
        above = map(Reading(files, progress).manifests_in, _upwards(posixpath.dirname(target.name)))
        if nearest := next(filter(None, above), None):
            inventory.notes.append(shown(f"Widen the target to take in {some_of(nearest, 3)}."))
    return inventory


class _Stocktaking:
    def __init__(self, files: DataFiles, progress: Progress) -> None:
        self._files, self._reading = files, Reading(files, progress)
        self._inventory = Inventory()
        self._locks: dict[str, Graph] = {}
        self._by_project: dict[str, list[Package]] = defaultdict(list)
        self._workspaces: dict[str, set[str]] = {}

    def run(self, config: Configuration, mirrors: Sequence[str]) -> Inventory:
        documents = self._reading.of_target()
        self._locks = {each.path: Graph(each) for each in documents if each.format.manifest}
        in_target = set(self._locks)
        manifests = [each for each in documents if not each.format.manifest]
        manifests += self._manifests_left_out(documents)
        own = {package_key(each, each.parsed.project) for each in manifests}
        rests = [self._unlocked_part(manifest, own) for manifest in manifests]
        mark_private([lock.document for lock in self._locks.values()] + rests, config, mirrors)
        for path, lock in self._locks.items():
            self._check_links(lock.document)
            self._record(lock.document, partial=False)
            is_shared = path not in in_target and "." not in lock.members
            if is_shared:
                self._adopt_siblings(lock)
                self._inventory.notes.append(
                    f"Of {path}, only what the target's manifests bring in is listed."
                )
            self._add(lock, only_adopted=is_shared)
        for rest in rests:
            self._add(Graph(rest))
        for manifest in manifests:
            self._account_for_unseen(manifest)
        return self._finished()

    def _manifests_left_out(self, documents: list[Document]) -> list[Document]:
        """A lockfile that is itself the target still needs its manifest."""
        known = {each.path for each in documents}
        beside = (self._reading.manifest_beside(lock.document) for lock in self._locks.values())
        return list({each.path: each for each in beside if each and each.path not in known}.values())

    def _unlocked_part(self, manifest: Document, own: Projects) -> Document:
        entries = manifest.parsed.entries
        for entry in entries.values():
            entry.own |= self._is_sibling(manifest, entry, own)
        locks = self._locks_of(manifest)
        for lock, member in locks:
            graph = self._locks.get(lock.path) or self._locks.setdefault(lock.path, Graph(lock))
            graph.members.add(member)
            unlocked = graph.adopt(manifest, member)
            entries = {spec: entry for spec, entry in entries.items() if spec in unlocked}
        if locks and entries:
            names = some_of(sorted({entry.name for entry in entries.values()}))
            manifest.parsed.notes.append(f"{locks[0][0].path} does not lock {names}, and may be out of date")
        if not locks and any(not entry.version and not entry.own for entry in entries.values()):
            self._name_ignored_locks(manifest)
        self._record(manifest, partial=bool(entries) and not manifest.parsed.complete)
        return manifest._replace(parsed=replace(manifest.parsed, entries=entries))

    def _name_ignored_locks(self, manifest: Document) -> None:
        """They say what is installed, so a check that could not read them must not pass."""
        for kind in (kind for kind in FORMATS if kind.manifest == manifest.format.name):
            path = posixpath.join(manifest.folder, kind.name)
            if self._reading.left_out.get(path) is Omission.GITIGNORED:
                del self._reading.left_out[path]
                self._inventory.problems.append(Problem(path, _IGNORED))

    def _account_for_unseen(self, manifest: Document) -> None:
        """What a manifest computes is a gap, unless a lockfile or another list of its project was read."""
        if not manifest.parsed.unseen:
            return
        is_listed_elsewhere = self._locks_of(manifest) or any(
            package.ecosystem is manifest.format.ecosystem and package.file != manifest.path
            for package in self._by_project.get(manifest.folder, ())
        )
        for cause in manifest.parsed.unseen:
            if is_listed_elsewhere:
                self._inventory.notes.append(f"{manifest.path}: {cause}.")
            else:
                self._inventory.problems.append(Problem(manifest.path, cause))

    def _check_links(self, lock: Document) -> None:
        """Yarn 1 does not list a workspace's own projects, though a package may need one."""
        if lock.parsed.unlisted:
            top = self._reading.manifest_beside(lock)
            lock.parsed.lacks(lock.parsed.unlisted - (self._member_names(top) if top else set()))

    def _is_sibling(self, manifest: Document, entry: Entry, own: Projects) -> bool:
        """Whether it asks for another project of its own workspace."""
        ecosystem = manifest.format.ecosystem
        if ecosystem is Ecosystem.NPM:
            tops = (self._reading.at(folder, manifest.format) for folder in _upwards(manifest.folder))
            return any(
                entry.alias == entry.name and entry.name in self._member_names(top) for top in tops if top
            )
        is_local = ecosystem is Ecosystem.MAVEN or entry.origin is Origin.PATH
        return is_local and package_key(manifest, entry.name) in own

    def _member_names(self, top: Document) -> set[str]:
        if top.path not in self._workspaces:
            self._workspaces[top.path] = {each.parsed.project for each in self._reading.members_of(top)}
        return self._workspaces[top.path]

    def _adopt_siblings(self, lock: Graph) -> None:
        """A project brings in what its siblings need to run, which Yarn's lockfiles do not tell."""
        top = self._reading.manifest_beside(lock.document)
        for sibling in self._reading.members_of(top) if top else ():
            member = self._member(lock.document, sibling)
            if member and member not in lock.members:
                for entry in sibling.parsed.entries.values():
                    entry.own |= self._is_sibling(sibling, entry, set())
                lock.adopt(sibling, member)

    def _locks_of(self, manifest: Document) -> list[tuple[Document, str]]:
        """The nearest lockfiles that cover it, each with its name for the project."""
        kinds = [kind for kind in FORMATS if kind.manifest == manifest.format.name]
        for folder in _upwards(manifest.folder) if kinds else ():
            locks = [each for kind in kinds for each in self._reading.at_any_name(folder, kind)]
            if found := [(lock, member) for lock in locks if (member := self._member(lock, manifest))]:
                return found
        return []

    def _member(self, lock: Document, manifest: Document) -> str | None:
        relative = manifest.folder.removeprefix(lock.folder).strip("/") or "."
        if lock.format.ecosystem is Ecosystem.CRATES and manifest.parsed.project in lock.parsed.members:
            return manifest.parsed.project
        if relative == "." or relative in lock.parsed.members:
            return relative
        top = None if lock.parsed.members else self._reading.manifest_beside(lock)
        return relative if top and any(_matches(relative, each) for each in top.parsed.members) else None

    def _add(self, graph: Graph, *, only_adopted: bool = False) -> None:
        self._by_project[graph.document.folder] += graph.packages(only_adopted=only_adopted)

    def _record(self, document: Document, *, partial: bool) -> None:
        path, kind, parsed = document
        if not parsed.says_nothing:
            self._inventory.files.append(
                FileRead(path, kind.name, kind.ecosystem, partial or bool(parsed.faults))
            )
        self._inventory.problems += [Problem(path, fault) for fault in parsed.faults]
        self._inventory.notes += [f"{path}: {note}." for note in parsed.notes]

    def _finished(self) -> Inventory:
        files, notes = sorted(self._inventory.files), self._reading.notes + self._inventory.notes
        packages = [package for project in self._by_project.values() for package in merged(project)]
        packages.sort(key=lambda package: (package.key, package.version or "", package.file))
        found = [*self._reading.problems, *self._inventory.problems, *find_unread(self._files, files)]
        problems = sorted({Problem(*map(shown, problem)) for problem in found})
        return Inventory(packages, files, problems, list(dict.fromkeys(map(shown, notes))))


def _upwards(folder: str) -> list[str]:
    parts = folder.split("/") if folder else []
    return ["/".join(parts[:length]) for length in range(len(parts), -1, -1)]


def _matches(folder: str, pattern: str) -> bool:
    pattern = posixpath.normpath(pattern)
    return fnmatchcase(folder, pattern) and ("**" in pattern or folder.count("/") == pattern.count("/"))
