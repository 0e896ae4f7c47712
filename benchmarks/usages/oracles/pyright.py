"""What pyright's language server says of a project's names. It speaks the protocol that truth.py describes.

pyright finds nothing in code that it takes for unreachable, such as another platform's. A family here is made by
inheritance within the project, so it leaves out a protocol's unstated implementations.
"""

import ast
import json
import re
import subprocess
import sys
import tokenize
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import filterfalse
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote


class Name(NamedTuple):
    """A name in a file. Lines count from 1, and columns from 0."""

    path: Path
    line: int
    column: int


class Definition(NamedTuple):
    """Overloads and setters are further declarations of one name. Later assignments are references."""

    name: str
    kind: str
    owner: ast.AST
    declarations: list[Name]


class Server:
    """A language server that has found all the files of a project."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.process = subprocess.Popen(
            ["pyright-langserver", "--stdio"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        folders = [{"uri": root.as_uri(), "name": root.name}]
        self.request("initialize", processId=None, workspaceFolders=folders, capabilities={})
        self.send(method="initialized", params={})
        self.send(method="workspace/didChangeConfiguration", params={"settings": {}})
        # Until then it would answer from the files that it has found so far.
        while not re.match(r"Found \d+ source", self.receive().get("params", {}).get("message", "")):
            pass

    def send(self, **message: Any) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self) -> dict[str, Any]:
        length = int(self.process.stdout.readline().split()[1])
        self.process.stdout.readline()
        return json.loads(self.process.stdout.read(length))

    def request(self, method: str, **params: Any) -> Any:
        self.send(id=1, method=method, params=params)
        while "method" in (message := self.receive()):
            pass
        return message["result"]

    def find(self, what: str, name: Name) -> set[Name]:
        """Return the `references` or the `definition` of a name, within the project."""
        found = self.request(
            f"textDocument/{what}",
            textDocument={"uri": name.path.as_uri()},
            position={"line": name.line - 1, "character": name.column},
            context={"includeDeclaration": True},
        )
        starts = [
            (unquote(place["uri"]).removeprefix("file://"), place["range"]["start"]) for place in found or ()
        ]
        names = {Name(Path(path), start["line"] + 1, start["character"]) for path, start in starts}
        return {name for name in names if name.path.is_relative_to(self.root)}

    def references(self, definition: Definition) -> set[Name]:
        found = self.find("references", definition.declarations[0])
        renamed = [self.find("references", alias) for name in found for alias in aliases(name)]
        return found.union(*renamed) - set(definition.declarations)

    def ancestors(self, path: Path, node: ast.AST) -> Iterator[ast.AST]:
        for base in getattr(node, "bases", ()):
            written = base.value if isinstance(base, ast.Subscript) else base
            for name in self.find("definition", Name(path, written.end_lineno, written.end_col_offset - 1)):
                for parent in ast.walk(tree_of(name.path)):
                    if isinstance(parent, ast.ClassDef) and parent.lineno == name.line and parent is not node:
                        yield parent
                        yield from self.ancestors(name.path, parent)

    def overrides(self, lower: Definition, upper: Definition) -> bool:
        return lower.name == upper.name and upper.owner in self.ancestors(
            lower.declarations[0].path, lower.owner
        )


@cache
def tokens_of(path: Path) -> list[tokenize.TokenInfo]:
    with path.open("rb") as file:
        return list(tokenize.tokenize(file.readline))


@cache
def tree_of(path: Path) -> ast.Module:
    return ast.parse(path.read_bytes())


def bindings(node: ast.AST, scope: tuple[ast.AST, ...]) -> Iterator[tuple[ast.AST, str, str, ast.AST]]:
    """Yield each node that defines a name, with that name, its kind, and the scope that owns it."""
    owner = scope[-1]
    in_class = isinstance(owner, ast.ClassDef)
    if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
        kind = "type" if isinstance(node, ast.ClassDef) else "method" if in_class else "function"
        is_local = not all(isinstance(outer, ast.Module | ast.ClassDef) for outer in scope)
        yield node, node.name, "local" if is_local else kind, owner
        scope += (node,)
    elif isinstance(node, ast.Assign | ast.AnnAssign):
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        match target, scope:
            case ast.Name(name), [ast.Module()]:
                yield target, name, "constant", owner
            case ast.Name(name), [ast.Module(), ast.ClassDef()]:
                yield target, name, "field", owner
            case ast.Attribute(ast.Name("self"), name), [ast.Module(), ast.ClassDef() as holder, _]:
                yield target, name, "field", holder
    for child in ast.iter_child_nodes(node):
        yield from bindings(child, scope)


def definitions(path: Path) -> list[Definition]:
    found: dict[tuple[ast.AST, str], Definition] = {}
    lines = path.read_text(encoding="utf-8").split("\n")
    for node, name, kind, owner in bindings(tree_of(path), (tree_of(path),)):
        written = re.compile(rf"\b{name}\b").search(lines[node.lineno - 1], node.col_offset)
        # The language calls a special method without naming it.
        if written and not name.endswith("__") and (isinstance(node, ast.stmt) or (owner, name) not in found):
            definition = found.setdefault((owner, name), Definition(name, kind, owner, []))
            definition.declarations.append(Name(path, node.lineno, written.start()))
    return list(found.values())


def aliases(name: Name) -> Iterator[Name]:
    """Yield the new name in `import name as alias`, which pyright does not follow."""
    for node in ast.walk(tree_of(name.path)):
        if isinstance(node, ast.alias) and node.asname and (node.lineno, node.col_offset) == name[1:]:
            yield Name(name.path, node.end_lineno, node.end_col_offset - len(node.asname))


def is_quoted(name: Name) -> bool:
    """The expressions in an f-string are code."""
    token = next(token for token in tokens_of(name.path) if token.end > name[1:])
    return token.type == tokenize.STRING and not re.match("r?f", token.string, re.I)


def main() -> None:
    root, files = Path(sys.argv[1]), sys.argv[2:]

    def places(names: Iterable[Name]) -> list[tuple[str, int]]:
        return [(name.path.relative_to(root).as_posix(), name.line) for name in names]

    # pyright leaves out hidden folders.
    files = [file for file in files if "/." not in f"/{file}"]
    defined = [definition for file in files for definition in definitions(root / file)]
    rows = [(*places(declarations)[0], name, kind) for name, kind, _, declarations in defined]
    server = Server(root)
    print(json.dumps({"files": files, "definitions": rows}), flush=True)
    for number in sys.stdin:
        asked = defined[int(number)]
        found = server.references(asked)
        # A symbol with no references is not sampled, so its family would only cost time.
        family = [
            other
            for other in defined
            if found and (server.overrides(asked, other) or server.overrides(other, asked))
        ]
        answer = {
            "references": filterfalse(is_quoted, found),
            "quoted": filter(is_quoted, found),
            "declarations": [name for member in (asked, *family) for name in member.declarations],
            "family": [name for member in family for name in server.references(member)],
        }
        print(json.dumps({key: places(names) for key, names in answer.items()}), flush=True)
    server.process.terminate()


if __name__ == "__main__":
    main()
