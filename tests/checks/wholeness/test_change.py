import pytest

from tests.indexing import index_of
from tests.project import stored_bytes
from wideread.checks.wholeness.change import ProjectChange
from wideread.index.usage_report import report_on

FILES = {"a.py": "def fetch():\n    pass\n", "b.py": "from a import fetch\nfetch()\n"}
TEXTS = {"a.py": None, "c.py": "# Moved.\n" + FILES["a.py"], "b.py": "from c import fetch\nfetch(zebra9)\n"}


def test_names_are_resolved_in_the_project_as_it_would_be(project):
    with index_of(project.write(FILES).root) as index:
        change = ProjectChange.of(index, TEXTS, {"a.py": "c.py"})
        after, before = report_on("fetch", change.after), report_on("fetch", change.before)
        assert [found.path for found in (*before.symbols, *after.symbols)] == ["a.py", "c.py"]
        assert [line.usage.certainty for line in after.lines] == ["certain", "certain"]
        assert (change.written, change.replaced) == (["b.py", "c.py"], ["a.py", "b.py"])
        assert (change.new_lines("c.py"), change.line_before("c.py", 2)) == ({1}, ("a.py", 1))
        assert [word for word, _ in change.after.search.on_lines("b.py", [2])] == ["fetch", "zebra9"]
    assert b"zebra9" not in stored_bytes()


def test_a_file_that_cannot_be_parsed_casts_no_doubt_on_a_name_that_it_lacks(broken):
    files = {
        "all.ts": 'export * from "./scope"\nexport * from "./odd"\n',
        "odd.ts": "export type A = <<>>\n",
        "scope.ts": "export function leave() {}\n",
        "main.ts": 'import {leave} from "./all"\n',
    }
    renamed = {"scope.ts": "export function exit() {}\n"}
    assert broken(files, renamed) == [("dangling_reference", "main.ts:1", "certain")]


def test_a_line_that_is_often_repeated_is_not_taken_for_new(project):
    rows = "pass\n" * 300
    with index_of(project.write({"a.py": f"a = 1\n{rows}b = 1\n"}).root) as index:
        change = ProjectChange.of(index, {"a.py": f"a = 2\n{rows}b = 2\n"}, {})
        assert change.new_lines("a.py") == {1, 302}


@pytest.mark.parametrize(
    "files",
    [
        {"lib.js": "export function run() {}\n", "lib.d.ts": "export type Hook = string\n"},
        {
            "lib.ts": 'import {Hook} from "./hook"\nexport {Hook} from "./hook"\nexport let last: Hook\n',
            "hook.ts": "export type Hook = string\n",
        },
    ],
    ids=["declared beside it", "imported and passed on"],
)
def test_a_type_that_a_module_does_offer(broken, files):
    found = broken(files, {"main.ts": 'import {Hook} from "./lib"\nexport let hook: Hook\n'})
    assert [problem for problem in found if problem[2] == "certain"] == []
