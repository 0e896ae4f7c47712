"""The parts of an OSV record that we use."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import BaseModel, StringConstraints

from wideread.features.dependencies.lookups.pins import Pin, canonical_name

ID_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_.:-]{0,99}$"
Id = Annotated[str, StringConstraints(pattern=ID_PATTERN)]


class Score(BaseModel):
    score: str = ""


class Specific(BaseModel):
    """Each database fills this as it likes."""

    severity: Any = None
    informational: Any = None


class Range(BaseModel):
    type: str
    events: list[dict[str, str]]


class Package(BaseModel):
    ecosystem: str = ""
    name: str = ""

    @property
    def key(self) -> tuple[str, str]:
        # After a colon comes the address of a repository.
        ecosystem = self.ecosystem.partition(":")[0]
        return ecosystem, canonical_name(ecosystem, self.name)


class Affected(BaseModel):
    package: Package | None = None
    ranges: list[Range] | None = None
    versions: list[str] | None = None
    severity: list[Score] | None = None
    database_specific: Specific | None = None
    ecosystem_specific: Specific | None = None


class Record(BaseModel):
    id: Id
    modified: str = ""
    withdrawn: str | None = None
    aliases: list[str] | None = None
    summary: str | None = None
    details: str | None = None
    severity: list[Score] | None = None
    affected: list[Affected] | None = None
    database_specific: Specific | None = None

    def about(self, pin: Pin) -> list[Affected]:
        key = pin.ecosystem, canonical_name(pin.ecosystem, pin.name)
        return [entry for entry in self.affected or () if entry.package and entry.package.key == key]

    def compact(self) -> str:
        """As JSON, for keeping. The details only stand in for a missing summary."""
        self.summary, self.details = (self.summary or self.details or "")[:800], None
        return self.model_dump_json(exclude_none=True)


@dataclass
class Candidates:
    """What a source has on one pin."""

    records: list[Record] = field(default_factory=list)
    are_matched: bool = False
    """The source holds that each of them affects this very version."""
    gap: str | None = None
    """Why there may be others."""
