"""What rustc says of the names in a library and its inline tests. It speaks the protocol that truth.py describes.

In a copy, every definition is marked `#[deprecated]` with its number, so that the compiler warns at each reference.
It runs no build script, and so judges only a crate that needs no other. It finds nothing in doc links, in code that
`cfg` turns off, or inside the definition itself, as in recursion. It does not warn of a method in a trait's `impl`, nor
always of a variant's field, so those are not sampled.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import tree_sitter_rust
from tree_sitter import Language, Node, Parser

KINDS = {
    **dict.fromkeys(["function_item", "function_signature_item"], "function"),
    **dict.fromkeys(["struct_item", "enum_item", "trait_item", "type_item"], "type"),
    **dict.fromkeys(["const_item", "static_item", "enum_variant"], "constant"),
    "field_declaration": "field",
}
EARLIER_MARK = re.compile(rb'#\[deprecated(?!\(note = "<)(?:[^"\]]|"[^"]*")*\]')


class Definition(NamedTuple):
    """An item, a field or a variant."""

    path: str
    line: int
    name: str
    kind: str
    node: Node
    holder: Node
    """The type, trait or `impl` that it is in, or else the module or function."""


def definitions(path: str, source: bytes) -> Iterator[Definition]:
    pending = [Parser(Language(tree_sitter_rust.language())).parse(source).root_node]
    while pending:
        node = pending.pop()
        pending += reversed(node.named_children)
        if kind := KINDS.get(node.type):
            name, holder = node.child_by_field_name("name"), node.parent.parent or node.parent
            if holder.child_by_field_name("trait") or holder.type == "enum_variant":
                kind = "local"
            elif kind == "function" and holder.type in ("impl_item", "trait_item"):
                kind = "method"
            yield Definition(path, name.start_point.row + 1, name.text.decode(), kind, node, holder)


def mark(copy: Path, defined: list[Definition]) -> None:
    """Mark each definition on its own line, in place of any mark that it had."""
    sources = {path: (copy / path).read_bytes() for path in {definition.path for definition in defined}}
    for number, (path, _, _, kind, node, _) in reversed(list(enumerate(defined))):
        if kind != "local":
            source, at = sources[path], node.start_byte
            sources[path] = source[:at] + b'#[deprecated(note = "<%d>")] ' % number + source[at:]
    for path, source in sources.items():
        (copy / path).write_bytes(EARLIER_MARK.sub(lambda found: b"\n" * found[0].count(b"\n"), source))


def package_in(copy: Path) -> tuple[Path, dict[str, Any]]:
    """Return the library that needs no other crate. Of several, it is the one whose tests need the fewest."""
    found = []
    for path in sorted(copy.rglob("Cargo.toml")):
        manifest = tomllib.loads(path.read_text(encoding="utf-8"))
        needed = manifest.get("dependencies", {}).values()
        if (library := path.parent / "src/lib.rs").exists() and all("optional" in need for need in needed):
            found.append((library.relative_to(copy), manifest))
    return min(found, key=lambda package: len(package[1].get("dev-dependencies", ())))


def diagnostics(copy: Path) -> list[dict[str, Any]]:
    library, manifest = package_in(copy)
    features = manifest.get("features", {})
    chosen = list(features.get("default", ()))
    for name in chosen:
        chosen += [need for need in features[name] if need in features and need not in chosen]
    settings = [word for name in chosen for word in ("--cfg", f'feature="{name}"')]
    command = ["rustc", library, "--test", "--emit=metadata,dep-info", "--crate-name=judged", *settings]
    command += ["--error-format=json", "--cap-lints=warn", "--force-warn=deprecated"]
    command += ["--edition", manifest["package"].get("edition", "2015")]
    done = subprocess.run(command, cwd=copy, capture_output=True, text=True, check=False)
    found = [json.loads(line) for line in done.stderr.splitlines()]
    if done.returncode:
        sys.exit("\n".join(entry["rendered"] for entry in found if entry["level"] == "error"))
    return found


def references(copy: Path, defined: list[Definition]) -> dict[int, set[tuple[str, int]]]:
    numbers = {definition.node: number for number, definition in enumerate(defined)}
    found = defaultdict(set)
    for entry in diagnostics(copy):
        if marked := re.search(r"<(\d+)>$", entry["message"]):
            number, span = int(marked[1]), next(span for span in entry["spans"] if span["is_primary"])
            name, holder = defined[number].name, numbers.get(defined[number].holder)
            found[number] |= line_in(span, name)
            # The compiler warns only of the last name of a path, which may be a variant after its enum.
            if holder is not None:
                found[holder] |= line_in(span, f"{defined[holder].name}::{name}")
    return found


def line_in(span: dict[str, Any], written: str) -> set[tuple[str, int]]:
    """Return the line of a span that names something. A field starts a span in a literal, and else ends it."""
    word, texts = re.compile(rf"\b{written}\b"), [part["text"] for part in span["text"]]
    lines = [line for line, text in enumerate(texts, span["line_start"]) if word.search(text)]
    is_first = texts and word.match(texts[0], span["text"][0]["highlight_start"] - 1)
    return {(span["file_name"], line) for line in (lines[:1] if is_first else lines[-1:])}


def main() -> None:
    root, files = Path(sys.argv[1]), sys.argv[2:]
    defined = [definition for file in files for definition in definitions(file, (root / file).read_bytes())]
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(root, Path(folder, "copy"), ignore=shutil.ignore_patterns(".git"))
        mark(copy, defined)
        found = references(copy, defined)
        covered = set((copy / "judged.d").read_text(encoding="utf-8").split()) & set(files)
    rows = [
        (path, line, name, kind if path in covered else "local") for path, line, name, kind, *_ in defined
    ]
    print(json.dumps({"files": sorted(covered), "definitions": rows}), flush=True)
    numbers = {definition.node: number for number, definition in enumerate(defined)}
    for number in map(int, sys.stdin):
        asked = defined[number]
        trait = found[numbers[asked.holder]] if asked.holder.type == "trait_item" else set()
        implementations = [
            (other.path, other.line)
            for other in defined
            if other.name == asked.name and (written := other.holder.child_by_field_name("trait"))
            if (other.path, written.start_point.row + 1) in trait
        ]
        print(json.dumps({"references": sorted(found[number]), "declarations": implementations}), flush=True)


if __name__ == "__main__":
    main()
