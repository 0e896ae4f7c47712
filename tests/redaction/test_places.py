"""Secrets that only their place gives away."""

import pytest
import yaml

from tests.fake_secrets import made_up
from tests.redaction.ordinary_places import SAMPLE, leaked, sample_cases, written_cases
from wideread.domain.secrets import MASK, mask

CHOSEN_BY_PEOPLE = [
    ("a.py", 'JWT_SECRET_KEY = "§"', "LongPhraseThatSignsEveryTokenOfTheShop"),
    ("a.py", 'app.secret_key = "§"', "my-secret-key"),
    ("a.py", 'SECRET_KEY = "§"', "the quick brown fox jumps"),
    ("a.py", 'PASSWORD = "§"', "Swordfish"),
    ("a.js", "session({ secret: '§' })", "keyboard cat"),
    ("a.js", "{ user: 'bob', pass: '§' }", "qwmz hrtk plvd xnbc"),
    ("a.json", '{"Jwt": {"Key": "§"}}', "this is my custom secret key for signing"),
    ("a.yml", "JWT_SECRET: §", "acme-shop-jwt-secret"),
    ("a.yml", "DB_PASSWORD: §", "MyCompanyPassword1"),
    ("a.yml", "password: §", "Swordfish"),
    ("a.yml", "password: § # rotate", "correct horse battery staple"),
    ("a.ini", "password = §", "green otter 77"),
    ("a.sh", "PGPASSWORD=§ psql shop", "swordfish"),
    ("a.php", "define('NONCE_SALT', '§');", "k9)|Xq W2<~m+8Zr;T!f-0 u]Vb7{Ye/4Ld%Hs&1"),
]


def test_no_case_written_here_is_packed(project):
    assert leaked(project, written_cases()) == []


@pytest.mark.skipif(not SAMPLE.exists(), reason="Needs the shared samples.")
def test_no_case_of_the_shared_sample_is_packed(project):
    assert leaked(project, sample_cases()) == []


def test_masking_twice_changes_nothing(redactor):
    for path, template, value in written_cases():
        text = template.replace("§", value)
        assert redactor.find(mask(text, redactor.find(text, path)), path) == [], path


@pytest.mark.parametrize(("path", "template", "value"), CHOSEN_BY_PEOPLE)
def test_words_and_phrases_are_masked_whole(found, path, template, value):
    assert found(template.replace("§", value), path) == [value]


@pytest.mark.parametrize("path", ["a.js", "a.json"])
def test_a_capitalised_word_is_a_password_unless_it_is_a_label(found, path):
    text = (
        '{"password": "Swordfish", "confirmPassword": "Wiederholen", "passwd": "Kennwort", "secret": "1.0.0"}'
    )
    assert found(text, path) == ["Swordfish"]


def test_a_kubernetes_secret_keeps_its_shape(redactor):
    text = (
        "# é日本語\nkind: Secret\nmetadata: {name: web}\nstringData:\n"
        "  hook: https://a.test/b\n  host: '{{ .Values.host }}'\n"
        "  app.conf: |\n    first\n    second\n---\nkind: ConfigMap\ndata:\n  mode: fast\n"
    )
    secret, other = yaml.safe_load_all(mask(text, redactor.find(text, "a.yaml")))
    assert secret["metadata"] == {"name": "web"}
    assert secret["stringData"] == {
        "hook": ["REDACTED"],
        "host": "{{ .Values.host }}",
        "app.conf": f"{MASK}\n{MASK}\n",
    }
    assert other["data"] == {"mode": "fast"}


def test_a_kubernetes_secret_is_masked_in_a_question(redactor):
    question = "Why is this refused?\n  kind: Secret\n  data:\n    host: §\nThanks."
    assert redactor.redact(question.replace("§", "ZGIudGVzdA==")) == question.replace("§", MASK)


def test_a_mistake_in_one_document_hides_no_secret_of_the_next(found):
    assert found("a: [b\n---\nenv:\n- {value: swordfish, name: DB_PASSWORD}\n", "a.yml") == ["swordfish"]


def test_what_is_masked_as_a_precaution_is_no_finding_of_a_scan(project):
    project.write({"deploy.yaml": "kind: Secret\nstringData:\n  host: database.internal.test\n"})
    assert "database.internal" not in project.pack()
    assert "deploy.yaml" not in project.command("scan").stdout


def test_a_provider_s_token_inside_a_kubernetes_secret_is_still_a_finding(project):
    project.write({"deploy.yaml": f"kind: Secret\nstringData:\n  header: token {made_up('github')}\n"})
    assert "github-token" in project.command("scan").stdout


@pytest.mark.parametrize(
    "path", ["", "a.yml", "a.json", "a.tf", "a.xml", "a.sh", "a.py", "a.sql", "a.csv", "a.md"]
)
def test_repetitive_input_finishes(found, path):
    pieces = [
        "[",
        "{a:",
        "<a ",
        '"',
        " ",
        "a",
        "login(",
        "mysql -u ",
        "cookie:a=",
        "|",
        "kind: Secret\n",
        "insert into a(b) values((",
    ]
    for piece in pieces:
        assert found("password = 'Lantern6714!'\n" + piece * 5000, path) == ["Lantern6714!"]
