"""The two diagrams of calls: a sequence between classes and files, and a flow between functions."""

from collections.abc import Callable
from pathlib import PurePosixPath

from wideread.code.structure.calls import Callee, Calls
from wideread.code.structure.program import resolver_of
from wideread.domain.text import counted, some_of
from wideread.features.map.diagrams.model import (
    MOST_NODES,
    CallArrow,
    Edge,
    EmptyDiagram,
    GraphDiagram,
    GraphNode,
    NodeKind,
    Participant,
    SequenceDiagram,
)
from wideread.features.map.views.call_tree import CallStep, CallTree, identity, starts_of
from wideread.features.map.views.names import left_out, sentences, short_paths
from wideread.index.index import Index
from wideread.index.names.definitions import Definition
from wideread.languages import language_name

_MOST_PARTICIPANTS = 10
_MOST_EDGES = 42


def sequence_diagram(
    index: Index, depth: int, include_external: bool, start: str = ""
) -> SequenceDiagram | EmptyDiagram:
    """Draw the calls from the file `start`, or else from the entry points."""
    view = _View(index, depth, include_external, start)
    roots = _grown(view, view.actor, _MOST_PARTICIPANTS, MOST_NODES)
    if not roots:
        return view.empty()
    steps = [step for root in roots for step in root.walk()]
    ids = {actor: f"actor{at}" for at, actor in enumerate(dict.fromkeys(view.actor(s.callee) for s in steps))}
    messages = [
        CallArrow(
            ids[view.actor(step.caller.callee)],
            ids[view.actor(step.callee)],
            view.message(step.callee) + " [conditional]" * step.call.conditional,
            view.heading(root) if at == 1 else "",
        )
        for root in roots
        for at, step in enumerate(root.walk())
        if step.caller
    ]
    labels = _actor_labels(list(ids))
    participants = [Participant(ids[actor], labels[actor], isinstance(actor, str)) for actor in ids]
    legend = "Calls are in source order, and each function's are shown once."
    return SequenceDiagram(view.description(roots, len(messages), legend), participants, messages)


def _grown(
    view: "_View", box_of: Callable[[Callee], Definition | str], most_boxes: int, most_steps: int
) -> list[CallStep]:
    """Grow the tree of calls for as long as the diagram has room, and return its roots."""
    boxes: set[Definition | str] = set()
    admitted: list[CallStep] = []

    def admit(step: CallStep) -> bool:
        wanted = boxes | {box_of(end.callee) for end in (step, step.caller) if end}
        if has_room := len(admitted) < most_steps and len(wanted) <= most_boxes:
            boxes.update(wanted)
            admitted.append(step)
        return has_room

    return view.tree.grow(admit)


def flow_diagram(
    index: Index, depth: int, include_external: bool, start: str = ""
) -> GraphDiagram | EmptyDiagram:
    view = _View(index, depth, include_external, start)
    roots = _grown(view, identity, MOST_NODES, _MOST_EDGES)
    if not roots:
        return view.empty()
    steps = [step for root in roots for step in root.walk()]
    paths = short_paths(step.callee.definition.path for step in steps if step.callee.definition)
    nodes: dict[Definition | str, GraphNode] = {}
    for step in [*roots, *steps]:
        nodes.setdefault(identity(step.callee), view.node(f"call{len(nodes)}", step, paths))
    edges = [
        Edge(
            nodes[identity(step.caller.callee)].id,
            nodes[identity(step.callee)].id,
            kind="weak" if step.call.conditional else "plain",
        )
        for step in steps
        if step.caller
    ]
    legend = "A dashed call is in a branch, a loop or a callback."
    return GraphDiagram(view.description(roots, len(edges), legend), list(nodes.values()), edges, "right")


class _View:
    """The calls of a target, with the labels and descriptions that both diagrams use."""

    def __init__(self, index: Index, depth: int, include_external: bool, start: str) -> None:
        self._index, self._depth, self._start = index, depth, start
        self._resolver = resolver_of(index, start)
        files = self._resolver.files
        self._only = next(iter(files.values())) if len(files) == 1 else files.get(start)
        calls = Calls(self._resolver, include_external)
        self.tree = CallTree(calls, starts_of(index, self._resolver, calls, self._only), depth)

    def actor(self, callee: Callee) -> Definition | str:
        """Return the participant that a call goes to: a class, a file, or an external package."""
        called = callee.definition
        if called is None:
            return _package_and_name(callee.external)[0]
        owner = called if called.is_type else callee.receiver or self._resolver.hierarchy.owner_of(called)
        return owner if owner and owner.name not in ("", "default") else called.in_file[0]

    def message(self, callee: Callee) -> str:
        called = callee.definition
        if called is None:
            return f"{_package_and_name(callee.external)[1]}()"
        if called.is_type or called.kind == "constructor":
            made = callee.receiver or called
            # A constructor that is inherited, or reached through `super`, is named for where it is written.
            is_own = called.is_type or self._resolver.hierarchy.owner_of(called) is made
            return f"new {made.name}()" if is_own else f"constructor of {self._label(callee)[:-2]}"
        return f"{_name(called)}()"

    def heading(self, root: CallStep) -> str:
        called = root.callee.definition
        return ": ".join(
            filter(None, [root.title, self._label(root.callee) if called and called.name else ""])
        )

    def node(self, node_id: str, step: CallStep, paths: dict[str, str]) -> GraphNode:
        called = step.callee.definition
        if called is None:
            return GraphNode(node_id, f"{step.callee.external}()", kind="external")
        kind: NodeKind = "plain" if step.caller else "entry"
        place = paths[called.path] if called.kind == "file" else f"{paths[called.path]}:{called.scope.line}"
        lines = [self._label(step.callee) if called.name else "", step.title, place]
        label, *details = [line for line in lines if line and not (line == place and place in step.title)]
        return GraphNode(node_id, label, "\n".join(details), kind)

    def _label(self, callee: Callee) -> str:
        """Name a function by the class that defines it, which is where its line is."""
        called = callee.definition
        owner = called and not called.is_type and self._resolver.hierarchy.owner_of(called)
        if called and called.kind == "constructor" and owner:
            return f"{owner.name}()"
        prefix = f"{owner.name}." if owner and owner.name not in ("", "default") else ""
        return f"{prefix}{_name(called) if called else callee.external}()"

    def description(self, roots: list[CallStep], shown: int, legend: str) -> str:
        starts, total = len(self.tree.starts), len(self.tree.pairs)
        noun = "starting point" if self._only else "entry point"
        origin = f"{len(roots)} of {starts:,} {noun}s" if len(roots) < starts else counted(starts, noun)
        folded = f"{shown} of {total:,} calls are shown: those that lead to the most code."
        return sentences(
            f"Calls from {origin}, to depth {self._depth}{' (they go deeper)' * self.tree.goes_deeper}.",
            folded if shown < total else "",
            legend,
            "Calls that only a run would tell, as to an override or through an untyped value, are missing.",
            *self._limits(),
        )

    def empty(self) -> EmptyDiagram:
        if self._only:
            why = "No call in this file could be resolved to the project's own code."
        else:
            why = (
                "No entry point (a command, main, route or package main) was found that makes a call which "
                "resolves statically. Target one file to start from its functions."
            )
        return EmptyDiagram(sentences(why, *self._limits()))

    def _limits(self) -> list[str]:
        beyond = sorted(self._resolver.exports.beyond)
        files = self._resolver.files
        unread = sorted({language_name(path) or "" for path in files if not files[path].scoping.reads_calls})
        return [
            f"Calls into files outside the target are not followed ({some_of(beyond, 3)}): "
            "widen the target to see them." * bool(beyond),
            f"Calls are not read in {', '.join(unread)}." * bool(unread),
            "" if self._start else left_out(self._index),
        ]


def _name(function: Definition) -> str:
    """A module's nameless export goes by the module's name, as it does where it is imported."""
    if function.name != "default" or not function.scoping.default_exports:
        return function.name
    path = PurePosixPath(function.path)
    return (path.parent.name if path.stem == "index" else "") or path.stem


def _package_and_name(external: str) -> tuple[str, str]:
    """A Go or npm package can have dots before its last slash."""
    folder, slash, rest = external.rpartition("/")
    package, _, name = rest.partition(".")
    return folder + slash + package, name or package


def _actor_labels(actors: list[Definition | str]) -> dict[Definition | str, str]:
    ours = [actor for actor in actors if isinstance(actor, Definition)]
    paths, names = short_paths(actor.path for actor in ours), [actor.name for actor in ours]

    def label(actor: Definition) -> str:
        if not actor.name:
            return paths[actor.path]
        return actor.name if names.count(actor.name) == 1 else f"{actor.name} ({paths[actor.path]})"

    return {actor: actor if isinstance(actor, str) else label(actor) for actor in actors}
