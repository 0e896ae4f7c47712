"""What the readers of deployment files build together."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

UnitRole = Literal["gateway", "workload", "service", "store", "image", "volume", "external"]
"""The kinds of unit, in the order in which they are kept when there is no room for all."""

_STORES = re.compile(
    r"(?:^|/)(?:postgres(?:ql)?|postgis|mysql|mariadb|mongo(?:db)?|redis|valkey|memcached|cassandra|couchdb|"
    r"elasticsearch|opensearch|clickhouse-server|influxdb|neo4j|minio|rabbitmq|kafka|cp-kafka|nats|etcd)(?:[:@]|$)"
)
_HOST = re.compile(r"(?:://(?:[^/\s]*@)?|(?:^|,)(?=[\w.-]+:\d))([\w.-]+)")
_HOST_VARIABLE = re.compile(r"(?:HOST|HOSTNAME|SERVER|ADDR|ADDRESS)$", re.I)
_SCRIPT = re.compile(r"[\w./-]+\.(?:py|[cm]?js|ts|rb|sh|jar|dll|php)|[a-z_][\w.]*:(?:app|application|main)")


@dataclass
class DeployedUnit:
    """One thing that is deployed, such as a service, an image or a volume."""

    name: str
    role: UnitRole
    group: str
    details: list[str]


@dataclass
class Topology:
    """All that the deployment files declare: the units, and the links between them."""

    units: dict[str, DeployedUnit] = field(default_factory=dict)
    links: dict[tuple[str, str], tuple[str, bool]] = field(default_factory=dict)
    """The label, and whether it is only a reference and not a declared dependency."""
    read: list[str] = field(default_factory=list)
    not_drawn: Counter[str] = field(default_factory=Counter)
    """Kubernetes objects, by kind."""
    problems: list[str] = field(default_factory=list)

    def add(self, key: str, name: str, role: UnitRole, group: str, details: Iterable[str] = ()) -> None:
        self.units.setdefault(key, DeployedUnit(name, role, group, [detail for detail in details if detail]))

    def link(self, source: str, target: str, label: str = "", *, weak: bool = False) -> None:
        if source != target:
            self.links.setdefault((source, target), (label, weak))


def role_of_image(image: str) -> UnitRole:
    return "store" if _STORES.search(image) else "workload"


def shown_image(image: str) -> str:
    """Return an image's name without its digest, or credentials before its host."""
    return re.sub(r"@sha\d+:.*", "", image).rpartition("@")[2]


def shown_command(words: list[str]) -> str:
    """The program and its script. Any other argument could be a secret."""
    if any("=" in word for word in words[:1]) or words[:1] in (["env"], ["export"]):
        # Quoting is lost, so a value's later words could pass for the program.
        return " ".join([word for word in words if _SCRIPT.fullmatch(word)][-1:])
    scripts = [word for word in words[1:3] if _SCRIPT.fullmatch(word)]
    return " ".join([*words[:1], *scripts[:1]])


def hosts_in(variable: str, value: str) -> list[str]:
    """The hosts that an environment variable points at. Its value is never shown."""
    return _HOST.findall(value) or ([value] if _HOST_VARIABLE.search(variable) else [])
