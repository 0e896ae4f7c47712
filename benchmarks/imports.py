"""How far the import graph agrees with tools that we did not write, and what it costs.

usage: .venv/bin/python -m benchmarks.imports, followed by one of these:

    grimp PYTHON              Django; PYTHON has grimp
    depcruise COMMAND         rxjs; TypeScript is installed beside COMMAND
    go MODULE                 packages, against `go list`
    rustc CRATE [FLAG...]     the files that `mod` reaches from src/lib.rs
    javac SOURCES MODULE      a module of the JDK, against the compiler's names
    gcc PROJECT [FLAG...]     includes, against the preprocessor

The last four run a compiler on the folder, so give them only code that you trust.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.corpus import release
from wideread.domain.progress import Progress
from wideread.index.imports.graph import ImportGraph
from wideread.index.index import Index
from wideread.languages.imports import Reach
from wideread.redaction.redactor import Redactor
from wideread.settings import load_settings
from wideread.store.project_cache import project_cache
from wideread.workspace.roots import Roots
from wideread.workspace.scope import Scope
from wideread.workspace.snapshot import take_snapshot

Pairs = set[tuple[str, str]]

_GRIMP = """
import grimp, json, sys
sys.path.insert(0, ".")
graph = grimp.build_graph("django", cache_dir=None)
print(json.dumps([[a, b] for a in graph.modules for b in graph.find_modules_directly_imported_by(a)]))
"""

# For each type that a file names, the file of its outermost class, as the compiler resolved it.
_JAVAC = """
import com.sun.source.tree.*; import com.sun.source.util.*;
import java.nio.file.*; import java.util.*; import javax.lang.model.element.*; import javax.tools.*;
public class Names {
  public static void main(String[] args) throws Exception {
    Path root = Path.of(args[0]);
    var compiler = ToolProvider.getSystemJavaCompiler();
    var files = compiler.getStandardFileManager(null, null, null).getJavaFileObjectsFromPaths(
        Files.walk(root).filter(path -> path.toString().endsWith(".java")).toList());
    var options = List.of("-proc:none", "--patch-module", args[1] + "=" + root, "-XDshould-stop.at=FLOW");
    var task = (JavacTask) compiler.getTask(null, null, problem -> {}, options, null, files);
    var trees = Trees.instance(task);
    var units = task.parse();
    task.analyze();
    for (var unit : units) new TreePathScanner<Void, Void>() {
      void note(String written) {
        var element = trees.getElement(getCurrentPath());
        if (!(element instanceof TypeElement type) || type.getNestingKind().isNested()) return;
        var path = trees.getPath(element);
        if (path != null && written.equals(type.getSimpleName().toString()))
          System.out.println(name(unit) + " " + name(path.getCompilationUnit()));
      }
      Path name(CompilationUnitTree each) { return root.relativize(Path.of(each.getSourceFile().toUri())); }
      boolean isWritten(Tree tree) { return trees.getSourcePositions().getEndPosition(unit, tree) > 0; }
      public Void visitIdentifier(IdentifierTree tree, Void none) {
        if (isWritten(tree)) note(tree.getName().toString());
        return null;
      }
      public Void visitMemberSelect(MemberSelectTree tree, Void none) {
        if (isWritten(tree)) note(tree.getIdentifier().toString());
        return super.visitMemberSelect(tree, none);
      }
    }.scan(unit, null);
  }
}
"""


def graph_of(root: Path, target: str = ".") -> ImportGraph:
    """Built twice, in an empty store. The times leave out the snapshot, which every tool takes anyway."""
    with tempfile.TemporaryDirectory() as home:
        settings = load_settings({"WIDEREAD_HOME": home, "WIDEREAD_OFFLINE": "1"})
        scope = Scope(Roots.of([root]).resolve(target))
        with project_cache(settings.cache_dir, root, settings.max_index_bytes) as cache:
            snapshot = take_snapshot(scope, settings, Redactor(settings.rules_dir), cache, Progress())
            for state in ("cold", "warm"):
                started = time.perf_counter()
                graph = Index(snapshot, cache.documents, Progress()).imports
                print(f"{state}: {time.perf_counter() - started:.2f} s")
    reaches = Counter(each.reach.value for imports in graph.imports.values() for each in imports)
    print(f"{len(graph.imports):,} files; {dict(reaches)}")
    return graph


def output_of(command: list[str], folder: Path) -> str:
    with tempfile.TemporaryDirectory() as home:
        environment = {"PATH": os.environ["PATH"], "HOME": home, "GOPROXY": "off", "GOTOOLCHAIN": "local"}
        done = subprocess.run(
            command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True, check=True
        )
    return done.stdout


def pairs_of(graph: ImportGraph) -> Pairs:
    return {(edge.path, edge.target) for edge in graph.edges}


def with_grimp(python: str) -> tuple[Pairs, Pairs]:
    def module(path: str) -> str:
        return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")

    root = release("django==5.2.7")
    ours = {(module(a), module(b)) for a, b in pairs_of(graph_of(root, "django")) if a.endswith(".py")}
    return ours, {(a, b) for a, b in json.loads(output_of([python, "-B", "-c", _GRIMP], root))}


def with_dependency_cruiser(command: str) -> tuple[Pairs, Pairs]:
    root = release("rxjs@7.8.2")
    options = ["--no-config", "--ts-pre-compilation-deps", "--output-type", "json", "src"]
    modules = json.loads(output_of([command, *options], root))["modules"]
    found = [(module["source"], each) for module in modules for each in module["dependencies"]]
    theirs = {(path, each["resolved"]) for path, each in found if each["resolved"].startswith("src/")}
    print(
        f"dependency-cruiser: {len(found):,} edges, {sum(each['couldNotResolve'] for _, each in found)} unresolved"
    )
    return pairs_of(graph_of(root, "src")), theirs


def with_go(folder: str) -> tuple[Pairs, Pairs]:
    """Only the files that this platform builds are compared."""
    root = Path(folder).resolve()
    listed = output_of(["go", "list", "-e", "-json", "./..."], root)
    packages = json.loads("[" + listed.replace("}\n{", "},{") + "]")
    folders = {each["ImportPath"]: os.path.relpath(each["Dir"], root) for each in packages}
    built, theirs = set(), set()
    for package in packages:
        here = folders[package["ImportPath"]]
        for kind in ("", "Test", "XTest"):
            built |= {os.path.normpath(f"{here}/{name}") for name in package.get(f"{kind}GoFiles", ())}
            theirs |= {(here, folders[name]) for name in package.get(f"{kind}Imports", ()) if name in folders}
    graph = graph_of(root)
    edges = [each for each in graph.reaching(Reach.INTERNAL, Reach.OUTSIDE) if each.path in built]
    return {(str(Path(each.path).parent), str(Path(each.target).parent)) for each in edges}, theirs


def with_rustc(folder: str, *flags: str) -> tuple[Pairs, Pairs]:
    root = Path(folder).resolve()
    listed = output_of(["rustc", "--crate-type=lib", "--emit=dep-info=-", *flags, "src/lib.rs"], root)
    declared = [
        each for each in graph_of(root).reaching(Reach.INTERNAL, Reach.OUTSIDE) if each.form == "submodule"
    ]
    reached = ["src/lib.rs"]
    for path in reached:
        reached += {each.target for each in declared if each.path == path} - set(reached)
    theirs = re.findall(r"^(\S+\.rs):$", listed, re.M)
    return {("crate", path) for path in reached}, {("crate", os.path.normpath(path)) for path in theirs}


def with_javac(folder: str, module: str) -> tuple[Pairs, Pairs]:
    root = Path(folder).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch, "Names.java")
        program.write_text(_JAVAC, encoding="utf-8")
        listed = output_of(["java", str(program), str(root), module], root)
    return pairs_of(graph_of(root)), {(a, b) for a, b in map(str.split, listed.splitlines())}


def with_gcc(folder: str, *flags: str) -> tuple[Pairs, Pairs]:
    """Ours has every branch of an `#if`, and the preprocessor only those that it takes."""
    root = Path(folder).resolve()
    graph = graph_of(root)
    theirs, seen = set(), set()
    for unit in (path for path in graph.imports if path.endswith((".c", ".cc", ".cpp"))):
        listed = output_of(["gcc", "-E", "-dI", *flags, unit], root)
        here = unit
        for marker, bracket, name in re.findall(r'^# \d+ "([^"]*)"|^#include (["<])([^">]*)', listed, re.M):
            here = os.path.normpath(marker) if marker else here
            seen.add(here)
            # It prints no marker for a header that it has met before, so its search is repeated here.
            bases = [os.path.dirname(here)] * (bracket == '"') + [
                flag[2:] for flag in flags if flag[:2] == "-I"
            ]
            places = (os.path.normpath(os.path.join(base, name)) for base in bases if name)
            theirs.add((here, next((place for place in places if (root / place).is_file()), "")))
    ours = {(a, b) for a, b in pairs_of(graph) if a in seen}
    return ours, {(a, b) for a, b in theirs if a in graph.imports and b in graph.imports}


PEERS = {
    "grimp": with_grimp,
    "depcruise": with_dependency_cruiser,
    "go": with_go,
    "rustc": with_rustc,
    "javac": with_javac,
    "gcc": with_gcc,
}


def main() -> None:
    if len(sys.argv) < 3 or sys.argv[1] not in PEERS:
        sys.exit(__doc__)
    ours, theirs = ({(a, b) for a, b in pairs if a != b} for pairs in PEERS[sys.argv[1]](*sys.argv[2:]))
    both = len(ours & theirs)
    print(f"ours {len(ours):,}, theirs {len(theirs):,}, both {both:,}")
    print(f"precision {both / len(ours):.2%}, recall {both / len(theirs):.2%}")
    for side, pairs in (("ours", ours - theirs), ("theirs", theirs - ours)):
        for importer, imported in sorted(pairs)[:10]:
            print(f"only {side}: {importer} -> {imported}")


if __name__ == "__main__":
    main()
