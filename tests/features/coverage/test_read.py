import os
import sqlite3
from contextlib import closing

import pytest

from tests.fake_secrets import made_up
from tests.features.coverage.reports import WRITERS, cobertura, go, istanbul, jacoco, lcov, read
from wideread.domain.errors import WidereadError
from wideread.features.coverage.reports.names import looks_like_a_report

CODE = "x = 1\n" * 5
HALF = {1: 1, 2: 0}
REPORT = lcov({"src/a.py": HALF})


def with_code(project, paths, reports):
    return project.write(dict.fromkeys(paths.split(), CODE) | reports).root


def reports_of(coverage):
    return [report.path for report in coverage.reports]


def test_reports_are_found_in_ignored_folders_and_merged_by_line(project):
    reports = {"coverage/lcov.info": REPORT, "build/reports/jacoco/x.xml": jacoco({"a.py": {2: 1, 3: 0}})}
    root = with_code(project, "src/a.py src/b.py", reports | {".gitignore": "coverage\nbuild\n"})
    project.write({"coverage/notes.json": "{}"}).commit()
    coverage = read(root)
    assert {path: file.lines for path, file in coverage.files.items()} == {"src/a.py": {1: 1, 2: 1, 3: 0}}
    assert (coverage.lines_covered, coverage.lines_total, coverage.problems, coverage.warnings) == (
        2,
        3,
        [],
        [],
    )


@pytest.mark.parametrize("write", WRITERS)
def test_a_named_file_or_folder_is_told_by_content(project, write):
    root = with_code(project, "src/a.py", {"out/run": write({"src/a.py": HALF}), "lcov.info": REPORT})
    for named in ("out/run", "out", str(root / "out/run"), "out\\run"):
        coverage = read(root, named)
        assert (reports_of(coverage), coverage.files["src/a.py"].lines) == (["out/run"], HALF)


@pytest.mark.posix
def test_hidden_linked_and_foreign_reports_are_not_read(project, tmp_path):
    (tmp_path / "lcov.info").write_text(REPORT)
    places = ["coverage/inner/lcov.info", "node_modules/x/lcov.info", "tests/fixtures/lcov.info"]
    rules = {".gitignore": "coverage\n", ".widereadignore": "inner/\n"}
    root = with_code(project, "src/a.py", dict.fromkeys(places, REPORT) | rules)
    (root / "lcov.info").symlink_to(tmp_path / "lcov.info")
    (root / "reports").symlink_to(tmp_path)
    os.mkfifo(root / "coverage.xml")
    for target in (".", "src"):
        coverage = read(root, target=target)
        assert (coverage.percent, [each.file for each in coverage.problems]) == (
            None,
            ["coverage.xml", "lcov.info"],
        )
    causes = {
        places[0]: "hidden",
        "lcov.info": "outside",
        "../lcov.info": "outside",
        "gone": "does not exist",
    }
    for named, cause in causes.items():
        with pytest.raises(WidereadError, match=cause):
            read(root, named)


def test_hidden_files_and_secrets_in_a_report_are_not_named(project):
    key = made_up("google", seed=1)
    report = lcov(dict.fromkeys(["closed/a.py", "closed/gone.py", "/ci/closed/b.py", f"{key}/c.py"], HALF))
    rules = {".widereadignore": "closed/\n", ".gitignore": "closed/\n"}
    coverage = read(with_code(project, "closed/a.py closed/b.py", {"lcov.info": report} | rules), "lcov.info")
    assert (coverage.lines_total, coverage.files, len(coverage.unmapped), coverage.ambiguous) == (
        8,
        {},
        1,
        {},
    )
    assert "closed" not in repr(coverage)
    assert key not in repr(coverage)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (cobertura({"src/a.py": {3: 0}})[:-9], "cut off"),
        (cobertura({"src/a.py": {3: "many"}}), "malformed"),
        (cobertura({"src/a.py": {}}), "no data"),
        ("", "no data"),
        ("<html>", "none of the formats"),
    ],
)
def test_a_bad_report_is_named_while_the_others_are_read(project, content, cause):
    root = with_code(project, "src/a.py", {"coverage.xml": content})
    assert read(root).percent is None
    coverage = read(project.write({"lcov.info": REPORT}).root)
    ((file, said),) = coverage.problems
    assert (coverage.percent, file) == (50, "coverage.xml")
    assert cause in said


def test_raw_data_names_the_command_that_exports_it(project):
    with closing(sqlite3.connect(project.root / ".coverage")) as database:
        database.execute("create table coverage_schema (version integer)")
    assert "`coverage json`" in read(project.root).problems[0].cause
    project.write({"lcov.info": REPORT, "src/a.py": CODE})
    assert read(project.root).problems == []
    assert "`coverage json`" in read(project.root, ".coverage").problems[0].cause


def test_a_target_below_its_report_takes_only_its_own_files(project):
    report = lcov({"/ci/one/util.py": HALF, "/ci/two/util.py": {1: 1, 2: 1}})
    coverage = read(
        with_code(project, "one/util.py two/util.py", {"coverage/lcov.info": report}), target="one"
    )
    assert {path: file.lines for path, file in coverage.files.items()} == {"one/util.py": HALF}
    assert (coverage.lines_total, coverage.ambiguous, coverage.unmapped) == (4, {}, [])


@pytest.mark.parametrize(
    ("files", "report_path", "written", "mapped"),
    [
        ("src/a.py a.py", "lcov.info", "C:\\ci\\src\\a.py", "src/a.py"),
        ("src/a.py", "lcov.info", "file:///ci/src/a.py", "src/a.py"),
        ("src/a.py", "lcov.info", "/app/a.py", "src/a.py"),
        ("src/a.py", "build/lcov.info", "../src/a.py", "src/a.py"),
        ("src/a.py", "lcov.info", "other/a.py", ""),
        ("p/src/i.js q/src/i.js src/i.js", "q/coverage/lcov.info", "src/i.js", "q/src/i.js"),
        ("p/src/i.js q/src/i.js", "q/coverage/lcov.info", "/app/src/i.js", "q/src/i.js"),
        ("p/i.js q/i.js p/j.js", "lcov.info", "/app/i.js /app/j.js", "p/i.js p/j.js"),
        ("i.js src/a.js", "lcov.info", "/ci/src/a.js /ci/deleted/i.js", "src/a.js"),
        ("p/src/i.js p/a.js", "lcov.info", "p/a.js gone/src/i.js", "p/a.js"),
        ("i.js", "lcov.info", "/ci/node_modules/x/i.js", ""),
        ("src/a.c src/string.h", "lcov.info", "/ci/src/a.c /usr/include/string.h", "src/a.c"),
        ("src/p/a.py t.py", "lcov.info", "/ci/t.py /ci/.tox/site-packages/p/a.py", "src/p/a.py t.py"),
    ],
)
def test_paths_from_another_machine(project, files, report_path, written, mapped):
    root = with_code(project, files, {report_path: lcov(dict.fromkeys(written.split(), HALF))})
    coverage = read(root, None if mapped else report_path)
    assert list(coverage.files) == mapped.split()
    assert len(coverage.unmapped) == len(written.split()) - len(mapped.split())


def test_an_ambiguous_path_is_listed_and_given_to_neither(project):
    coverage = read(with_code(project, "a/p/A.java b/p/A.java", {"jacoco.xml": jacoco({"p/A.java": HALF})}))
    assert (coverage.files, coverage.percent) == ({}, 50)
    assert coverage.ambiguous == {"p/A.java": ["a/p/A.java", "b/p/A.java"]}


def test_cobertura_sources_say_which_file_is_meant(project):
    report = cobertura({"a.py": HALF}, ["--junk", "\n D:\\ci\\pkg "])
    assert list(read(with_code(project, "a.py pkg/a.py", {"coverage.xml": report})).files) == ["pkg/a.py"]


def test_go_paths_lose_their_module_name(project):
    report = go({"example.invalid/m/v2/a.go": HALF, "example.invalid/other/b.go": HALF})
    root = with_code(
        project, "s/a.go s/b.go v2/a.go", {"c.out": report, "s/go.mod": "module example.invalid/m/v2\n"}
    )
    coverage = read(root)
    assert (list(coverage.files), coverage.unmapped) == (["s/a.go"], ["example.invalid/other/b.go"])


def test_one_run_in_two_formats_counts_once_even_when_unmapped(project):
    project.write({"lcov.info": REPORT, "coverage-final.json": istanbul({"/ci/src/a.py": HALF})})
    coverage = read(project.root, ".")
    assert (len(coverage.reports), coverage.lines_total, len(coverage.unmapped)) == (2, 2, 1)


def test_a_report_that_is_older_than_the_code(project):
    root = with_code(project, "src/a.py src/b.py", {"lcov.info": REPORT + lcov({"src/b.py": {90: 1}})})
    assert read(root).stale == ["src/b.py"]
    os.utime(root / "lcov.info", (1e9, 1e9))
    coverage = read(root)
    assert coverage.stale == ["src/a.py", "src/b.py"]
    assert "lcov.info is older than 2 files" in coverage.warnings[0]


def test_names_of_reports():
    names = "a/lcov.info coverage.xml coverage.cobertura.xml jacocoTestReport.xml cover.out .coverage x.lcov"
    assert all(map(looks_like_a_report, names.split()))
    assert not any(map(looks_like_a_report, "coverage.py .coveragerc a.out discover.xml pom.xml".split()))


FULL = {1: 1, 2: 1}


@pytest.mark.parametrize(("write", "file"), [(lcov, "lcov.info"), (cobertura, "coverage.xml")])
@pytest.mark.parametrize(
    "about",
    [
        "lib/gone.py",
        "src/a.py lib/gone.py lib/lost.py",
        "tests/data/sample.py",
        "examples/demo.py",
        "/ci/other/a.py",
    ],
)
def test_a_report_that_was_found_counts_only_if_it_is_about_the_source(project, write, file, about):
    name, report = f"tests/data/{file}", write(dict.fromkeys(about.split(), FULL))
    root = with_code(project, "src/a.py tests/data/sample.py examples/demo.py", {name: report})
    coverage = read(root)
    assert (coverage.percent, name in coverage.warnings[0]) == (None, True)
    assert read(root, name).percent == 100
    assert read(project.write({"lcov.info": REPORT}).root).percent == 50


def test_a_foreign_report_passes_no_gate(project):
    with_code(project, "src/a.py", {"samples/lcov.info": lcov({"lib/gone.py": FULL})})
    done = project.command("coverage", "--fail-on", "high")
    assert (done.returncode, "meets" in done.stdout) == (3, False)


def test_installed_packages_and_broken_fixtures_do_not_unseat_a_report(project):
    installed = {f"/env/site-packages/lib/{name}.py": FULL for name in "xyz"}
    reports = {
        "lcov.info": lcov({"src/a.py": HALF} | installed),
        "tests/data/coverage.xml": "<coverage><pack",
    }
    coverage = read(with_code(project, "src/a.py", reports))
    assert (reports_of(coverage), coverage.problems) == (["lcov.info"], [])


@pytest.mark.parametrize(
    ("place", "files"),
    [
        ("examples/demo/lcov.info", {"/home/other/a.py": FULL}),
        ("lcov.info", {"/home/other/a.py": {1: 1, 900: 1}}),
        ("tests/data/lcov.info", {"src/a.py": FULL, "src/invented.py": FULL}),
    ],
)
def test_a_shared_file_name_does_not_make_a_report_ours(project, place, files):
    assert read(with_code(project, "src/a.py", {place: lcov(files)})).percent is None
