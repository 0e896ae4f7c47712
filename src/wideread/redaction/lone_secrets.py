"""Files such as `secrets/db_password.txt`, where only the path says that the bare lines are secrets."""

import posixpath
import re
from collections.abc import Iterator

from wideread.domain.secrets import Secret
from wideread.redaction.names import Holds, snake_case, what_it_holds
from wideread.redaction.passages import PreparedText
from wideread.redaction.values import could_be_login, could_be_token

_PLAIN_EXTENSIONS = ("", ".txt", ".secret", ".token", ".password", ".pass", ".pw", ".pwd", ".cred", ".creds")
_FOLDER = re.compile(r"(?:^|/)(?:secrets?|credentials|creds|passwords)/")
_SEVERAL = re.compile(r"(?:^|_)(?:passwords|secrets|creds|tokens|keys|keyfile|logins|userlist)$")
# A secret alone, or after a name: `bob:…`, `bob …` or `"bob" "…"`.
_ENTRY = re.compile(r"""(?:"?[\w.@-]{1,80}+"?(?:[ \t]*+[:=/,][ \t]*+(?=[^=\s])|[ \t]++))??"?([^\s":]++)"?""")
_LINE = re.compile(r"^(?!#)\S(?:[^\n]*\S)?", re.MULTILINE)
# Longer files are word lists and vocabularies.
_LONGEST = 4000


def find_lone_secrets(passage: PreparedText) -> Iterator[Secret]:
    text = passage.text
    stem, extension = posixpath.splitext(posixpath.basename(passage.path))
    if extension not in _PLAIN_EXTENSIONS or len(text) > _LONGEST or text.startswith("#!"):
        return
    holds = what_it_holds(stem if extension == ".txt" else stem + extension)
    if not (holds or _FOLDER.search(passage.path) or _SEVERAL.search(snake_case(stem))):
        return
    lines = list(_LINE.finditer(text))
    entries = [entry for line in lines if (entry := _ENTRY.fullmatch(text, *line.span()))]
    if len(entries) * 2 < len(lines):
        return
    is_sure = len(lines) == 1 and (holds in (Holds.PASSWORD, Holds.TOKEN) or _FOLDER.search(passage.path))
    for entry in entries:
        if could_be_login(entry[1]) if is_sure or "pass" in stem else could_be_token(entry[1]):
            yield Secret(*entry.span(1), "stored-in-file")
