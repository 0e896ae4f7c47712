"""Compose: services, what they wait for and point at, their volumes, and the Dockerfiles that build them."""

from collections.abc import Iterator

from wideread.features.map.deployment.topology import Topology, hosts_in, role_of_image, shown_image
from wideread.formats.tables import Table, strings, table
from wideread.formats.yaml import list_at, text_at
from wideread.languages.project import folder_of, join

_MOST_PORTS = 3


def overridden(base: Table, override: Table) -> Table:
    """Lay one Compose file over another as Compose does, for the parts that are drawn."""
    services = {name: dict(table(service)) for name, service in table(base, "services").items()}
    for name, changes in table(override, "services").items():
        service = services.setdefault(name, {})
        for key, new in table(changes).items():
            old = service.get(key)
            if isinstance(old, list) and isinstance(new, list):
                service[key] = old + new
            else:
                service[key] = old | new if isinstance(old, dict) and isinstance(new, dict) else new
    return {"services": services, "volumes": table(base, "volumes") | table(override, "volumes")}


def add_compose(topology: Topology, path: str, document: Table) -> None:
    services = {name: table(service) for name, service in table(document, "services").items()}
    for name, service in services.items():
        key, image = f"{path}:{name}", text_at(service, "image")
        ports = list(dict.fromkeys(filter(None, map(_port, list_at(service, "ports")))))
        replicas = text_at(service, "deploy", "replicas")
        dockerfile = _dockerfile(path, service)
        details = [
            shown_image(image),
            f"built from {dockerfile}" if dockerfile and dockerfile not in topology.units else "",
            f"ports {', '.join(ports[:_MOST_PORTS])}{', …' * (len(ports) > _MOST_PORTS)}" if ports else "",
            replicas and f"{replicas} replicas",
        ]
        topology.add(key, name, role_of_image(image), path, details)
        if dockerfile in topology.units:
            topology.link(key, dockerfile, "built from", weak=True)
        for other, label, weak in _needs(service):
            if other in services:
                topology.link(key, f"{path}:{other}", label, weak=weak)
            elif not weak:
                topology.problems.append(f"{path} ({name} needs {other}, which it does not define)")
        for volume in list_at(service, "volumes"):
            source = volume.partition(":")[0] if isinstance(volume, str) else text_at(volume, "source")
            if source in table(document, "volumes"):
                topology.add(f"{path}:volume:{source}", source, "volume", path, ["volume"])
                topology.link(key, f"{path}:volume:{source}")


def _port(port: object) -> str:
    if isinstance(port, str):
        return port
    return ":".join(filter(None, [text_at(port, "published"), text_at(port, "target")]))


def _dockerfile(path: str, service: Table) -> str:
    context = text_at(service, "build") or text_at(service, "build", "context") or "."
    if "build" not in service or ":" in context or text_at(service, "build", "dockerfile_inline"):
        return ""
    return join(folder_of(path), context, text_at(service, "build", "dockerfile") or "Dockerfile")


def _needs(service: Table) -> Iterator[tuple[str, str, bool]]:
    for name in [*table(service, "depends_on"), *strings(service.get("depends_on"))]:
        yield name, "depends on", False
    for link in strings(service.get("links")):
        yield link.partition(":")[0], "links to", False
    listed = [setting.partition("=")[::2] for setting in strings(service.get("environment"))]
    for variable, value in [*listed, *table(service, "environment").items()]:
        for host in hosts_in(variable, "".join(strings(value))):
            yield host, variable, True
