"""What a running tool is given."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from wideread.consult.allowance import Allowance
from wideread.consult.inquiry import Inquiry
from wideread.consult.requester import Requester
from wideread.consult.route import Route
from wideread.consult.sender import Sender
from wideread.context.budget import Budget
from wideread.context.prompt import Task
from wideread.domain.progress import Clock, Progress
from wideread.domain.secrets import MASK, Secret, mask
from wideread.index.hints import Role, hinted_role
from wideread.index.index import Index
from wideread.models.chain import NO_MODEL, chain_names
from wideread.models.interface import Model
from wideread.redaction.redactor import Redactor, merged_secrets
from wideread.settings import Settings
from wideread.store.limits import Limits
from wideread.store.project_cache import project_cache
from wideread.store.results import ResultStore
from wideread.toolkit.earlier import earlier_results
from wideread.toolkit.requests import Consulting, Modelled, Reading
from wideread.toolkit.sources import Drawing
from wideread.toolkit.toolbox import Toolbox
from wideread.workspace.off_limits import out_of_reach
from wideread.workspace.project_secrets import ProjectSecrets
from wideread.workspace.restrictions import narrowed_for
from wideread.workspace.roots import Roots, Target
from wideread.workspace.scope import Scope
from wideread.workspace.snapshot import Snapshot, take_snapshot

_MASKED_NOTE = "The request holds a secret, which was masked, so its value was not used."


@dataclass(frozen=True)
class Caller:
    name: str
    progress: Progress = field(default_factory=Progress)
    paged: bool = False
    takes_jobs: bool = False
    """Whether it may be handed a job's id in place of a result."""
    is_a_person: bool = False
    is_forwarded: bool = False
    """Whether it came through `use_tool`, which a client may have been told only reads."""


@dataclass
class Call:
    id: str
    caller: Caller
    roots: Roots
    target: Target
    settings: Settings
    redactor: Redactor
    toolbox: Toolbox
    invoke: Callable[[str, Mapping[str, Any], Caller], dict[str, Any]]
    """Make another call, as a front door would."""
    clock: Clock
    progress: Progress
    settings_of: Callable[[Path], Settings]
    """The settings in force in any of the roots."""
    drawing: Drawing = field(default_factory=Drawing)
    started: float = field(default_factory=time.monotonic)
    attachment: Any = None
    """Saved with the result, for a later tool."""
    notes: list[str] = field(default_factory=list)
    secrets_redacted: int = 0
    """In the arguments. The runner adds both of these to the receipt."""

    @property
    def results(self) -> ResultStore:
        return ResultStore(self.settings.data_dir, self.roots.folders)

    def redact(self, text: str, snapshot: Snapshot | None = None) -> str:
        """Mask whatever looks like a secret in an argument, and the secrets of a `snapshot` in any wording."""
        own = self.secrets_of(snapshot).find(text) if snapshot else []
        return self.masked(text, merged_secrets([*self.redactor.find(text), *own]))

    def masked(self, text: str, secrets: list[Secret], marker: str = MASK) -> str:
        self.secrets_redacted += len(secrets)
        if secrets and _MASKED_NOTE not in self.notes:
            self.notes.append(_MASKED_NOTE)
        return mask(text, secrets, marker)

    def secrets_of(self, snapshot: Snapshot) -> ProjectSecrets:
        return ProjectSecrets(snapshot, self.settings.keys, lambda path: hinted_role(path) is Role.TEST)

    @contextmanager
    def read(self, request: Reading) -> Iterator[Index]:
        """Take the snapshot that the request describes."""
        if self.redactor.degraded:
            self.notes.append(self.redactor.degraded)
        if len(self.roots.folders) > 1:
            self.notes.append(f"Read from the root {self.target.root}. For another, give its path as target.")
        scope = Scope(
            self.target, request.include_patterns, request.exclude_patterns, self._is_for_a_model(request)
        )
        with project_cache(self.settings.cache_dir, self.target.root, self.settings.max_index_bytes) as cache:
            if cache.scans.is_empty():
                self.redactor.warm_up()
            snapshot = take_snapshot(scope, self.settings, self.redactor, cache, self.progress)
            index = Index.settled(snapshot, cache.documents, self.progress)
            snapshot = index.snapshot
            self.settings = narrowed_for(self.settings, self.target.root, snapshot.in_use)
            self.drawing.add_snapshot(snapshot)
            unread = cache.documents.held_paths() - snapshot.files.keys()
            cache.documents.delete(out_of_reach(unread, self.target.root, self.settings))
            yield index

    def _is_for_a_model(self, request: Reading) -> bool:
        """An analysis is not: it computes its facts from every file, and can do without a model."""
        return (
            isinstance(request, Consulting) and request.model != NO_MODEL and bool(chain_names(self.settings))
        )

    def inquiry(self, request: Modelled, index: Index, task: Task, chain: list[Model]) -> Inquiry:
        """Assemble all that stands between a task and the models."""
        settings, budget = self.settings, Budget(request.reach, request.budget)
        limits = Limits(settings.data_dir, self.clock)
        route = Route(
            chain if chain_names(settings) else [],
            settings,
            limits,
            self.progress,
            request.fresh,
            first_is_named=bool(request.model),
        )
        allowance = Allowance(settings, limits, self.clock)
        sender = Sender(allowance, self.clock, settings.max_attempts, request.seconds, route.heard_of)
        if isinstance(request, Consulting) and request.follows:
            tokens = budget.within(route.input_limit(may_ask=not request.dry_run))
            task = replace(task, earlier=earlier_results(request.follows, self, index.snapshot, tokens))
        inquiry = Inquiry(
            index,
            task,
            budget,
            route,
            Requester(
                settings, self.secrets_of(index.snapshot).find_with_tokens, sender, request.fresh, route=route
            ),
            self.progress,
        )
        self.drawing.add_inquiry(inquiry)
        return inquiry
