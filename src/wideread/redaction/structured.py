"""Secrets that only the structure of a settings file gives away.

A value may sit under a telling name, beside one, or in a Kubernetes Secret.
"""

import posixpath
import re
from collections.abc import Iterator

from wideread.domain.secrets import Secret
from wideread.redaction.bare_values import literal_span
from wideread.redaction.names import Holds, admits, rule_for, snake_case, what_it_holds
from wideread.redaction.outlines import (
    OutlineBlock,
    OutlineField,
    OutlineReader,
    read_sections,
    read_xml,
    read_yaml,
)
from wideread.redaction.passages import PreparedText, Syntax
from wideread.redaction.values import is_filled_in_later

_TEMPLATE = r"(?:\.(?:example|sample|dist|template|tmpl|tpl|j2|erb|in|local))?$"
_READERS: tuple[tuple[re.Pattern[str], OutlineReader], ...] = (
    (re.compile(rf"\.(?:ya?ml|json[c5]?|har|template){_TEMPLATE}"), read_yaml),
    (re.compile(rf"\.(?:toml|ini|cfg|conf|tf|hcl|nomad){_TEMPLATE}"), read_sections),
    (re.compile(rf"\.(?:xml|config|\w*proj|props|pubxml|jmx|\w*settings|cscfg){_TEMPLATE}"), read_xml),
)
_WORTH_READING = "pass pwd secret token key auth credential sensitive secure noecho".split()
_KUBERNETES_SECRET = re.compile(r"""kind["']?: ?["']?Secret\b""")

# All names below are in snake case.
_NAME_FIELDS = "name key id variable env parameter_key option_name param_name secret_name header".split()
_VALUE_FIELDS = frozenset(
    """
    value val default default_value current_value initial_value parameter_value param_value
    plaintext plaintext_value
    """.split()
)
_MARKS = frozenset(
    [
        *((flag, "true") for flag in ("sensitive", "secret", "is_secret", "secure", "no_echo", "masked")),
        *(("type", kind) for kind in ("secret", "securestring", "password", "secret_text")),
    ]
)
_COLLECTION = re.compile(
    r"(?:^|_)(?:(?P<passwords>passwords)|secrets|secret_(?:env|data|values)\w*"
    r"|credentials|creds|tokens|api_?keys|vault)$"
)
_NOT_THE_SECRET = re.compile(
    r"(?:^|_)(?:name|user|username|login|email|id|host|url|uri|path|file|type|version|region|key|arn|ref|kind)$"
    r"|integrity|checksum|digest|sha"
)
_REFERS_TO_A_SECRET = re.compile(r"(?:ref|secrets?|selector)$")
_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_LONGEST_NAME = 200
_LONGEST_JUDGED = 4000


def find_in_settings(passage: PreparedText) -> Iterator[Secret]:
    read = _reader_for(passage)
    stem = posixpath.basename(passage.path).lstrip(".").partition(".")[0]
    if not read or not any(word in passage.lowered or word in stem for word in _WORTH_READING):
        return
    text = passage.text
    blocks = read(text, stem if _COLLECTION.search(snake_case(stem)) else "")
    secrets = {id(block) for block in blocks if _is_kubernetes_secret(block, text)}
    for block in blocks:
        yield from _named_values(block, text)
        if block.title in ("data", "stringData") and id(block.parent) in secrets:
            yield from (secret for field in block.fields for secret in _stored(text, field.start, field.end))
        elif block.title == "literals" and block.parent and block.parent.title == "secretGenerator":
            for _, start, end in block.fields:
                yield from _stored(text, text.find("=", start, end) + 1 or end, end)


def _reader_for(passage: PreparedText) -> OutlineReader | None:
    read = next((read for pattern, read in _READERS if pattern.search(passage.path)), None)
    if read is None and passage.syntax is Syntax.UNKNOWN and _KUBERNETES_SECRET.search(passage.text):
        return read_yaml
    return read


def _is_kubernetes_secret(block: OutlineBlock, text: str) -> bool:
    """Return True for a Secret as a manifest, Terraform or the values of a Helm chart declare it."""
    is_declared = any(name == "kind" and text[start:end] == "Secret" for name, start, end in block.fields)
    return is_declared or block.title == "secret" or block.title.startswith("resource kubernetes_secret")


def _stored(text: str, start: int, end: int) -> Iterator[Secret]:
    """Yield each line as a secret by itself, so that the indentation stays and the file can still be parsed."""
    for line in _LINE.finditer(text, start, end):
        if not is_filled_in_later(line[0]):
            yield Secret(*line.span(), "stored-in-secret")


def _named_values(block: OutlineBlock, text: str) -> Iterator[Secret]:
    if not block.fields:
        return
    values = {snake_case(name): text[start:end] for name, start, end in block.fields}
    for field in block.fields:
        name, holds = _meaning(field, block, values)
        start, end = literal_span(text, field.start, field.end)
        if not holds or end - start > _LONGEST_JUDGED:
            continue
        lines = list(_LINE.finditer(text, start, end))
        if len(lines) > 1 and any(" " in line[0] for line in lines):
            continue  # It is a text or a file. The other rules find the secrets in it.
        if admits(holds, name, "".join(line[0] for line in lines), among_labels=text[start - 1] == '"'):
            # A value that is masked for its collection or for a mark, and not for its name, may be anything.
            rule = rule_for(holds, lines[0][0]) if what_it_holds(name) is holds else "stored-in-settings"
            yield from (Secret(*line.span(), rule) for line in lines)


def _meaning(field: OutlineField, block: OutlineBlock, values: dict[str, str]) -> tuple[str, Holds | None]:
    """The name that says most about a field's value, and what it says. `values` are those of its block."""
    own, title = snake_case(field.name), snake_case(block.title.rpartition(" ")[2])
    if own in _VALUE_FIELDS or (not own and "name" in values):
        return _meaning_of_value(block, values)
    if own == "key":
        # As in `secretKeyRef: {name: db, key: password}`, a key may only say where to look.
        is_reference = _REFERS_TO_A_SECRET.search(title) or values.keys() & {"name", "value", "path"}
        holds = what_it_holds(f"{title}_key") if title and not is_reference else None
        return f"{title}_key", holds
    if holds := what_it_holds(field.name):
        return field.name, holds
    if (collection := _COLLECTION.search(title)) and not _NOT_THE_SECRET.search(own):
        return title, Holds.PASSWORD if collection["passwords"] else Holds.TOKEN
    return "", None


def _meaning_of_value(block: OutlineBlock, values: dict[str, str]) -> tuple[str, Holds | None]:
    """A field such as `value` or `default` takes its meaning from a name beside it, or else above it."""
    beside = [values[name] for name in _NAME_FIELDS if name in values]
    names = {
        what_it_holds(name): name for name in (*block.title.split(), *beside) if len(name) <= _LONGEST_NAME
    }
    holds = next((holds for holds in Holds if holds in names), None)
    name = names[holds] if holds else ""
    is_marked = any(values.get(flag, "").lower() == mark for flag, mark in _MARKS)
    return name, Holds.TOKEN if is_marked and holds is not Holds.PASSWORD else holds
