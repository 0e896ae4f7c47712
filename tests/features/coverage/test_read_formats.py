import io
import json
import random
import re
from contextlib import suppress

import pytest

from tests.features.coverage.reports import WRITERS, cobertura, coverage_py, go, istanbul, lcov, read
from tests.project import SAMPLES
from wideread.domain.progress import Progress
from wideread.features.coverage.reports.formats.recognise import parse_report
from wideread.workspace.access import BadReport

CASES = sorted((SAMPLES / "coverage").glob("*/expected.json"))
FILES = {"src/café.py": {1: 1, 2: 0, 30: 1}, "src/b.py": {4: 0}}
each_format = pytest.mark.parametrize("write", WRITERS)
each_sample = pytest.mark.parametrize("case", CASES, ids=lambda case: case.parent.name)


class InPieces(io.BytesIO):
    """It gives no more than a piece at a time, as a pipe may."""

    def __init__(self, data, piece):
        super().__init__(data)
        self.piece = piece

    def read(self, size):
        return super().read(min(size, self.piece or size))


def parse(content, piece=None):
    data = content if isinstance(content, bytes) else content.encode()
    return parse_report(InPieces(data, piece), Progress())[1]


def lines_in(content, piece=None):
    return {path: dict(file.lines) for path, file in parse(content, piece).files().items()}


def only_file(content):
    (file,) = parse(content).files().values()
    return file


def sample(case):
    return case.with_name(json.loads(case.read_bytes())["file"]).read_bytes()


@each_sample
def test_public_samples(project, case):
    expected = json.loads(case.read_bytes())
    coverage = read(project.write({expected["file"]: sample(case)}).root, expected["file"])
    assert (coverage.lines_total, coverage.lines_covered) == (
        expected["lines_total"],
        expected["lines_covered"],
    )
    assert (len(coverage.unmapped), coverage.problems) == (expected["files"], [])
    if "statements_total" in expected:
        percent = 100 * expected["statements_covered"] / expected["statements_total"]
        assert coverage.reports[0].headline == (pytest.approx(percent, abs=0.01), "statements")


@each_sample
def test_where_the_pieces_are_cut_changes_nothing(case):
    whole = parse(sample(case)).files()
    for size in (401, 512, 997):
        assert parse(sample(case), size).files() == whole


@each_format
@pytest.mark.parametrize(
    ("mark", "encoding"), [("", "utf-8"), *(("\ufeff", name) for name in ("utf-8", "utf-16-le", "utf-16-be"))]
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_any_way_of_saving_reads_the_same(write, mark, encoding, ending):
    assert lines_in((mark + write(FILES)).replace("\n", ending).encode(encoding)) == FILES


@each_format
def test_a_byte_that_is_not_utf8_costs_only_its_letter(write):
    assert lines_in(write(FILES).replace("\\u00e9", "é").encode("cp1252")) == {
        path.replace("é", "\ufffd"): FILES[path] for path in FILES
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_character_may_straddle_two_pieces(encoding):
    files = {"a" * 200 + "\U0001f600é" * 9: {1: 1}}
    for size in range(*((204, 216) if "8" in encoding else (408, 424, 2))):
        assert lines_in(lcov(files).encode(encoding), size) == files


@each_format
def test_a_cut_off_report_is_refused(write):
    for lost in range(3, 12):
        with pytest.raises(BadReport, match="cut off"):
            parse(write(FILES)[:-lost])


@each_format
def test_a_merge_conflict_is_named(write):
    with pytest.raises(BadReport, match="merge-conflict"):
        parse(f"<<<<<<< HEAD\n{write(FILES)}\n=======\n{write(FILES)}\n>>>>>>> other\n")


@each_format
def test_an_absurd_line_number_is_refused(write):
    with pytest.raises(BadReport, match="malformed"):
        parse(write({"a.py": {999_999_999: 1, 2: 1}}))


def test_go_blocks_cannot_claim_millions_of_lines():
    with pytest.raises(BadReport, match="impossible range"):
        parse("mode: set\n" + "".join(f"{name}.go:1.1,900000.1 1 1\n" for name in range(1000)))


def test_entities_are_refused_and_a_doctype_is_not_loaded(tmp_path):
    body = cobertura(FILES).partition("\n")[2]
    with pytest.raises(BadReport, match="entities"):
        parse(f'<!DOCTYPE coverage [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>{body}')
    (tmp_path / "bad.dtd").write_text("not a DTD <")
    assert lines_in(f'<!DOCTYPE coverage SYSTEM "{tmp_path}/bad.dtd">{body}') == FILES


_JUNK = [
    "",
    "-1",
    "1e999",
    "NaN",
    "null",
    "[]",
    "{}",
    '"x"',
    "9" * 5000,
    "[" * 3000,
    "\0",
    "\\ud800",
    "²",
    "<",
    ",",
]


def mutations(text, chance, count):
    tokens = re.findall(r'"[^"]*"|\w+|\W', text)
    for _ in range(count):
        changed = list(tokens)
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(changed))
            changed[at : at + chance.choice([1, 1, 1, 5])] = [
                chance.choice([*_JUNK, *chance.sample(tokens, 9)])
            ]
        data = "".join(changed).encode(chance.choice(["utf-8", "utf-8", "utf-16"]))
        yield chance.choice([data, data, data[: chance.randrange(len(data))], data + chance.randbytes(5)])


def count_read(text, count):
    """Any error but ours fails the test."""
    were_read = 0
    for data in mutations(text, random.Random(7), count):
        with suppress(BadReport):
            assert all(file.lines_covered <= file.lines_total for file in parse(data).files().values())
            were_read += 1
    return were_read


@each_format
def test_damage_raises_only_our_error(write):
    assert 0 < count_read(write(FILES), 400) < 400


@each_sample
def test_damage_to_a_public_sample_raises_only_our_error(case):
    assert count_read(sample(case).decode(), 30) < 30


def test_lcov_functions_in_each_spelling():
    file = only_file(
        "TN:\nSF:a\nVER:1\nFN:1,f(a, b)\nFN:3,5,g\nFN:7,g\nFNDA:2,f(a, b)\nFNDA:0,g\nFNDA:4,g\n"
        "FNL:0,9,12\nFNA:0,0,h<int>\nFNA:0,3,h<char>\nDA:1,2,checksum\nend_of_record\n"
    )
    assert file.functions == (
        ("f(a, b)", 1, 2, None),
        ("g", 3, 0, 5),
        ("g", 7, 4, None),
        ("h<int>", 9, 3, 12),
    )


def test_lcov_branches_taken_under_different_tests_add_up():
    record = "SF:a\nDA:1,1\nDA:2,1\nDA:3,0\n"
    record += "BRDA:1,0,a, b,{}\nBRDA:1,0,c,{}\nBRDA:1,e0,2,0\nBRDA:2,0,0,0\nBRDA:3,0,0,-\n"
    assert only_file(record.format(1, 0) + "end_of_record").partial_branches == [1, 2]
    assert only_file(
        "end_of_record\n".join([record.format(1, 0), record.format(0, 1), ""])
    ).partial_branches == [2]


def test_go_blocks_that_recur_count_once():
    parsed = parse(go({"a.go": {1: 0, 2: 0}}) + go({"a.go": {1: 3}}))
    assert (parsed.headline, parsed.files()["a.go"].lines) == ((50, "statements"), {1: 3, 2: 0})


def test_clover_for_java():
    file = only_file(
        '<coverage><project><file name="A.java"><line num="1" type="method" signature="run() : void" count="2"/>'
        '<line num="2" type="cond" truecount="2" falsecount="0"/></file></project>'
        '<testproject><file name="ATest.java"><line num="1" type="stmt" count="1"/></file></testproject></coverage>'
    )
    assert (file.lines, file.partial_branches, file.functions) == ({2: 2}, [2], (("run", 1, 2, None),))


def test_jacoco_ties_classes_to_their_source_and_heads_with_instructions():
    counter = '<counter type="INSTRUCTION" missed="1" covered="3"/>'
    parsed = parse(
        '<report><group><package name="p"><class name="p/AKt" sourcefilename="a.kt">'
        f'<method name="run" line="2">{counter}</method></class><sourcefile name="a.kt">'
        f'<line nr="2" mi="1" ci="3" mb="1" cb="1"/></sourcefile></package></group>{counter}</report>'
    )
    file = parsed.files()["p/a.kt"]
    assert (file.lines, file.partial_branches, file.functions) == ({2: 1}, [2], (("run", 2, 1, None),))
    assert parsed.headline == (75, "instructions")


def test_a_function_that_two_formats_start_on_different_lines_is_one():
    record = "SF:a\nFN:{},9,f\nFNDA:{},f\nDA:9,1\nend_of_record\n"
    assert only_file(record.format(4, 0) + record.format(5, 1)).functions == (("f", 4, 1, 9),)


@pytest.mark.parametrize("write", [coverage_py, istanbul])
def test_json_is_called_cut_off_only_if_it_is(write):
    text = write(FILES)
    with pytest.raises(BadReport, match="malformed JSON"):
        parse(text[:-1] + ",}")
    for length in range(text.index("Map" if write is istanbul else "_coverage") + 12, len(text)):
        with pytest.raises(BadReport, match="cut off"):
            parse(text[:length])


def test_a_summary_names_the_reporter_to_add():
    with pytest.raises(BadReport, match="`lcov` reporter"):
        parse('{"total": {"lines": {"total": 4, "covered": 2}}}')


@pytest.mark.parametrize(("end", "kept"), [(-1, None), (2, None), (3, 3)])
def test_a_function_never_ends_before_it_starts(end, kept):
    files = parse(f"SF:a.py\nFNL:0,3,{end}\nDA:3,1\nend_of_record\n").files()
    assert [(each.line, each.end_line) for each in files["a.py"].functions] == [(3, kept)]
