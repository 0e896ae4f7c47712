import json
import logging
import os
import sys
import time

import pytest

from tests.fake_secrets import made_up
from wideread import workers
from wideread.domain.errors import Cancelled
from wideread.domain.progress import Progress
from wideread.toolkit.call import Caller
from wideread.workspace import reader, scanning

LIMITER = """import time


class Bucket:
    size = 10

    # Refuses a caller who is over the limit.
    @traced
    def checkRateLimit(self, caller):
        return self.used[caller] < self.size

    def reset(self):
        self.used.clear()
"""


@pytest.fixture
def shop(project):
    return project.write(
        {
            "shop/throttle.py": LIMITER,
            "shop/cart.py": "def total(items):\n    return sum(item.price for item in items)\n",
            "shop/mail/send.py": "def deliver(message):\n    pass\n",
            "tests/test_throttle.py": "def test_rate_limit():\n    assert Bucket().checkRateLimit('a')\n",
            "docs/guide.md": "The warehouse ships on Mondays.\n\n倉庫の在庫を確認する\n",
        }
    )


def test_a_passage_is_the_definition_with_its_place(shop):
    best = shop.call("locate", question="Where is rate limiting done?")["files"][0]
    assert best["path"] == "shop/throttle.py"
    assert best["passages"][0] == {
        "line": 7,
        "endLine": 10,
        "symbol": "Bucket.checkRateLimit",
        "text": "\n".join(LIMITER.split("\n")[6:10]),
    }


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("check_rate_limit", "shop/throttle.py"),
        ("which test covers the rate limit?", "tests/test_throttle.py"),
        ("when does the warehouse ship", "docs/guide.md"),
        ("在庫", "docs/guide.md"),
        ('File "/srv/app/shop/mail/send.py", line 2: price', "shop/mail/send.py"),
    ],
)
def test_the_best_file(shop, question, expected):
    assert shop.located(question)[0] == expected


@pytest.mark.parametrize(
    "question", ['total" OR (', "NEAR(total *) AND ^x:", "total'); DROP TABLE documents;--"]
)
def test_a_question_is_never_query_syntax(shop, question):
    assert "shop/cart.py" in shop.located(question)


@pytest.mark.parametrize("question", ["xylophone", "???", "\0"])
def test_no_match_is_an_empty_list(shop, question):
    assert shop.located(question) == []


def test_limit_and_scope(shop):
    assert len(shop.located("rate limit")) == 2
    assert len(shop.located("rate limit", limit=1)) == 1
    assert shop.located("rate limit", target="tests") == ["tests/test_throttle.py"]


def test_only_changes_are_parsed_and_each_shows_in_the_next_call(shop, caplog):
    caplog.set_level(logging.DEBUG, "wideread.index")
    shop.located("total")
    shop.located("total")
    shop.write({"shop/cart.py": "def subtotal(): pass\n", "shop/tax.py": "def levy(): pass\n"})
    (shop.root / "shop/mail/send.py").unlink()
    assert set(shop.located("subtotal levy deliver price")) == {"shop/cart.py", "shop/tax.py"}
    assert shop.located("deliver price") == []
    assert [message.split()[1] for message in caplog.messages] == ["5", "0", "2", "0"]


def test_a_change_that_keeps_size_and_time_is_noticed(project, monkeypatch):
    # A file that has only just been written is read again anyway.
    an_hour_on = time.time_ns() + 3600 * 10**9
    monkeypatch.setattr(time, "time_ns", lambda: an_hour_on)
    file = project.write({"a.txt": "apple"}).root / "a.txt"
    assert project.located("apple") == ["a.txt"]
    before = file.stat()
    file.write_text("mango")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (project.located("apple"), project.located("mango")) == ([], ["a.txt"])


def test_a_file_that_becomes_hidden_leaves_the_results(shop):
    assert shop.located("warehouse") == ["docs/guide.md"]
    assert shop.write({".widereadignore": "docs\n"}).located("warehouse") == []


def test_a_passage_of_a_very_long_line_is_short(project):
    project.write({"data.txt": "filler " * 20_000 + "needle " + "filler " * 20_000})
    passage = project.call("locate", question="needle")["files"][0]["passages"][0]
    assert "needle" in passage["text"]
    assert len(passage["text"]) <= 900


def test_a_parser_that_crashes_costs_only_the_symbols(shop, monkeypatch):
    monkeypatch.setattr(workers, "COMMAND", (sys.executable, "-c", "raise SystemExit(139)"))
    result = shop.call("locate", question="price of items")
    assert result["files"][0]["path"] == "shop/cart.py"
    assert "The parser failed on" in result["receipt"]["notes"][0]


@pytest.mark.parametrize("command", [workers.COMMAND, ("no-such-python",)])
def test_files_read_by_workers_are_redacted_alike(project, monkeypatch, command):
    monkeypatch.setattr(workers, "COMMAND", command)
    monkeypatch.setattr(scanning, "CORES", 2)
    project.write({f"f{n}.py": f"use({made_up('github', n)!r})\n" for n in range(1600)})
    assert project.pack(all=True).count("use('[REDACTED]')") == 1600


def test_a_call_can_stop_between_two_large_files(project, monkeypatch):
    read, to_scan = [], reader.Reader.to_scan
    monkeypatch.setattr(reader.Reader, "to_scan", lambda *a, **k: read.append(a[1]) or to_scan(*a, **k))
    progress = Progress(lambda message: message.endswith("%") and progress.cancel())
    project.write({f"f{n}.txt": "word\n" * 110_000 for n in range(10)})
    with pytest.raises(Cancelled):
        project.runner.pack({"all": True}, Caller("test", progress), print)
    assert read == ["f0.txt", "f1.txt"]


def test_the_project_s_modules_are_never_imported(project):
    trap = f"open({str(project.root / 'ran')!r}, 'w')\n"
    project.write({f"{name}.py": trap for name in ("pickle", "signal", "wideread", "tree_sitter", "json")})
    assert project.installed("locate", "open").returncode == 0
    assert not (project.root / "ran").exists()


def test_the_file_that_defines_a_name_beats_one_that_has_its_words(project):
    project.write({"a.py": "def UserLoad():\n    pass\n", "b.py": "def user_load():\n    pass\n"})
    assert project.located("user_load fails") == ["b.py", "a.py"]
    assert project.located("UserLoad fails") == ["a.py", "b.py"]


def test_words_that_are_close_together_beat_the_same_words_apart(project):
    def code(first, second):
        return f"def one():\n    run({first})\n    end()\n\ndef two():\n    run({second})\n    end()\n"

    project.write({"a.py": code("refund, x", "late, y"), "b.py": code("refund, late", "x, y")})
    assert project.located("late refund") == ["b.py", "a.py"]


def test_a_report_about_templates_does_not_ask_for_them(project):
    project.write(
        {"render.py": "draw(template, invoice)\n", "page.html": "{{ template }} {{ invoice }} total\n"}
    )
    assert project.located("Which template has the invoice total?\nI need its name.")[0] == "page.html"
    assert project.located("Template invoice crashes\nIt has no total.")[0] == "render.py"


@pytest.mark.parametrize(
    "question",
    [
        "shop/throttle.py:13",
        "why is `throttle.py:13` slow?",
        'Traceback (most recent call last):\n  File "/srv/shop/throttle.py", line 13, in f\nLimitError: size',
        'File "C:\\app\\shop\\throttle.py", line 13',
        "size\n    at f (/srv/shop/throttle.py:13:5)",
        "size\n    at shop.Bucket.run(throttle.py:13)",
        "size in /srv/shop/throttle.py:line 13",
        "https://example.test/blob/main/shop/throttle.py#L13",
        "shop/throttle.py(13,2): size",
    ],
)
def test_the_line_that_a_question_names_comes_first(shop, question):
    files = {file["path"]: file for file in shop.call("locate", question=question)["files"]}
    assert files["shop/throttle.py"]["passages"][0]["symbol"] == "Bucket.reset"


def test_a_traceback_is_about_its_error_and_not_about_tracebacks(project):
    project.write(
        {"debug.py": "def traceback(most_recent_call):\n    last()\n", "pay.py": "raise Declined\n"}
    )
    question = 'Traceback (most recent call last):\n  File "other.py", line 1, in f\nDeclined'
    assert project.located(question)[0] == "pay.py"


@pytest.mark.parametrize(
    ("question", "code"),
    [
        ("where is rate limiting done?", "class Throttle: ..."),
        ("what throttles calls?", "def rate_limit(): ..."),
    ],
)
def test_the_code_may_use_another_word(project, question, code):
    project.write({"a.py": "def mix(limit, of, rates): ...\n", "b.py": code})
    assert "b.py" in project.located(question)


@pytest.mark.parametrize(
    ("question", "name"),
    [
        ("Gebühr netto", "BerechneGebührNetto"),
        ("Gebühr", "berechneGebu\u0308hrNetto"),
        ("ändern", "größeÄndern"),
        ("GRÖSSE", "neue_größe"),
        ("сумму", "ПолучитьСуммуНДС"),
        ("calculerdurée", "calculer_durée"),
    ],
)
def test_a_name_is_split_in_any_alphabet(project, question, name):
    project.write({"a.py": f"def {name}(): ...\n", "b.py": "def other(): ...\n"})
    assert project.located(question) == ["a.py"]


def test_the_best_files_get_passages_and_the_others_a_line(project):
    steps = "".join(f'    step("{number}", "of a long and quoted procedure")\n' for number in range(14))
    code = f"def settle(order):\n{steps}    refund(order)\n"
    project.write({f"shop/payments/provider_{number:02}.py": code for number in range(30)})
    printed = project.cli("locate", "refund", "--json").stdout
    assert len(printed) <= 4_500
    assert len(project.cli("locate", "refund").stdout) <= 4_500
    files = json.loads(printed)["files"]
    assert len(files) == 10
    assert files[0]["passages"][0]["text"] == files[1]["passages"][0]["text"] == code.strip()
    assert files[-1]["passages"] == [{"line": 16, "endLine": 16, "symbol": "settle", "text": "refund(order)"}]
    assert project.call("locate", question="refund", limit=30)["files"][:10] == files
