import random
import re

import pytest

APP = """import os

\x0c
def handler(request):
    if request.size < limit and ready:
        return render(
            request,
        )
    retries = 50
    log("done")
    log("done")
"""
ROUTE = "app/(shop)/[id]/page.tsx"


@pytest.fixture
def checked(project, gemini):
    project.write(
        {
            "src/app.py": APP.replace("\n", "\r\n"),
            "src/db.py": "import os\npool = connect()\n",
            "lib/db.py": "x = 1\n",
            "my notes.md": "Use `make`\n```sh\nmake all\n```\n",
            ROUTE: "export default function Page() {}\n",
        }
    )

    def check(reply):
        gemini.replies(reply)
        result = project.ask(fresh=True)
        return re.sub(r"INCOMPLETE: .*\n\n", "", result["answer"]), [
            (c["path"], c["line"], c["endLine"], c["status"]) for c in result["citations"]
        ]

    return check


@pytest.mark.parametrize(
    ("path", "quote", "shown", "expected"),
    [
        ("src/app.py", "def handler(request):", "`src/app.py:4`", ("src/app.py", 4, 4, "verified")),
        ("./src/app.py:99", "def handler", "`src/app.py:4`", ("src/app.py", 4, 4, "verified")),
        ("src\\app.py", "`def handler`", "`src/app.py:4`", ("src/app.py", 4, 4, "verified")),
        ("src/app.py", "return render(\nrequest,\n)", "`src/app.py:6-8`", ("src/app.py", 6, 8, "verified")),
        ("src/app.py", "size &lt; limit", "`src/app.py:5`", ("src/app.py", 5, 5, "verified")),
        ("src/app.py", "size < limit", "`src/app.py:5`", ("src/app.py", 5, 5, "verified")),
        ("src/app.py", "pool = connect()", "`src/db.py:2`", ("src/db.py", 2, 2, "moved")),
        ("../gone.py", "pool = connect()", "`src/db.py:2`", ("src/db.py", 2, 2, "moved")),
        ("db.py", "import os", "`src/db.py:1`", ("src/db.py", 1, 1, "moved")),
        (ROUTE, "function Page()", f"`{ROUTE}:1`", (ROUTE, 1, 1, "verified")),
        ("my notes.md", "```sh\nmake all", "`my notes.md:2-3`", ("my notes.md", 2, 3, "verified")),
        (
            "src/app.py",
            'log("done")',
            "`src/app.py:10` [ambiguous: also `src/app.py:11`]",
            ("src/app.py", 10, 10, "ambiguous"),
        ),
        (
            "lib/db.py",
            "import os",
            "`src/app.py:1` [ambiguous: also `src/db.py:1`]",
            ("src/app.py", 1, 1, "ambiguous"),
        ),
        (
            "src/app.py",
            "def invented():",
            "`src/app.py` [unverified]",
            ("src/app.py", None, None, "unverified"),
        ),
        ("src/app.py", "retries = 5", "`src/app.py` [unverified]", ("src/app.py", None, None, "unverified")),
        ("src/app.py", " ", "`src/app.py` [unverified]", ("src/app.py", None, None, "unverified")),
    ],
)
def test_a_cite_tag(checked, path, quote, shown, expected):
    assert checked(f'See <cite path="{path}">{quote}</cite>.') == (f"See {shown}.", [expected])


@pytest.mark.parametrize(
    "tag",
    [
        "<cite path='src/db.py'>pool</cite>",
        "<cite path=src/db.py>pool</cite >",
        '<cite line="7" path="src/db.py" why="x">\n  pool\n</cite>',
        '`<cite path="src/db.py">pool</cite>`',
    ],
)
def test_other_spellings_of_the_tag(checked, tag):
    assert checked(tag) == ("`src/db.py:2`", [("src/db.py", 2, 2, "verified")])


def test_an_unclosed_tag_does_not_swallow_the_next(checked):
    answer, _ = checked('A <cite path="src/app.py">oops. B <cite path="src/db.py">pool</cite>')
    assert answer == "A `src/app.py` [unverified]oops. B `src/db.py:2`"


@pytest.mark.parametrize(
    ("prose", "shown", "expected"),
    [
        ("`handler` (src/app.py:4).", "`handler` (src/app.py:4).", ("src/app.py", 4, 4, "verified")),
        ("`src/app.py:4-11`", "`src/app.py:4-11`", ("src/app.py", 4, 11, "unchecked")),
        (f"`Page` ({ROUTE}:1)", f"`Page` ({ROUTE}:1)", (ROUTE, 1, 1, "verified")),
        ("`my notes.md:2`", "`my notes.md:2`", ("my notes.md", 2, 2, "unchecked")),
        ("`pool` in src/db.py:2`y`", "`pool` in src/db.py:2`y`", ("src/db.py", 2, 2, "verified")),
        ("`handler`: app.py:4", "`handler`: src/app.py:4", ("src/app.py", 4, 4, "moved")),
        ("`pool`: db.py:1", "`pool`: src/db.py:1", ("src/db.py", 1, 1, "moved")),
        ("db.py:1", "db.py:1 [ambiguous]", ("lib/db.py", 1, 1, "ambiguous")),
        ("`src/app.py:12`,", "`src/app.py:12` [unverified],", ("src/app.py", None, None, "unverified")),
        ("src/app.py:0", "src/app.py:0 [unverified]", ("src/app.py", None, None, "unverified")),
        ("(ghost.py:3)", "(ghost.py:3 [unverified])", ("ghost.py", None, None, "unverified")),
    ],
)
def test_a_bare_place(checked, prose, shown, expected):
    assert checked(prose) == (shown, [expected])


def test_what_only_looks_like_a_place_is_left_alone(checked):
    text = "At 12:30, localhost:8080, example.com:443, 10.0.0.1:80, http://x.dev/a.js:3, a[i.x:2]"
    text += "\n```\nghost.py:3\n```"
    assert checked(text) == (text, [])


@pytest.mark.parametrize(
    ("text", "quote", "status"),
    [
        ("@override(SECRET_KEY=None)\n", "@override(SECRET_KEY=None)", "verified"),
        ("auth(password=password2)\n", "auth(password=password2)", "verified"),
        ("return compute(\n    a,\n    b\n)\n", "return compute(a, b)", "verified"),
        ("TIMEOUT = 5.5\n", "TIMEOUT = 5", "unverified"),
        ("isnot\n", "is not", "unverified"),
    ],
)
def test_what_counts_as_the_same_text(project, gemini, text, quote, status):
    gemini.replies(f'See <cite path="t.py">{quote}</cite>. Next.')
    result = project.write({"t.py": text}).ask()
    assert [citation["status"] for citation in result["citations"]] == [status]
    assert result["answer"].endswith(". Next.")


def test_a_hidden_file_cannot_be_confirmed(project, gemini):
    project.write({".aiexclude": "h.py\n", "h.py": "zebra = 1\n"})
    gemini.replies('<cite path="h.py">zebra = 1</cite> h.py:1')
    assert [citation["status"] for citation in project.ask()["citations"]] == ["unverified"] * 2


def test_citations_are_checked_against_what_the_model_saw(project, gemini):
    def change_the_file(_):
        project.write({"a.py": "\n\n\nnew = 2\n"})
        return '<cite path="a.py">old = 1</cite>'

    gemini.replies(change_the_file)
    assert project.write({"a.py": "old = 1\n"}).ask()["citations"][0]["line"] == 1


def test_no_reply_breaks_the_check_or_verifies_a_wrong_place(project, gemini):
    project.write({"a.py": APP})
    chance = random.Random(0)
    pieces = [
        '<cite path="a.py">',
        "</cite>",
        "<cite",
        "`",
        "```\n",
        "a.py:",
        "9",
        " ",
        "\n",
        "log",
        "retries = 50",
    ]
    gemini.replies(lambda _: "x" + "".join(chance.choices(pieces, k=400)))
    citations = [citation for _ in range(10) for citation in project.ask(fresh=True)["citations"]]
    placed = [citation for citation in citations if citation["line"]]
    assert placed
    for citation in placed:
        assert citation["quote"] in "\n".join(APP.split("\n")[citation["line"] - 1 : citation["endLine"]])


@pytest.mark.parametrize("quote", ["`" * 20_000 + "x", f"&#{'9' * 5000};"], ids=["backticks", "entity"])
def test_a_quote_that_repeats_one_character_is_unverified(checked, quote):
    assert checked(f'<cite path="src/db.py">{quote}</cite>')[1] == [("src/db.py", None, None, "unverified")]


def test_an_escape_in_a_path_gives_no_lone_surrogate(checked):
    answer, _ = checked(r'<cite path="a\\\ud800">invented</cite>')
    assert answer == "`a\\\ufffd` [unverified]"
