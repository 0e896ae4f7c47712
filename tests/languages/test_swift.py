"""Swift has symbols and metrics only, and the tools say what they could not do for it."""

from tests.code.test_metrics import measured

APP = "class App {\n  var size: Int { a ?? 0 }\n  var name = 1 { didSet { log() } }\n  func run() { db.query(a) }\n}\n"


def test_accessors_are_named_for_their_property():
    found = [
        (function.qualified_name, function.complexity) for function in measured("a.swift", APP).functions
    ]
    assert found == [("App.size.get", 2), ("App.name.didSet", 1), ("App.run", 1)]


def test_a_review_measures_it_and_names_what_it_left_out(project):
    result = project.write({"App.swift": APP}).call("codebase_analyze")
    assert result["metrics"]["functions"]["count"] == 3
    notes = result["receipt"]["notes"]
    assert {"Syntax rules do not cover Swift.", "Imports are not resolved in Swift."} <= set(notes)
    assert result["unchecked"][0].startswith("Syntax rules cover only 0%")


def test_a_class_diagram_says_that_it_was_not_read(project):
    project.write({"App.swift": APP, "tool.py": "class Tool:\n    def run(self): ...\n"})
    result = project.call("architecture_map", diagramTypes=["class"])
    assert "1 in a language whose classes and calls are not read" in str(result)
