from tests.fake_osv import record
from tests.features.dependencies.files import npm


def test_a_review_reads_the_packages_only_if_that_focus_is_named(project, osv):
    project.write(npm({"left-pad": "1.0.0"}) | {"app.js": "let a = 1\n", "old/Cargo.lock": "[[package"})
    osv.records.append(record("GHSA-1"))
    default = project.call("codebase_analyze")
    assert (default["ruleCounts"], osv.requests) == ({}, [])
    assert any("name the focus dependencies" in note for note in default["receipt"]["notes"])
    result = project.call("codebase_analyze", focus=["dependencies"])
    assert [each["rule"] for each in result["findings"]] == [
        "vulnerable-package",
        "unreadable-dependencies",
        "declared-packages",
        "unused-package",
    ]
    assert result["unchecked"][0].startswith("old/Cargo.lock: ")
