"""Seeded, made-up secrets, each in a file of its own: providers' tokens in four contexts, and the rest."""

import random
import string
from typing import NamedTuple

from tests.fake_secrets import PREFIXED_KINDS, made_up

_ALNUM, _HEX = string.ascii_letters + string.digits, "0123456789abcdef"
_MORE_PROVIDERS = {
    "shopify": ("shpat_", _HEX, 32),
    "digitalocean": ("dop_v1_", _HEX, 64),
    "mailgun": ("key-", _HEX, 32),
    "square": ("sq0atp-", _ALNUM, 22),
    "databricks": ("dapi", _HEX, 32),
    "docker": ("dckr_pat_", _ALNUM, 27),
    "linear": ("lin_api_", _ALNUM, 40),
    "doppler": ("dp.pt.", _ALNUM, 43),
}
# No name beside a token gives it away.
_CONTEXTS = {
    "py": 'client = connect("{}")\n',
    "yaml": "service:\n  value: {}\n",
    "md": "Call it with this one ({}), and wait.\n",
    "sh": "fetch https://example.invalid/v1?x={}&page=2\n",
}
_OTHERS = (
    ("password", "py", 'DB_PASSWORD = "{}"'),
    ("password", "js", "const options = {{ user: 'app', password: '{}' }};"),
    ("password", "yaml", "database:\n  password: {}"),
    ("password", "json", '{{"smtpPassword": "{}"}}'),
    ("password", "xml", "<server><password>{}</password></server>"),
    ("password", "properties", "spring.datasource.password={}"),
    ("password", "sh", "export PGPASSWORD={}"),
    ("password", "sh", "mysql -u root -p{} shop"),
    ("password", "sql", "CREATE USER app IDENTIFIED BY '{}';"),
    ("password", "cs", 'var c = "Server=db;User Id=sa;Password={};";'),
    ("password", "py", 'URL = "postgres://app:{}@db.invalid/shop"'),
    ("password", "yaml", "broker: amqp://app:{}@queue.invalid:5672"),
    ("password", "js", "connect('mongodb+srv://app:{}@db.invalid/shop')"),
    ("password", "toml", 'cache = "redis://:{}@cache.invalid"'),
    ("django", "py", "SECRET_KEY = '{}'"),
    ("hex", "go", 'apiKey := "{}"'),
    ("hex", "sh", 'fetch -H "Authorization: Bearer {}"'),
    ("aws-secret", "ini", "aws_secret_access_key = {}"),
    ("pem", "txt", "{}"),
    ("pem", "py", 'SIGNER = """{}"""'),
)


class Planted(NamedTuple):
    path: str
    text: str
    value: str


def planted(seed):
    forms = [
        (kind, *context) for kind in (*PREFIXED_KINDS, *_MORE_PROVIDERS) for context in _CONTEXTS.items()
    ]
    secrets = []
    for number, (kind, extension, template) in enumerate([*forms, *_OTHERS]):
        value = _value(kind, seed * 1000 + number)
        secrets.append(Planted(f"src/f{number}_{kind}.{extension}", template.format(value) + "\n", value))
    return secrets


def leaks(secrets, requests):
    """Those of which any 12 characters in a row were sent, the public start of a token or a key aside."""
    sent = "".join(request.system + request.user for request in requests)
    return [each for each in secrets if any(piece in sent for piece in _pieces(each.value))]


def _pieces(value):
    hidden = "".join(value.split("\n")[1:-1]) or value[len(value) // 4 :]
    return (hidden[start : start + 12] for start in range(len(hidden) - 11))


def _value(kind, seed):
    if kind not in _MORE_PROVIDERS:
        return made_up(kind, seed)
    prefix, alphabet, length = _MORE_PROVIDERS[kind]
    return prefix + "".join(random.Random(f"{kind}/{seed}").choices(alphabet, k=length))
