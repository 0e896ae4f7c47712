"""Finding a snapshot's deployment files, and reading each into one topology."""

import re
from collections.abc import Iterator

from wideread.code.commands import is_dockerfile, is_procfile, last_stage, processes
from wideread.features.map.deployment.compose import add_compose, overridden
from wideread.features.map.deployment.kubernetes import Resource, add_kubernetes, resources_in
from wideread.features.map.deployment.topology import Topology, shown_command, shown_image
from wideread.formats.tables import Table, table
from wideread.formats.yaml import Unreadable, documents, text_at
from wideread.index.hints import Role, hinted_role
from wideread.workspace.snapshot import Snapshot

_COMPOSE = re.compile(r"(?:^|[/._-])compose(?:[._-][^/]*)?\.ya?ml$")
_KUBERNETES = re.compile(r"""^["']?apiVersion["']?:""", re.M)


def topology_of(snapshot: Snapshot, include_external: bool) -> Topology:
    """Read the deployment files. Those of tests and examples count only where there are no others."""
    paths = [p for p in snapshot.files if p.endswith((".yml", ".yaml")) or is_dockerfile(p) or is_procfile(p)]
    own = [path for path in paths if hinted_role(path) not in (Role.TEST, Role.DOCS)]
    topology = _read(snapshot, own, include_external)
    return topology if topology.read or topology.problems else _read(snapshot, paths, include_external)


def _read(snapshot: Snapshot, paths: list[str], include_external: bool) -> Topology:
    topology = Topology()
    composed: dict[str, Table] = {}
    resources: list[Resource] = []
    for path in sorted(paths, key=lambda path: (".override." in path, path.count("/"), path)):
        text = snapshot.load(path).text
        if not path.endswith((".yml", ".yaml")):
            _add_commands(topology, path, text, include_external)
        elif _COMPOSE.search(path) and not _KUBERNETES.search(text):
            for document in (read for read in _readable(topology, path, text) if table(read, "services")):
                plain = path.replace(".override.", ".")
                base = plain if plain in composed else path
                composed[base] = overridden(composed.get(base, {}), document)
                topology.read.append(path)
        elif _KUBERNETES.search(text):
            found = [
                resource
                for document in _readable(topology, path, text)
                for resource in resources_in(document)
            ]
            resources += found
            topology.read += [path] * bool(found)
    for path, document in composed.items():
        add_compose(topology, path, document)
    topology.not_drawn = add_kubernetes(topology, resources)
    return topology


def _readable(topology: Topology, path: str, text: str) -> Iterator[Table]:
    for document in documents(text):
        if isinstance(document, Unreadable):
            topology.problems.append(f"{path} ({document})")
        elif "{{" in text_at(document, "metadata", "name"):
            topology.problems.append(f"{path} (a template)")
        else:
            yield document


def _add_commands(topology: Topology, path: str, text: str, include_external: bool) -> None:
    before = len(topology.units)
    if is_procfile(path):
        for process in processes(text):
            topology.add(
                f"{path}:{process.name}", process.name, "workload", path, [shown_command(process.words)]
            )
    else:
        _add_image(topology, path, text, include_external)
    if len(topology.units) > before:
        topology.read.append(path)
    else:
        topology.problems.append(f"{path} (it has no {'process' if is_procfile(path) else 'FROM'})")


def _add_image(topology: Topology, path: str, text: str, include_external: bool) -> None:
    stage = last_stage(text)
    last = {command.name: command.words for command in stage}
    base = shown_image(next((word for word in last.get("FROM", ()) if not word.startswith("--")), ""))
    if not base:
        return
    ports = [word for command in stage if command.name == "EXPOSE" for word in command.words]
    command = shown_command([*last.get("ENTRYPOINT", ()), *last.get("CMD", ())])
    details = [
        f"from {base}",
        f"exposes {', '.join(ports[:3])}" if ports else "",
        command and f"runs {command}",
    ]
    topology.add(path, path, "image", "", details)
    if include_external and base != "scratch":
        topology.add(f"image:{base}", base, "external", "", ["base image"])
        topology.link(path, f"image:{base}", "from", weak=True)
