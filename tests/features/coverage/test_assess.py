"""`coverage_assess`, from a project on disk to its result."""

import json
import posixpath

import pytest

from tests.fake_secrets import made_up
from tests.project import SAMPLES as SHARED_SAMPLES

SAMPLES = SHARED_SAMPLES / "coverage"
EVERYTHING = ["gaps", "quality", "suggestions", "critical_paths"]
PRICE = """\
def price(amount, member):
    if amount < 0:
        raise ValueError(amount)
    return amount - member


def refund(amount):
    def half():
        return amount / 2

    return half() if amount > 9 else amount
"""
SHOP = {
    "pyproject.toml": '[project.scripts]\nshop = "shop.cli:main"\n[tool.pytest.ini_options]\n',
    "shop/__init__.py": "",
    "shop/price.py": "from shop import tax\n" + PRICE,
    "shop/tax.py": "def rate():\n    return 2\n",
    "shop/cli.py": "from shop.price import price\ndef main():\n    price(1, 2)\n",
    "tests/test_price.py": "from shop.price import price\ndef test_price():\n    assert price(2, 1) == 1\n",
}


def lcov(path, hit, missed, more=""):
    lines = "".join(f"DA:{line},{int(line in hit)}\n" for line in sorted([*hit, *missed]))
    return f"SF:{path}\n{lines}{more}end_of_record\n"


REPORT = lcov("shop/price.py", [1, 2, 3, 5, 8], [4, 9, 10, 12]) + lcov("shop/cli.py", [], [1, 2, 3])


@pytest.fixture
def assess(project):
    project.write(SHOP)
    return lambda **arguments: project.call("coverage_assess", **arguments)


@pytest.fixture
def measured(assess, project):
    project.write({"lcov.info": REPORT})
    return assess


def files(items):
    return [each["file"] for each in items]


@pytest.mark.parametrize("case", sorted(SAMPLES.glob("*/expected.json")), ids=lambda path: path.parent.name)
def test_public_reports_have_their_known_totals_with_and_without_sources(project, case):
    expected = json.loads(case.read_text())
    project.write({expected["file"]: case.with_name(expected["file"]).read_bytes()})
    absent = project.call("coverage_assess", coverageDataPath=expected["file"], limit=1000)
    assert "measure none" in absent["unchecked"][0]
    checkout = posixpath.commonprefix(absent["unmapped"]).rpartition("/")[0] + "/"
    project.write({path.removeprefix(checkout): "x\n" * 2000 for path in absent["unmapped"]})
    present = project.call("coverage_assess")
    assert (present["unmapped"], present["unchecked"]) == ([], [])
    for result in (absent, present):
        summary, total, covered = result["summary"], expected["lines_total"], expected["lines_covered"]
        assert (summary["linesTotal"], summary["linesCovered"]) == (total, covered)
        assert summary["currentCoverage"] == pytest.approx(100 * covered / total, abs=0.0051)


def test_gaps_have_the_lines_and_the_functions_that_never_ran(measured):
    result = measured()
    price = result["gaps"][0]
    assert (price["file"], price["coverage"], price["untestedLines"]) == (
        "shop/price.py",
        55.56,
        [4, 9, 10, 12],
    )
    assert price["untestedFunctions"] == ["refund"]
    assert [result["summary"][key] for key in ("currentCoverage", "gap", "untestedFiles")] == [
        41.67,
        38.33,
        1,
    ]


def test_a_file_that_the_report_lacks_is_not_measured(measured, project):
    project.write({"shop/new.py": "def new():\n    return 1\n"})
    result = measured()
    assert result["notMeasured"] == ["shop/new.py", "shop/tax.py"]
    assert {each["file"]: each["coverage"] for each in result["gaps"]}["shop/new.py"] is None
    assert (result["summary"]["untestedFiles"], result["summary"]["linesTotal"]) == (1, 12)


def test_suggestions_name_the_function_the_branch_and_the_test_file(measured):
    made = {each["function"]: each for each in measured()["suggestions"]}
    assert [made["price"][key] for key in ("branch", "line", "testFile", "framework")] == [
        "if amount < 0:",
        3,
        "tests/test_price.py",
        "pytest",
    ]
    assert (made["main"]["testFile"], made["main"]["testType"]) == ("tests/test_cli.py", "integration")
    assert "example" not in made["refund"]


def test_a_branch_is_missed_even_if_every_line_ran(assess, project):
    project.write({"lcov.info": lcov("shop/price.py", [2, 3, 4, 5], [], "BRDA:3,0,0,1\nBRDA:3,0,1,0\n")})
    assert [each["branch"] for each in assess(focusAreas=["price"])["suggestions"]] == ["if amount < 0:"]


@pytest.mark.parametrize("cause", ["complexity", "fan-in", "churn"])
def test_each_part_of_risk_raises_a_file(project, cause):
    code = "def f(x):\n    return x\n"
    project.write({"a.py": code, "b.py": code.replace("n x", "n x or 1") if cause == "complexity" else code})
    project.write({"c.py": "import b\n" * (cause == "fan-in")}).commit()
    if cause == "churn":
        project.write({"b.py": code + "\n"}).commit()
    project.write({"lcov.info": lcov("a.py", [1], [2]) + lcov("b.py", [1], [2])})
    assert files(project.call("coverage_assess")["gaps"])[:2] == ["b.py", "a.py"]


def test_critical_paths_lead_from_an_entry_point(measured):
    result = measured(analysisTypes=["critical_paths"])
    paths = {each["path"]: each for each in result["criticalPaths"]}
    assert paths["shop/price.py"]["via"] == ["shop/cli.py", "shop/price.py"]
    assert "holds the command shop" in paths["shop/cli.py"]["description"]
    assert result["gaps"] == result["suggestions"] == []


@pytest.mark.parametrize("arguments", [{}, {"target": "shop"}, {"includePatterns": ["shop/"]}])
def test_with_no_report_it_goes_by_imports(assess, arguments):
    result = assess(**arguments)
    assert [result["summary"][key] for key in ("currentCoverage", "gap", "untestedFiles")] == [None, None, 1]
    assert [(each["file"], each["reason"].split(";")[0]) for each in result["gaps"]] == [
        ("shop/cli.py", "No test imports it."),
        ("shop/tax.py", "No test imports it, but tests load it through other files"),
    ]
    assert "-m pytest" in result["reportCommands"][0]["command"]


@pytest.mark.parametrize(
    ("others", "source", "command", "test_file"),
    [
        ({"package.json": '{"devDependencies": {"vitest": "3"}}'}, "src/a.ts", "vitest", "src/a.test.ts"),
        ({"w/package.json": '{"jest": {}}', "w/test/b.spec.js": ""}, "w/a.js", "jest", "w/test/a.spec.js"),
        ({"go.mod": "module m\n"}, "p/a.go", "go test", "p/a_test.go"),
        ({"Cargo.toml": ""}, "src/a.rs", "llvm-cov", "src/a.rs"),
        ({"pom.xml": "<project/>"}, "src/main/java/A.java", "mvn", "src/test/java/ATest.java"),
        ({"Gemfile": "gem 'rspec'"}, "lib/a.rb", "rspec", "spec/a_spec.rb"),
        ({}, "src/A.php", "phpunit", "tests/ATest.php"),
        ({"P.Tests/BTests.cs": ""}, "P/A.cs", "dotnet", "P.Tests/ATests.cs"),
        ({"manage.py": "", "app/tests.py": ""}, "app/a.py", "manage.py test", "app/tests.py"),
    ],
)
def test_the_command_and_the_test_file_are_the_projects_own(project, others, source, command, test_file):
    code = {
        "go": "package p\nfunc F() {}\n",
        "rs": "fn f() {}\n",
        "rb": "def f; end\n",
        "py": "def f(): pass\n",
        "php": "<?php function f() {}\n",
        **dict.fromkeys(["java", "cs"], "class A { void f() {} }\n"),
    }.get(source.rpartition(".")[2], "function f() {}\n")
    result = project.write({**others, source: code}).call("coverage_assess")
    assert command in result["reportCommands"][0]["command"]
    assert result["suggestions"][0]["testFile"] == test_file


def test_tests_that_need_no_import_count(project):
    project.write(
        {"go.mod": "module m\n", "p/a.go": "package p\nfunc F() {}\n", "p/b_test.go": "package p\n"}
    )
    project.write({"lib/big_cart.rb": "def f; end\n", "spec/x_spec.rb": "BigCart.new\n"})
    project.write({"src/a.rs": "fn f() {}\n#[test]\nfn t() {}\n", "lib/other.rb": "def g; end\n"})
    assert files(project.call("coverage_assess")["gaps"]) == ["lib/other.rb"]


@pytest.mark.parametrize("area", ["shop/cli.py", "./shop\\cli.py", "**/c*.py", "cli"])
def test_focus_narrows_the_lists_and_not_the_totals(measured, area):
    result = measured(focusAreas=[area, "nowhere"])
    assert files(result["gaps"]) == ["shop/cli.py"]
    assert (result["summary"]["linesTotal"], result["summary"]["analyzedCoverage"]) == (12, 0)
    assert result["unchecked"] == ["These focus areas match no source or test file: nowhere."]


def test_a_cut_list_is_counted(measured):
    result = measured(limit=1)
    assert (len(result["gaps"]), result["counts"]["gaps"]) == (1, 2)
    assert "Raise limit" in " ".join(result["receipt"]["notes"])


@pytest.mark.parametrize(("name", "code"), [("gone.info", "NOT_FOUND"), ("cut.xml", "VALIDATION_ERROR")])
def test_a_named_report_that_cannot_be_read_is_an_error(assess, project, name, code):
    error = project.write({"cut.xml": "<coverage><packages>"}).error("coverage_assess", coverageDataPath=name)
    assert (error["code"], name in error["message"]) == (code, True)


def test_a_broken_report_among_several_is_named(measured, project):
    project.write({"coverage.xml": "<coverage><packages>"})
    result = measured()
    assert result["summary"]["linesTotal"] == 12
    assert result["unchecked"][0].startswith("Could not read coverage.xml: ")


def test_fail_on_tells_a_miss_from_a_check_that_could_not_run(assess, project):
    def status(*more):
        return project.command("coverage", "--fail-on", "high", *more).returncode

    assert (status(), status("--analysis-types", "quality")) == (3, 0)
    project.write({"lcov.info": REPORT})
    assert (status(), status("--target-coverage", "40")) == (1, 0)
    assert project.cli("coverage", "--fail-on", "high").returncode == 1


def test_a_model_adds_examples_and_checked_findings_and_changes_no_number(measured, gemini):
    finding = {"path": "tests/test_price.py", "type": "weak-test", "severity": "low", "message": "One case."}
    reply = {
        "findings": [finding | {"quote": "assert price(2, 1) == 1"}, finding | {"quote": "not there"}],
        "comments": [{"about": "S1", "text": "```python\ndef test_it():\n    assert refund(4) == 4\n```"}],
    }
    gemini.replies(json.dumps(reply))
    result, alone = measured(analysisTypes=EVERYTHING), measured(analysisTypes=EVERYTHING, model="none")
    assert result["suggestions"][0]["example"] == "def test_it():\n    assert refund(4) == 4"
    assert [(each["source"], each["line"]) for each in result["quality"]] == [("model", 3)]
    assert result["droppedFindings"] == 1
    assert all(result[key] == alone[key] for key in ("summary", "gaps", "criticalPaths"))


def test_a_secret_in_the_name_that_a_report_gives_a_function_is_masked(project):
    secret = made_up("github")
    report = f"SF:run.lua\nFN:1,get {secret}\nFNDA:0,get {secret}\nDA:1,0\nDA:2,0\nend_of_record\n"
    result = project.write({"run.lua": "local a = 1\nreturn a\n", "lcov.info": report}).call(
        "coverage_assess"
    )
    assert result["gaps"][0]["untestedFunctions"] == ["get [REDACTED]"]
    assert secret not in json.dumps(result)
