import copy
import json
import random

import pytest

from wideread.clients.document import Malformed
from wideread.clients.json_document import JsonDocument
from wideread.clients.toml_document import TomlDocument

ENTRY = {"command": "run", "args": ["é", 'a"b\\'], "env": {"A": "${A}"}}
GAPS = ["", "", " ", "\n", "\n  ", "\r\n\t", " // a, } note\n", ' /* "b" ] */ ', "/* c\n d */"]


def random_json(rng, depth=0):
    """A value, and a text of it with comments and trailing commas wherever they may be."""
    if depth and (depth > 2 or rng.random() < 0.4):
        value = rng.choice([1, None, "http://x/*y*/", 'q",}', "\\"])
        return value, json.dumps(value)
    is_object = not depth or rng.random() < 0.6
    children = {f"k{at}": random_json(rng, depth + 1) for at in range(rng.randrange(4))}
    texts = [
        f"{rng.choice(GAPS)}{f'{json.dumps(key)}{rng.choice(GAPS)}:' * is_object}{text}{rng.choice(GAPS)}"
        for key, (_, text) in children.items()
    ]
    body = ",".join(texts) + ("," if texts and rng.random() < 0.3 else "") + rng.choice(GAPS)
    values = {key: value for key, (value, _) in children.items()}
    return (values, f"{{{body}}}") if is_object else (list(values.values()), f"[{body}]")


def joined(document, *fates):
    return "".join(text for fate, text in document.pieces if fate in fates)


def test_an_insertion_keeps_every_character_of_any_json():
    rng = random.Random(1)
    for _ in range(1500):
        value, text = random_json(rng)
        document, wanted = JsonDocument(text), copy.deepcopy(value)
        key = rng.choice([*(key for key in value if isinstance(value[key], dict | list)), "fresh"])
        if isinstance(wanted.setdefault(key, {}), dict):
            document.insert_member([key], "new", ENTRY)
            wanted[key]["new"] = ENTRY
        else:
            document.append_item([key], ENTRY)
            wanted[key].append(ENTRY)
        assert json.dumps(document.value) == json.dumps(wanted), text
        assert joined(document, "kept") == text


def test_a_removal_takes_one_child_and_no_comment_outside_it():
    rng = random.Random(2)
    for _ in range(1500):
        value, text = random_json(rng)
        for key, child in value.items():
            document, wanted = JsonDocument(text), copy.deepcopy(value)
            if isinstance(child, list) and child:
                at = rng.randrange(len(child))
                document.remove([key, at])
                if not isinstance(wanted[key].pop(at), dict | list):
                    assert document.text.count("note") == text.count("note"), text
            else:
                document.remove([key])
                del wanted[key]
            assert document.value == wanted, text
            assert joined(document, "kept", "removed") == text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            '{\n\t"s": {\n\t\t"a": 1 // why\n\t}\n}',
            '{\n\t"s": {\n\t\t"a": 1, // why\n\t\t"n": [\n\t\t\t2\n\t\t]\n\t}\n}',
        ),
        (
            '{\r\n "s": {\r\n  "a": 1,\r\n },\r\n}',
            '{\r\n "s": {\r\n  "a": 1,\r\n  "n": [\r\n   2\r\n  ],\r\n },\r\n}',
        ),
        ('{\n    "s": {}\n}\n', '{\n    "s": {\n        "n": [\n            2\n        ]\n    }\n}\n'),
        ('{"s": { "a": 1 }}', '{"s": { "a": 1, "n": [2] }}'),
    ],
)
def test_a_member_follows_the_layout_of_the_file_and_leaves_no_trace(before, after):
    document = JsonDocument(before)
    document.insert_member(["s"], "n", [2])
    assert document.text == after
    again = JsonDocument(after)
    again.remove(["s", "n"])
    assert again.text == before


def test_of_a_repeated_name_the_last_counts_and_all_are_removed():
    document = JsonDocument('{"s": {}, "s": {"a": 1, "a": 2}}')
    document.insert_member(["s"], "b", 3)
    document.remove(["s", "a"])
    assert document.value == {"s": {"b": 3}}


@pytest.mark.parametrize(
    "text", ["{", "[]", "null", "{,}", '{"a": 1,,}', "{} {}", "{} /* open", "{'a': 1}", '{"a":' * 100_000]
)
def test_bad_json_is_malformed(text):
    with pytest.raises(Malformed):
        JsonDocument(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        'model = "x" # no line end',
        '# top\r\n[mcp_servers.a]\r\ncommand = "a"\r\n\r\n# about b\r\n[b]\r\nc = 1\r\n',
        "[mcp_servers]\n",
        'mcp_servers.a.command = "a"\n',
        'mcp_servers = { a = { command = "a" } } # inline\nb = 1\n',
        "mcp_servers = {}\n",
        'text = """\n[mcp_servers.other]\n"""\n',
    ],
)
@pytest.mark.parametrize("name", ["new", "with space.and.dots"])
def test_toml_keeps_every_character(text, name):
    document = TomlDocument(text)
    assert document.insert_member(["mcp_servers"], name, ENTRY)
    assert document.get(["mcp_servers", name]) == ENTRY
    assert joined(document, "kept") == text
    again = TomlDocument(document.text)
    assert again.remove(["mcp_servers", name])
    assert again.text.split() == text.split()


def test_removing_a_toml_table_keeps_the_comment_of_the_next():
    document = TomlDocument('a = 1\n\n[s.w]\nb = 2\n\n# on x\n[x]\n\n[s."w".env]\nc = 3\n')
    document.remove(["s", "w"])
    assert document.text == "a = 1\n\n# on x\n[x]\n"


@pytest.mark.parametrize(
    ("kind", "text"),
    [(TomlDocument, "a." * 600 + "a = 1"), (JsonDocument, '{"a":' * 600 + "1" + "}" * 600)],
    ids=["toml", "json"],
)
def test_what_parses_but_is_too_deep_to_copy_is_malformed(kind, text):
    with pytest.raises(Malformed, match="nests too deeply"):
        kind(text)


def test_toml_with_a_nan_can_be_edited():
    document = TomlDocument("a = nan\nb = [-nan, 1.5]\n")
    assert document.insert_member(["s"], "w", ENTRY)
    assert document.remove(["s", "w"])
    assert document.text == "a = nan\nb = [-nan, 1.5]\n"


def test_only_a_line_feed_ends_a_toml_comment():
    document = TomlDocument("[s.w]\nb = 2\n# on\u2028x\n[x]\n")
    document.remove(["s", "w"])
    assert document.text == "# on\u2028x\n[x]\n"


def test_a_removal_never_turns_text_in_a_toml_string_into_a_table():
    text = '[s.w]\na = """\n[x]\n[s.w]\n"""\n'
    document = TomlDocument(text)
    with pytest.raises(Malformed, match="cannot be edited"):
        document.remove(["s", "w"])
    assert document.text == text
