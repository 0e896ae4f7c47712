"""The two formats that are lists of commands: Dockerfiles and Procfiles."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_DOCKERFILE = re.compile(
    r"(?:^|/)(?:(?:Docker|Container|docker)file(?:[.-](?!.*\b(?:md|txt|py|js|ts|go|rs|dockerignore)$)[^/]+)?"
    r"|[^/]+\.[Dd]ockerfile)$"
)
_PROCFILE = re.compile(r"(?:^|/)Procfile(?:\.\w+)?$")
_INSTRUCTION = re.compile(
    r"^[ \t]*+([A-Za-z]++)[ \t]++((?>(?:.*\\[ \t]*+\n(?>(?:[ \t]*+(?:#.*)?\n)*))*).*)",
    re.M,
)
_HEREDOC = re.compile(r"""<<-?["']?(\w+)""")
_CONTINUATION = re.compile(r"\\[ \t]*+\n(?>(?:[ \t]*+(?:#.*)?\n)*)")
_PROCESS = re.compile(r"^([\w-]++):[ \t]*+(\S.*)", re.M)


class Command(NamedTuple):
    """One instruction of a Dockerfile, or one process of a Procfile."""

    line: int
    name: str
    """A Dockerfile's instruction, in capitals, or a Procfile's process."""
    text: str

    @property
    def words(self) -> list[str]:
        """The words of the command, whether it is written for a shell or as JSON."""
        return re.findall(r"""[^\s"',\[\]]+""", self.text)


def is_dockerfile(path: str) -> bool:
    return "file" in path and bool(_DOCKERFILE.search(path))


def is_procfile(path: str) -> bool:
    return "file" in path and bool(_PROCFILE.search(path))


def instructions(text: str) -> Iterator[Command]:
    at = 0
    while found := _INSTRUCTION.search(text, at):
        yield Command(_line(found), found[1].upper(), _CONTINUATION.sub(" ", found[2]).strip())
        at = found.end()
        for word in _HEREDOC.findall(found[2]):
            end = re.compile(rf"^\t*{word}$", re.M).search(text, at)
            at = end.end() if end else at


def processes(text: str) -> Iterator[Command]:
    return (Command(_line(found), found[1], found[2].strip()) for found in _PROCESS.finditer(text))


def last_stage(text: str) -> list[Command]:
    """The instructions that make the final image: its stage's, after those of the stages that it extends."""
    stages: dict[str, list[Command]] = {}
    stage: list[Command] = []
    for command in instructions(text):
        if command.name == "FROM":
            words = [word.lower() for word in command.words if not word.startswith("--")] or [""]
            stage = list(stages.get(words[0], [command]))
            if words[1:2] == ["as"]:
                stages[words[-1]] = stage
        else:
            stage.append(command)
    return stage


def _line(found: re.Match[str]) -> int:
    return found.string.count("\n", 0, found.start()) + 1
