"""Real commits, and the files that they could not have left unchanged.

The choice is made from the words of each commit, with patterns that share nothing with the index of names.
"""

import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import NamedTuple

SOURCES = {
    "Python": (".py",),
    "TypeScript": (".ts", ".tsx"),
    "Go": (".go",),
    "Java": (".java",),
    "Rust": (".rs",),
}
_MOST_FILES = 40
_QUOTED = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_PROSE = {
    "Python": rf"(?s:\"\"\".*?\"\"\"|'''.*?''')|{_QUOTED}|#.*",
    "TypeScript": rf"(?s:/\*.*?\*/|`.*?`)|{_QUOTED}|//.*",
    "Go": rf"(?s:/\*.*?\*/|`.*?`)|{_QUOTED}|//.*",
}
_DEFINITION = {
    "Python": r"^ *(?:async )?(?:def|class) (\w+)|^(\w+)(?::.*)? = |\bself\.(\w+)(?::.*)? = ",
    "TypeScript": r"^(?:export )?(?:\w+ )*?(?:function|class|interface|type|enum|const|let) (\w+)"
    r"|^(?:\t|  )(?:(?:public|protected|static|readonly|async|get) )*(\w+)(?:\??: .*;|\(.*\).* \{)$",
    "Go": r"^(?:func (?:\([^)]*\) )?|type |var |const )(\w+)|^\t(\w+) +[\w*.\[\]]+ *$",
}
_FUNCTION = {
    "Python": r"\bdef (\w+)\(|^class (\w+).*:\n(?:(?: .*)?\n)*?    def __init__\(",
    "TypeScript": r"\bfunction (\w+)(?:<.*>)?\(|^(?:export )?const (\w+) = (?:async )?(?:<.*>)?\((?=.*=>)"
    r"|^(?:\t|  )(?:(?:public|protected|static|async) )*(?!if|for|while|switch)(\w+)\((?=.*\{$)",
    "Go": r"^func (?:\([^)]*\) )?(\w+)\(",
}
_IMPORT = r"""(?m)^ *from (\S+) import (\([^)]*\)|.*)|^(?:import|export) ([^;'"]*) from ['"](\..*)['"]"""


class HeldBack(NamedTuple):
    """A file that a commit changed, and the name which it would go on using wrongly without that change."""

    commit: str
    path: str
    reason: str
    name: str


def git(clone: Path, *arguments: str) -> str:
    done = subprocess.run(["git", "-C", str(clone), *arguments], capture_output=True, check=True)
    return done.stdout.decode(errors="replace")


def commits_of(clone: Path, head: str, language: str) -> list[str]:
    """Return the commits that touch source, the newest first, but for merges and the first."""
    patterns = [f"*{suffix}" for suffix in SOURCES[language]]
    return git(clone, "rev-list", "--min-parents=1", "--no-merges", head, "--", *patterns).split()


@dataclass(frozen=True)
class Commit:
    """One commit of a clone."""

    clone: Path
    sha: str
    language: str

    @cached_property
    def changes(self) -> list[tuple[str | None, str | None]]:
        """The path of each file before and after, or None where it has none."""
        rows = git(
            self.clone, "-c", "core.quotePath=off", "diff", "-M", "--name-status", f"{self.sha}^", self.sha
        )
        return [
            (None if status == "A" else paths[0], None if status == "D" else paths[-1])
            for status, *paths in (row.split("\t") for row in rows.splitlines())
        ]

    def before(self, path: str | None) -> str:
        return git(self.clone, "show", f"{self.sha}^:{path}") if path else ""

    def after(self, path: str | None) -> str:
        return git(self.clone, "show", f"{self.sha}:{path}") if path else ""

    def holds(self, word: str) -> bool:
        patterns = [f"*{suffix}" for suffix in SOURCES[self.language]]
        search = ["git", "-C", str(self.clone), "grep", "-qwF", word, self.sha, "--", *patterns]
        return subprocess.run(search, check=False).returncode == 0


class _Source:
    """A source file on both sides of a commit, without its comments and strings."""

    def __init__(self, commit: Commit, old_path: str | None, new_path: str | None) -> None:
        self.old_path, self.new_path, self.language = old_path, new_path, commit.language
        texts = commit.before(old_path), commit.after(new_path)
        self.old, self.new = (re.sub(_PROSE[self.language], _blank, text) for text in texts)
        self.old_imports, self.new_imports = map(_imports, texts)
        self.lost = set(re.findall(r"\w+", self.old)) - set(re.findall(r"\w+", self.new))
        self.defined = {
            found[found.lastindex] for found in re.finditer(_DEFINITION[self.language], self.old, re.M)
        }
        place = PurePosixPath(old_path or "")
        self.module = place.parent.name if place.stem in ("__init__", "index") else place.stem

    def parameters(self, code: str) -> dict[str, list[str]]:
        """Return the parameters of each function whose name is declared once."""
        found = [
            (match[match.lastindex], _items(code, match.end()))
            for match in re.finditer(_FUNCTION[self.language], code, re.M)
        ]
        names = [name for name, _ in found]
        return {
            name: [item for item in items if not re.match(r"(self|cls|this)\b|[*/]$", item)]
            for name, items in found
            if names.count(name) == 1 and not name.startswith("__")
        }

    def reaches(self, name: str) -> bool:
        """Return True if the file used a name that it did not define itself."""
        if name in self.defined:
            return False
        if self.language == "Go":
            return bool(re.search(rf"\b{name}\b", self.old)) and not re.search(
                rf"\b{name}\b[\w, ]*:=", self.old
            )
        return bool(re.search(rf"\.{name}\b", self.old)) or any(
            name in names for _, names in self.old_imports
        )


def held_back_in(commit: Commit) -> HeldBack | None:
    """Return the first file of a commit that depends on what it does to another. One is enough for each commit."""
    suffixes = SOURCES[commit.language]
    changes = [(old, new) for old, new in commit.changes if (old or "").endswith(suffixes)]
    if commit.language not in _PROSE or not 1 < len(changes) <= _MOST_FILES:
        return None
    sources = [_Source(commit, old, new) for old, new in changes]
    cases = (
        HeldBack(commit.sha, user.old_path, reason, name)
        for user in sources
        if user.old_path == user.new_path
        for used in sources
        if used is not user
        for reason, name in _breaks(commit, used, user)
    )
    return next(cases, None)


def _breaks(commit: Commit, used: _Source, user: _Source) -> Iterator[tuple[str, str]]:
    imported = {name for module, names in user.old_imports if module == used.module for name in names}
    still_imported = {name for module, names in user.new_imports if module == used.module for name in names}
    if imported and not still_imported and used.new_path != used.old_path:
        yield "file", used.module
    for name in sorted(used.defined & used.lost):
        if name in imported - still_imported or (
            name in user.lost and user.reaches(name) and not commit.holds(name)
        ):
            yield "name", name
    old, new = used.parameters(used.old), used.parameters(used.new)
    for name in sorted(
        name for name in old.keys() & new.keys() if old[name] != new[name] and user.reaches(name)
    ):
        was, now = _calls(user.old, name), _calls(user.new, name)
        misfits = [call for call in was if _fits(call, old[name]) and not _fits(call, new[name])]
        if any(call not in now for call in misfits):
            yield "signature", name


def _blank(match: re.Match[str]) -> str:
    return "" if match[0][0] in "#/" else '""'


def _imports(text: str) -> list[tuple[str, list[str]]]:
    """Return the last part of the module of each import, and the words that it takes from there."""
    return [
        (
            re.split(r"[./]", module or re.sub(r"(/index)?(\.[jt]s)?$", "", file))[-1],
            re.findall(r"\w+", names or clause),
        )
        for module, names, clause, file in re.findall(_IMPORT, text)
    ]


def _items(code: str, start: int) -> list[str]:
    """Split what stands between an opening bracket, just before `start`, and the one that closes it."""
    items, depth = [""], 0
    for token in re.finditer(r"(?s)\w+<[^<>()]*>|.", code[start:]):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if depth < 0:
            break
        if token[0] == "," and not depth:
            items.append("")
        else:
            items[-1] += token[0]
    return [" ".join(item.split()) for item in items if item.strip()]


def _calls(code: str, name: str) -> list[list[str]]:
    calls = [_items(code, found.end()) for found in re.finditer(rf"(?<!def )\b{name}\(", code)]
    return [call for call in calls if not any(re.search(r"^\*|^\.\.\.|\.\.\.$", item) for item in call)]


def _fits(call: list[str], parameters: list[str]) -> bool:
    rest = [item for item in parameters if re.search(r"^\*|^(\w+ )?\.\.\.", item)]
    named = {re.match(r"\w*", item)[0] or item: item for item in parameters if item not in rest}
    required = [item for item in named.values() if not re.search(r"^\w+\?|=(?!>)", item)]
    keywords = {found[1] for item in call if (found := re.match(r"(\w+)=(?!=)", item))}
    return len(call) >= len(required) and (
        bool(rest) or (len(call) <= len(named) and keywords <= named.keys())
    )
