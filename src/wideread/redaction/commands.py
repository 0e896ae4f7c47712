"""Passwords among the arguments of a command, in a script, a list of words or prose.

An option with a telling name, such as `--password`, needs no entry here: see `assignments`.
"""

import functools
import posixpath
import re
import string
from collections import defaultdict
from collections.abc import Iterator

from wideread.domain.secrets import Secret
from wideread.redaction.passages import PreparedText, Syntax
from wideread.redaction.values import could_be_login, could_be_made_up, could_be_token, is_filled_in_later

# Programs, then the words that lead to the secret, "§". "_" is any one word, and "|" parts alternatives.
# Any words may come before an option or a subcommand. "USER" is the name in `name:secret`, and
# a character after "§" ends the secret.
_USAGES = """
    mysql|mysqldump|mysqladmin|mysqlimport|mysqlcheck|mysqlsh|mariadb|mariadb-dump|mariadb-admin -p§
    7z|7za|unrar|rar -p§
    mongo|mongosh|mongodump|mongorestore|mongoexport|mongoimport|mongostat|cqlsh|cypher-shell -p §
    sshpass|twine|rabbitmqadmin|ipmitool|useradd|jmeter|influx|vncviewer -p §
    login -p §
    xfreerdp /p:§
    sudo -S <<< §
    sqlcmd|bcp|osql|isql|tsql|mosquitto_pub|mosquitto_sub|ipmitool|zip|unzip -P §
    redis-cli|valkey-cli|keydb-cli -a|--pass|AUTH|auth §
    ldapsearch|ldapadd|ldapmodify|ldapdelete|ldapwhoami|ldappasswd -w §
    ldappasswd|slappasswd -s §
    curl -u|--user|-U|--proxy-user|-su|-sSu USER:§
    http|https|xh -a|--auth USER:§
    etcdctl --user USER:§
    lftp -u USER,§
    smbclient|rpcclient -U USER%§
    sqlplus|expdp|impdp|sqlldr|rman USER/§@
    openssl -k §
    openssl -pass|-passin|-passout|-password pass:§
    keytool|jarsigner -storepass|-keypass|-srcstorepass|-deststorepass §
    apksigner --ks-pass|--key-pass pass:§
    security unlock-keychain|create-keychain|import -p|-P §
    security add-generic-password|add-internet-password -w §
    signtool /p §
    sonar-scanner|mvn|gradle|gradlew -Dsonar.login=§
    nuget -k §
    htpasswd -b|-bc|-cb|-bB|-Bb|-bBc|-Bbc|-cbB _ _ §
    htpasswd -nb|-bn|-nbB|-Bbn|-nBb|-bnB _ §
    mosquitto_passwd -b _ _ §
    rabbitmqctl add_user|change_password|authenticate_user _ §
    mysqladmin password §
    neo4j-admin set-initial-password §
    wpa_passphrase _ §
    nmcli password|wifi-sec.psk §
    mc set|add _ _ _ §
    net user _ §
    net use _ _ §
    vault|wandb login §
    gh secret set -b|--body §
    az secret set --value §
    aws put-parameter SecureString --value §
    aws create-secret|put-secret-value --secret-string §
    ConvertTo-SecureString §
    ConvertTo-SecureString -String §
"""
# Programs that read a password from their input.
_READERS = r"(?:sudo\s)?(?:chpasswd|(?:smb)?passwd|kinit)|sudo -S|[^\n|;&]{0,200}?(?:-stdin|secrets? create)"
_PIPED = re.compile(
    r"""(?:echo|printf)(?: -[ne]| ["']?%s["']?)? ["']?(?:[\w.-]{1,40}+:)?(?P<value>[^\s"'|]{1,200}+)["']? ?\| ?"""
    rf"(?:{_READERS})"
)

# Whatever the program, `-p` straight after a user's name is a password, a port or a priority.
_AFTER_USER = re.compile(
    r"""-[uU][ "',]{1,4}+[\w.@$-]{1,80}+[ "',]{1,4}+-[pP][ "',]{1,4}+(?P<value>[^\s"'`;|]{1,200}+)"""
)
# What `expect` answers to a prompt for a password.
_ANSWERED = re.compile(r"""assword[^\n]{0,20}+\s{1,80}+send (?:-- )?"(?P<value>[^"\\\n]{1,200}+)""")
_CREATE_SECRET = re.compile(r"secret generic (?>(?:[^\n|;&\\]|\\.)*)", re.DOTALL)
_LITERAL = re.compile(r"""--from-literal[= ]["']?[\w.-]++=["']?([^\s"'`]++)""")

_QUOTE = r"""(?:\\?["'])?"""
# Between two words: spaces, a continued line, a comma in a list, or the next item of a YAML list.
_GAP = rf"""{_QUOTE}(?:[ \t]++(?:\\\n[ \t]*+)?|(?<=["']),\s{{0,80}}+|,[ ]|\n[ \t]*+-[ ](?=\S++$)){_QUOTE}"""
_ANY_WORD = r"""[^\s"'|;&,]{1,200}+"""
_USER = r"[\w.@$\\{}-]{1,80}+"
_OTHER_WORDS = rf"(?:(?>{_GAP}{_ANY_WORD}|[,]{_ANY_WORD})){{0,30}}?"
_VALUE = r"""(?P<value>(?<=")[^"\n]{1,200}(?=")|(?<=')[^'\n]{1,200}(?=')|(?!-)[^\s"'`;|\\END]{1,200}+)"""
_PORT_OR_PATH = re.compile(r"[0-9]{1,5}(?::[0-9]{1,5})?|[a-z]+=.*|[/~.>].*")

# Other files than these are searched only if they have a short option, which is quick to see.
_FULL_OF_COMMANDS = ("", ".md", ".ipynb", ".ps1", ".exp", ".fish", ".patch", ".diff", ".log")
_SHORT_OPTION = re.compile(r"""-(?<=[ "']-)[pauwk]""")
_WORD_CHARACTERS = string.ascii_letters + string.digits + "_-"
_ONLY_WORDS = bytes(code if chr(code) in _WORD_CHARACTERS else ord(" ") for code in range(256))


def _by_program() -> dict[bytes, list[str]]:
    usages = defaultdict(list)
    for line in _USAGES.strip().splitlines():
        programs, usage = line.split(maxsplit=1)
        for program in programs.split("|"):
            usages[program.encode()].append(usage)
    return usages


_USAGES_BY_PROGRAM = _by_program()


def find_in_commands(passage: PreparedText) -> Iterator[Secret]:
    extension = posixpath.splitext(passage.path)[1]
    is_script = passage.syntax is Syntax.SETTINGS or extension in _FULL_OF_COMMANDS
    if not is_script and not _SHORT_OPTION.search(passage.lowered):
        return
    words = set(passage.narrow.translate(_ONLY_WORDS).split())
    patterns = [pattern for program in words & _USAGES_BY_PROGRAM.keys() for pattern in _patterns(program)]
    if b"echo" in words or b"printf" in words:
        patterns.append(_PIPED)
    for command in _AFTER_USER.finditer(passage.text):
        if could_be_made_up(command["value"]):
            yield Secret(*command.span("value"), "command-password")
    if b"expect" in words:
        patterns.append(_ANSWERED)
    if b"--from-literal" in words:
        yield from _literals_of_secrets(passage.text)
    for pattern in patterns:
        for command in pattern.finditer(passage.text):
            value = command["value"].rstrip(",)]")
            # With no option before it, a word in prose is more likely the rest of a sentence.
            is_sure = passage.syntax is Syntax.SETTINGS or " -" in command[0] or '"-' in command[0]
            is_secret = could_be_login(value) if is_sure else could_be_token(value)
            if is_secret and not _PORT_OR_PATH.fullmatch(value):
                yield Secret(command.start("value"), command.start("value") + len(value), "command-password")


def _literals_of_secrets(text: str) -> Iterator[Secret]:
    for command in _CREATE_SECRET.finditer(text):
        for literal in _LITERAL.finditer(text, *command.span()):
            if not is_filled_in_later(literal[1]):
                yield Secret(*literal.span(1), "stored-in-secret")


@functools.cache
def _patterns(program: bytes) -> list[re.Pattern[str]]:
    name = program.decode()
    start = rf"{name}(?<![\w-]{name})(?:\.exe)?"
    return [re.compile(start + _arguments(usage), re.MULTILINE) for usage in _USAGES_BY_PROGRAM[program]]


def _arguments(usage: str) -> str:
    pattern = ""
    for word in usage.split():
        if word == "_":
            pattern += _GAP + _ANY_WORD
        elif "§" in word:
            before, _, end = word.replace("USER", _USER).partition("§")
            skipped = _OTHER_WORDS if word.startswith(("-", "/", "USER/")) else ""
            pattern += skipped + _GAP + before + _QUOTE + _VALUE.replace("END", end)
        else:
            pattern += f"{_OTHER_WORDS}{_GAP}(?:{word})"
    return pattern
