"""Which tools a front door lists, which it answers, and which of them may write."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from wideread.domain.errors import Cause, WidereadError, did_you_mean, near_ones
from wideread.toolkit.record import Tool
from wideread.workspace.survey import Survey

_LEAN = ("ask", "results", "help", "use_tool")
_DROP_IN = 3

AnyTool = Tool[Any, Any]


@dataclass(frozen=True)
class Toolbox:
    """The tools that are installed, and those of them that one front door lists."""

    known: Mapping[str, AnyTool]
    listed: Mapping[str, AnyTool] = field(default_factory=dict)
    only_listed: bool = False
    writers: Collection[str] | None = None
    """The tools that may write, if not all may."""
    problems: tuple[str, ...] = ()
    """The plugins that were skipped."""

    @property
    def offered(self) -> Mapping[str, AnyTool]:
        return self.listed if self.only_listed else self.known

    def get(self, name: str) -> AnyTool:
        if tool := self.listed.get(name) or self.offered.get(name):
            return tool
        if name in self.known:
            message = f"The tool {name} is switched off: this server's --tools does not name it."
            raise WidereadError(
                Cause.UNKNOWN_TOOL, message, suggestion=f"Use one of {', '.join(self.listed)}."
            )
        raise _unknown(name, list(self.offered))

    def may_write(self, tool: AnyTool) -> bool:
        return self.writers is None or tool.name in self.writers

    @property
    def can_apply_edits(self) -> bool:
        return "apply_edits" in self.listed and self.may_write(self.listed["apply_edits"])

    def choose(
        self,
        choice: str,
        suites: Mapping[str, Sequence[AnyTool]],
        survey: Survey | None,
        *,
        guarded: bool = False,
    ) -> "Toolbox":
        """Return the toolbox that `serve --tools` asks for. When `guarded`, a tool may write only if `choice` names it.

        There is no `survey` while the project is not known, and then `auto` leaves no tool out.
        """
        words = [word.strip() for word in choice.split(",") if word.strip()] or ["auto"]
        listed: dict[str, AnyTool] = {}
        for word in words:
            for tool in self._meant_by(word, suites, survey):
                # Where a suite has one of our names, its client expects the suite's tool.
                if tool.name not in listed or tool.level == _DROP_IN:
                    listed[tool.name] = tool
        named = [word for word in words if word in self.known]
        return Toolbox(self.known, listed, named == words, named if guarded else None, self.problems)

    def _meant_by(
        self, word: str, suites: Mapping[str, Sequence[AnyTool]], survey: Survey | None
    ) -> list[AnyTool]:
        ours = [tool for tool in self.known.values() if tool.level < _DROP_IN and tool.name != "use_tool"]
        if word == "all":
            return ours
        if word == "auto":
            relevant = [tool for tool in ours if survey is None or tool.relevant(survey)]
            return relevant if len(relevant) == len(ours) else [*relevant, self.known["use_tool"]]
        if word == "lean":
            return [self.known[name] for name in _LEAN]
        if word in suites:
            return [*suites[word], self.known["results"]]
        if word in self.known:
            return [self.known[word]]
        raise _unknown(word, ["auto", "lean", "all", *suites, *self.known])


def _unknown(name: str, known: list[str]) -> WidereadError:
    message = f"There is no tool {name[:80]}. {near_ones(name[:80], known)}".strip()
    suggestion = did_you_mean(name[:80], known) or f"Choose among {', '.join(known)}."
    return WidereadError(Cause.UNKNOWN_TOOL, message, suggestion=suggestion)
