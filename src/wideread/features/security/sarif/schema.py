"""The parts of a SARIF log that we read. Snippets of code are not among them."""

from typing import Any

from pydantic import Field, ValidationError, model_validator

from wideread.domain.results import Wire
from wideread.features.security.sarif.files import BadReport

FINGERPRINT = "wideread/v1"


class Part(Wire):
    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        """Many writers put null for what they leave out."""
        if not isinstance(given, dict):
            return given
        return {name: value for name, value in given.items() if value is not None}


class Message(Part):
    text: str = ""
    id: str = ""
    arguments: list[str] = []


class ArtifactLocation(Part):
    uri: str = ""
    uri_base_id: str = ""
    index: int = -1


class Region(Part):
    start_line: int = 1


class PhysicalLocation(Part):
    artifact_location: ArtifactLocation = ArtifactLocation()
    region: Region = Region()


class Location(Part):
    physical_location: PhysicalLocation = PhysicalLocation()
    message: Message = Message()


class Located(Part):
    location: Location = Location()


class ThreadFlow(Part):
    locations: list[Located] = []


class CodeFlow(Part):
    thread_flows: list[ThreadFlow] = []


class Configuration(Part):
    level: str = "warning"


class Descriptor(Part):
    id: str = ""
    name: str = ""
    short_description: Message = Message()
    help_uri: str = ""
    message_strings: dict[str, Message] = {}
    default_configuration: Configuration = Configuration()
    relationships: list[dict[str, Any]] = []
    properties: dict[str, Any] = {}


class Reference(Part):
    id: str = ""
    index: int = -1


class Suppression(Part):
    status: str = "accepted"


class Result(Part):
    rule_id: str = ""
    rule_index: int = -1
    rule: Reference = Reference()
    kind: str = "fail"
    level: str = ""
    baseline_state: str = ""
    message: Message
    locations: list[Location] = []
    code_flows: list[CodeFlow] = []
    suppressions: list[Suppression] = []
    partial_fingerprints: dict[str, str] = {}
    properties: dict[str, Any] = {}


class Component(Part):
    name: str
    rules: list[Descriptor] = []


class Tool(Part):
    driver: Component
    extensions: list[Component] = []


class Artifact(Part):
    location: ArtifactLocation = ArtifactLocation()


class Invocation(Part):
    execution_successful: bool = True


class Run(Part):
    tool: Tool
    results: list[Any] | None = None
    """Each is validated apart, so that one bad result does not cost the rest. None if the scan did not run."""
    artifacts: list[Artifact] = []
    original_uri_base_ids: dict[str, ArtifactLocation] = {}
    invocations: list[Invocation] = []


class Log(Part):
    runs: list[Run] = Field(min_length=1)


def runs_of(document: Any) -> list[Run]:
    if not isinstance(document, dict) or "runs" not in document:
        raise BadReport("it is JSON but not SARIF, as it has no runs")
    if document.get("version") != "2.1.0":
        raise BadReport("its SARIF version is not 2.1.0")
    try:
        return Log.model_validate(document).runs
    except ValidationError as error:
        raise BadReport(f"it is not valid SARIF ({first_fault(error)})") from None


def first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    place = ".".join(str(step)[:40] for step in fault["loc"]) or "the whole"
    return f"{place}: {'Input should be an object' if fault['type'] == 'model_type' else fault['msg']}"
