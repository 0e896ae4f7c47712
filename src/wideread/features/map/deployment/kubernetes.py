"""Kubernetes: ingresses to services, services to the workloads that they select, and workloads' volumes."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from wideread.features.map.deployment.topology import Topology, hosts_in, role_of_image, shown_image
from wideread.formats.tables import Table, strings, table
from wideread.formats.yaml import list_at, text_at

_PODS = {
    **dict.fromkeys(["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job"], ("spec", "template")),
    "ReplicationController": ("spec", "template"),
    "CronJob": ("spec", "jobTemplate", "spec", "template"),
    "Pod": (),
}
_ROUTES = ("Ingress", "HTTPRoute")


class Resource(NamedTuple):
    """One object of a Kubernetes manifest."""

    kind: str
    namespace: str
    name: str
    body: Table

    @property
    def key(self) -> str:
        return self.key_of(self.kind, self.name)

    @property
    def group(self) -> str:
        return "Kubernetes" if self.namespace == "default" else f"Kubernetes: {self.namespace}"

    @property
    def pod(self) -> Table:
        return table(self.body, *_PODS[self.kind])

    def key_of(self, kind: str, name: str) -> str:
        return f"{self.namespace}/{kind}/{name}"


def resources_in(document: Table) -> Iterator[Resource]:
    for item in list_at(document, "items") if text_at(document, "kind").endswith("List") else [document]:
        kind, name = text_at(item, "kind"), text_at(item, "metadata", "name")
        if kind and name and text_at(item, "apiVersion"):
            yield Resource(kind, text_at(item, "metadata", "namespace") or "default", name, item)


def add_kubernetes(topology: Topology, resources: list[Resource]) -> Counter[str]:
    """Add the resources to the topology, and count the kinds that are not drawn."""
    # Of a resource and the patches to it, the resource says the most.
    fullest = {
        resource.key: resource for resource in sorted(resources, key=lambda resource: len(str(resource.body)))
    }
    unique = [fullest[key] for key in dict.fromkeys(resource.key for resource in resources)]
    workloads = [resource for resource in unique if resource.kind in _PODS]
    for resource in unique:
        if resource.kind == "Service":
            _add_service(topology, resource, workloads)
    for workload in workloads:
        _add_workload(topology, workload)
    for resource in unique:
        if resource.kind in _ROUTES:
            _add_route(topology, resource)
    return Counter(resource.kind for resource in unique if resource.key not in topology.units)


def _add_service(topology: Topology, service: Resource, workloads: list[Resource]) -> None:
    spec = table(service.body, "spec")
    ports = ", ".join(filter(None, (text_at(port, "port") for port in list_at(spec, "ports")[:3])))
    selector = table(spec, "selector")
    selected = [
        workload
        for workload in workloads
        if selector and workload.namespace == service.namespace
        if selector.items() <= table(workload.pod, "metadata", "labels").items()
    ]
    details = [
        f"{text_at(spec, 'type')} Service".removeprefix("ClusterIP").strip(),
        ports and f"ports {ports}",
        text_at(spec, "externalName"),
        "selects nothing here" if selector and not selected else "",
    ]
    topology.add(service.key, service.name, "service", service.group, details)
    for workload in selected:
        topology.link(service.key, workload.key)


def _add_workload(topology: Topology, workload: Resource) -> None:
    containers = list_at(workload.pod, "spec", "containers")
    images = [text_at(container, "image") for container in containers]
    replicas, schedule = (text_at(workload.body, "spec", key) for key in ("replicas", "schedule"))
    heading = ", ".join(
        filter(None, [workload.kind, f"{replicas} replicas" * (replicas not in ("", "1")), schedule])
    )
    role = role_of_image(images[0] if images and "Job" not in workload.kind else "")
    topology.add(workload.key, workload.name, role, workload.group, [heading, *map(shown_image, images[:3])])
    for variable in (entry for container in containers for entry in list_at(container, "env")):
        for host in hosts_in(text_at(variable, "name"), text_at(variable, "value")):
            name, _, domain = host.partition(".")
            namespace = domain.partition(".svc")[0] or workload.namespace
            if (service := f"{namespace}/Service/{name}") in topology.units:
                topology.link(workload.key, service, text_at(variable, "name"), weak=True)
    volumes = list_at(workload.pod, "spec", "volumes")
    templates = list_at(workload.body, "spec", "volumeClaimTemplates")
    claims = [text_at(volume, "persistentVolumeClaim", "claimName") for volume in volumes]
    claims += [f"{text_at(template, 'metadata', 'name')}-{workload.name}" for template in templates]
    for claim in filter(None, claims):
        key = workload.key_of("PersistentVolumeClaim", claim)
        topology.add(key, claim, "volume", workload.group, ["volume claim"])
        topology.link(workload.key, key)


def _add_route(topology: Topology, route: Resource) -> None:
    spec = table(route.body, "spec")
    hosts = [*(text_at(rule, "host") for rule in list_at(spec, "rules")), *strings(spec.get("hostnames"))]
    topology.add(route.key, route.name, "gateway", route.group, [route.kind, *list(dict.fromkeys(hosts))[:3]])
    paths: dict[str, list[str]] = {}
    for service, path in _backends(spec):
        paths.setdefault(service, []).append(path)
    for service in filter(None, paths):
        key = route.key_of("Service", service)
        topology.add(key, service, "service", route.group, ["Service, not defined here"])
        topology.link(route.key, key, ", ".join(list(dict.fromkeys(filter(None, paths[service])))[:3]))


def _backends(spec: Table) -> Iterator[tuple[str, str]]:
    """Each service's name, with the path that leads to it."""
    rules = list_at(spec, "rules")
    default = {"backend": spec.get("defaultBackend") or spec.get("backend")}
    for route in [default, *(path for rule in rules for path in list_at(rule, "http", "paths"))]:
        name = text_at(route, "backend", "service", "name") or text_at(route, "backend", "serviceName")
        yield name, text_at(route, "path")
    for rule in rules:
        path = ", ".join(text_at(match, "path", "value") for match in list_at(rule, "matches")[:3])
        yield from ((text_at(backend, "name"), path) for backend in list_at(rule, "backendRefs"))
