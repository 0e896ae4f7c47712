"""What holds for every language. In a sample, `@@` is followed by what that line must resolve to.

A path is a file of the project; the rest are marked `ext:`, `std:`, `out:` (outside) or `?` (unresolved).
"""

import pytest

from tests.index.test_extract import indexed

_MARKS = {
    "internal": "{}",
    "outside": "out:{}",
    "external": "ext:{}",
    "standard": "std:{}",
    "unresolved": "?",
}


def graph_of(project, files, **arguments):
    lines = {path: text.split("\n") for path, text in files.items()}
    project.write(
        {path: "\n".join(line.partition("@@")[0].rstrip() for line in lines[path]) for path in files}
    )
    with indexed(project, **arguments) as index:
        return index.imports


def check(project, files, **arguments):
    graph = graph_of(project, files, **arguments)
    expected = {
        (path, number, target)
        for path, text in files.items()
        for number, line in enumerate(text.split("\n"), 1)
        for target in line.partition("@@")[2].split()
    }
    imports = [each for listed in graph.imports.values() for each in listed]
    assert {(each.path, each.line, _MARKS[each.reach].format(each.target)) for each in imports} == expected
    assert not graph.unparsed
    return graph


def test_importers_of_the_most_files_come_first(project):
    files = {"a.py": "import x", "b.py": "import x, y", "c.py": "import a", "x.py": "import y", "y.py": ""}
    graph = graph_of(project, files)
    assert graph.importers_of(["x.py", "y.py"]) == ["b.py", "a.py"]
    assert graph.importers_of(["absent.py"]) == []


def test_it_accounts_for_what_it_could_not_do(project):
    files = {
        "a.py": "import os, yaml\nfrom . import gone",
        "b.sql": "",
        "c.swift": "",
        "d.swift": "",
        "e.md": "",
    }
    graph = graph_of(project, files)
    assert graph.unsupported == {"Swift": 2, "SQL": 1}
    assert [(each.line, each.text) for each in graph.unresolved] == [(2, "from . import gone")]
    assert (list(graph.packages()), list(graph.packages("standard"))) == (["yaml"], ["os"])


def test_an_empty_project_has_an_empty_graph(project):
    graph = graph_of(project, {})
    assert (graph.imports, graph.edges) == ({}, [])


def test_a_new_file_changes_what_an_unchanged_one_imports(project):
    check(project, {"a.py": "import b @@ ext:b"})
    check(project, {"a.py": "import b @@ b.py", "b.py": ""})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_encodings_and_line_ends_make_no_difference(project, encoding):
    texts = {"a.py": "import b\r\nimport c\r\n", "a.ts": "import './é';\r\nimport './c';\r\n"}
    project.write({path: text.encode(encoding) for path, text in texts.items()})
    graph = graph_of(project, dict.fromkeys(["b.py", "c.py", "é.ts", "c.ts"], ""))
    assert [(each.line, each.target) for each in graph.edges] == [
        (1, "b.py"),
        (2, "c.py"),
        (1, "é.ts"),
        (2, "c.ts"),
    ]


@pytest.mark.parametrize("target", [".", "app"])
def test_hidden_files_are_neither_read_nor_named(project, target):
    files = {
        ".widereadignore": "secret.ts\ntsconfig.json\n",
        "tsconfig.json": '{"compilerOptions": {"paths": {"alias": ["lib/b.ts"]}}}',
        "app/a.ts": "import '../lib/secret' @@ ?\nimport 'alias' @@ ext:alias\nimport '../../above' @@ ?",
        "lib/secret.ts": "",
        "lib/b.ts": "",
        "../above.ts": "",
    }
    check(project, files, target=target)


def test_excluded_and_generated_files_are_outside(project):
    files = {"a.py": "import b, c_pb2 @@ out:b.py out:c_pb2.py", "b.py": "", "c_pb2.py": ""}
    assert check(project, files, excludePatterns=["b.py"]).importers_of(["b.py"]) == ["a.py"]


@pytest.mark.parametrize(
    "content", ["{", "[1]", '{"workspaces": 1, "name": [], "extends": {}, "references": [1]}', "package = 1"]
)
def test_a_broken_manifest_costs_only_itself(project, content):
    manifests = [
        "package.json",
        "tsconfig.json",
        "pnpm-workspace.yaml",
        "pyproject.toml",
        "Cargo.toml",
        "go.mod",
    ]
    files = {
        "a.ts": "import './b' @@ b.ts\nimport 'c' @@ ext:c",
        "b.ts": "",
        "a.py": "import os @@ std:os",
        "lib.rs": "use std::fs; @@ std:std",
        "a.go": 'package a\nimport "fmt" @@ std:fmt',
    }
    check(project, files | dict.fromkeys(manifests, content))


def test_an_invalid_manifest_is_reported(project):
    with indexed(project.write({"tsconfig.json": "{", "a.ts": "import 'b'"}), notes=(notes := [])) as index:
        assert list(index.imports.packages()) == ["b"]
    assert notes == ["tsconfig.json is not valid, so imports were resolved without it."]


def test_deep_nesting_and_unfinished_files_give_a_result(project):
    endings = ["py", "ts", "go", "rs", "java", "kt", "c", "vue"]
    texts = [
        "({[" * 3000,
        "mod a {" * 3000,
        "use " + "a::{" * 3000 + ";",
        'import "',
        "from . import (",
        "/*" * 3000,
    ]
    files = {f"f{number}.{ending}": text for number, text in enumerate(texts) for ending in endings}
    graph = graph_of(project, files)
    assert graph.imports.keys() == files.keys()
    assert graph.unparsed == {"f1.rs": "nested too deeply", "f2.rs": "nested too deeply"}
