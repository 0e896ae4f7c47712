import pytest

from wideread.code.metrics.churn import read_churn
from wideread.code.metrics.files import METRICS, lines_by_marks
from wideread.domain.progress import Progress
from wideread.languages.parse import parse
from wideread.workspace.roots import Target

C_BODY = """{
  // if && while
  for (;;) { if (a && b) { g("if || x"); } else if (c) { g(); } else { g(); } }
  switch (a) { case 1: break; default: break; }
}"""
# Each has a loop, two tests, one `and` and one case beside the default: a complexity of 6.
SAMPLES = {
    "a.py": ("K.f", """class K:
  @wrap
  def f(self):
    '''if or while'''
    for x in y:
      if a and b: g("if")
      elif c: g()
      else: g()
    match a:
      case 1: pass
      case _: pass
"""),
    "a.js": ("K.f", f"class K {{ f = () => {C_BODY} }}"),
    "a.ts": ("K.f", f"class K {{ f(): void {C_BODY} }}"),
    "a.tsx": ("f", f"const f = function () {C_BODY}"),
    "a.c": ("f", f"static API int *f(void) {C_BODY}"),
    "a.cpp": ("K.f", f"void K::f() {C_BODY}"),
    "A.java": ("K.f", f"abstract class K {{ abstract void e(); void f() {C_BODY} }}"),
    "a.cs": ("K.f", f"class K {{ int P {{ get; set; }} void f() {C_BODY} }}"),
    "a.php": ("K.f", f"<?php class K {{ function f() {C_BODY} }}"),
    "a.go": ("K.f", """package p
func (k *K) f() {
  // if
  for { if a && b { g() } else if c { g() } else { g() } }
  switch a { case 1: g(); default: g() }
}
"""),
    "a.rs": ("K.f", """impl K { fn f() {
  // if
  for x in y { if a && b { g(|| 1) } else if c { g() } else { g() } }
  match a { 1 => g(), _ => g() }
} }"""),
    "a.rb": ("K.f", """class K
  def f
    # if
    while x
      if a && b then g elsif c then g else g end
    end
    case a
    when 1 then g
    else g
    end
  end
end
"""),
    "a.kt": ("K.f", """class K {
  fun f() {
    // if
    for (x in y) { if (a && b) { g() } else if (c) { g() } else { g() } }
    when (a) {
      1 -> g()
      else -> g()
    }
  }
}
"""),
    "a.swift": ("K.f", """extension K {
  func f() {
    // if
    for x in y { guard a && b else { return }; if c { g(()) } else { g() } }
    switch a { case 1: g(); default: g() }
  }
}
"""),
}  # fmt: skip
BLOCK = [f"total_{n} = compute(first, second) + offset * {n}" for n in range(10)]


def measured(path, text):
    return METRICS.run(path, text, parse(path, text))


def function(name, lines, indent="    "):
    return f"def {name}():\n" + "".join(f"{indent}{line}\n" for line in lines)


@pytest.mark.parametrize("path", SAMPLES)
def test_complexity_is_alike_in_every_language(path):
    name, text = SAMPLES[path]
    file = measured(path, text)
    assert [(each.qualified_name, each.complexity) for each in file.functions] == [(name, 6)]
    assert file.lines.comment == 1


def test_a_nested_function_counts_apart():
    text = "@wrap\ndef outer():\n  def inner():\n    # why\n    if a:\n\n      return b or c\n  # the end\n"
    outer, inner = measured("a.py", text).functions
    assert (outer.qualified_name, outer.line, outer.end_line, outer.length, outer.complexity) == (
        "outer",
        2,
        7,
        2,
        1,
    )
    assert (inner.qualified_name, inner.length, inner.complexity) == ("outer.inner", 3, 3)


def test_callbacks_and_accessors_are_named_for_what_holds_them():
    names = [each.qualified_name for each in measured("a.js", "const f = a => b => c").functions]
    assert names == ["f", "f.(anonymous)"]
    assert (
        measured("a.cs", "class K { int P { get { return 1; } } }").functions[0].qualified_name == "K.P.get"
    )


def test_rust_tests_beside_the_code_are_marked():
    text = "fn a() {}\n#[cfg(test)]\nmod tests {\n  fn helper() {}\n}\nfn b() {}\n"
    assert [each.is_test for each in measured("a.rs", text).functions] == [False, True, False]


@pytest.mark.parametrize(
    ("path", "text", "lines"),
    [
        ("a.py", '"""One.\n\nTwo."""\nx = """\n# text\n"""  # why\n\n# note', (3, 3, 2)),
        ("a.c", "/* a\n b */ int x;\n\n#if X // y\n#endif\n", (3, 1, 1)),
        ("a.sql", "-- a\n/* b\nc */\nSELECT 1;\n\n", (1, 3, 1)),
        ("a.py", "", (0, 0, 0)),
    ],
)
def test_lines(path, text, lines):
    assert measured(path, text).lines == lines_by_marks(path, text) == lines


def test_a_copy_is_found_whatever_its_spacing_and_comments(project):
    spaced = [line.replace(" + ", "+") + "  # why" for line in BLOCK]
    project.write({"a.py": function("a", BLOCK), "b.py": "\n\n" + function("b", spaced, "\t")})
    result = project.write({"tests/test_a.py": function("t", BLOCK)}).call("codebase_analyze")
    (finding,) = result["findings"]
    assert (finding["location"], finding["line"], finding["endLine"]) == ("a.py", 2, 11)
    assert "b.py:4-13" in finding["message"]
    assert result["metrics"]["duplication"] == {"blocks": 1, "lines": 10, "percent": 45.5}


def test_imports_tables_and_one_line_repeated_are_no_copies(project):
    text = "".join(f"from package_{n} import some_long_name_{n}\n" for n in range(12))
    text += "".join(f'FORMAT_NUMBER_{n} = "day month year {n}"\n' for n in range(12))
    text += function("f", ["compute(first, second)"] * 30)
    result = project.write({"a.py": text, "b.py": text}).call("codebase_analyze")
    assert result["metrics"]["duplication"]["blocks"] == 0


def churn(folder):
    return read_churn(Target(folder, folder), Progress())


def test_churn_follows_renames_and_skips_bulk_commits(project):
    text = function("f", BLOCK)
    project.write({"app/old.py": text}).commit().write({"app/old.py": text + "x = 1\n"}).commit()
    project.git("mv", "app/old.py", "app/né w.py")
    project.commit().write({"app/né w.py": text, **{f"app/{n}.txt": f"{n}" for n in range(101)}}).commit()
    assert churn(project.root).by_path == {"app/né w.py": 3}
    assert churn(project.root / "app").by_path == {"né w.py": 3}


@pytest.mark.posix
def test_churn_runs_nothing_that_the_repository_names(project, tmp_path):
    mark, program = tmp_path / "ran", tmp_path / "program"
    program.write_text(f"#!/bin/sh\ntouch {mark}\n")
    program.chmod(0o755)
    project.write({".gitattributes": "* diff=x filter=x", "a.py": "1"}).commit().write({"a.py": "2"}).commit()
    project.git("config", "log.showSignature", "true")
    for key in "core.fsmonitor core.pager diff.external diff.x.textconv filter.x.clean gpg.program".split():
        project.git("config", key, str(program))
    assert churn(project.root).by_path["a.py"] == 2
    assert not mark.exists()


def test_hot_spots_are_commits_times_complexity(project):
    hard = function("hard", [f"if x == {n}: return {n}" for n in range(19)])
    project.write({"calm.py": hard.replace("x", "y")})
    for n in range(3):
        project.write({"busy.py": f"{hard}v = {n}\n", "easy.py": function("f", [f"return {n}"])}).commit()
    result = project.call("codebase_analyze")
    assert [(each["location"], each["score"]) for each in result["metrics"]["hotSpots"]] == [
        ("busy.py", 60),
        ("easy.py", 3),
    ]
    assert [each["location"] for each in result["findings"] if each["rule"] == "hot-spot"] == ["busy.py"]
