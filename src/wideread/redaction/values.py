"""Tells a value that may be a secret from a reference, a placeholder, a type, a name or a message."""

import re

from wideread.domain.secrets import MASK
from wideread.redaction.vocabulary import (
    BOASTING_WORDS,
    CREDENTIAL_WORDS,
    FOREIGN_CREDENTIAL_WORDS,
    ORDINARY_WORDS,
    SENTENCE_WORDS,
)

_REFERENCE = re.compile(
    r"""
      \$[{(] | \{[{%$] | <[%?] | \#\{ | \{[\w.\[\]'"()!:]{0,80}\} | \\\( | ^\(\(   # templates
    | %\(\w+\) | (?:^|[\W_])%[sdrvq@](?:$|[\W_]) | ^%env\(                      # format strings
    | ^\${1,2}(?:[A-Z_][A-Z0-9_]*|[A-Za-z_:.>-]+[0-9]?|[0-9])$ | \$[A-Z]{2,}_[A-Z] | ^\$env:   # variables
    | ^[A-Z]+(?:_[A-Z]+)+$ | ^%[\w.]+%$ | ^@[\w.]+@$ | ^__\w+__$ | ^[:@][A-Za-z_/.]+$ | ^@[A-Z0-9]+_\w+$
    | ^<.*>$ | ^<[a-z_-]+$ | ^\[[\w -]*\]$                                      # blanks to fill in
    | ^(?:\.{0,2}|~)/[a-z_.-]+(?:/[\w.-]*)*$ | ^[a-z0-9+]+:// | ^arn:aws        # where the secret is kept
    | ^(?:env|file|vault|ssm|secret|projects|npm)[:/] | ^@Microsoft\.KeyVault | ^\[[\w.]+(?:\(|\]::) | \]\(https?:
    """,
    re.VERBOSE,
)
_FILLED_IN_LATER = re.compile(r"\$[{(][\w ]|\{[{%]|<%|^\$[A-Z_]+$|^<[^<>]*>$")
_PLACEHOLDER = re.compile(
    r"""
      [\W_x]* | .*(?:\.\.\.|…|xxxxx|\*\*\*\*).* | (?:your|insert|enter|replace)[_ -].* | .*[_ -]here
    | change[_ -]?(?:me|this|it) | example | placeholder | dummy | redacted | todo | tbd | n/a
    | true | false | yes | no | on | off | none | null | nil | undefined | empty | unset
    | required | optional | hidden | default | inherit | include | omit
    | str | string | bytes | text | int | bool | boolean | any
    | (?:sha|md|base|utf|aes|rsa|[hre]s|oauth|argon|pbkdf|u?int)-?[0-9]{1,4}(?:id)?   # algorithms
    | [\^~]?[0-9]+\.[0-9]+\.[0-9]+                                                    # versions
    | .*(?:a-za-z|\[a-z|\[0-9|\(\?[=!]).* | \^.*\$                                    # regular expressions
    """,
    re.VERBOSE | re.IGNORECASE,
)
_RULE = r"[a-z_]++(?:[:=][\w.,/ -]*+|\[[\w.]++\])?"
_TYPE = (
    r"(?:n?(?:var)?char(?:acter)?2?(?:[ ]varying)?|(?:tiny|medium|long)?(?:text|blob)|(?:var)?binary|bytea"
    r"|str(?:ing)?|option(?:al)?|secretstr|uuid)"
)
_DECLARATION = re.compile(
    rf"""
      {_RULE}(?>(?:\|{_RULE})+)(?:\|regex:.*)?                                     # required|min:8
    | (?:required|omitempty|nullable|optional|[a-z]++=\w++)(?>(?:,[ ]?[a-z_]++(?:=[\w.]++)?)+)   # required,min=8
    | (?:min|max|size|len|between|same|different|regex|encrypted|required_\w+|current_password)[:=].+
    | (?i:{_TYPE}(?:[ ]?[(\[<][\w ,]*[)\]>])?(?:[?!]|\[\]|[ |,].*)?)            # varchar(64) not null
    """,
    re.VERBOSE,
)
# The symbols of C++, Rust and Swift as their compilers write them, and names in camel case that hold numbers.
_MANGLED = re.compile(r"_{1,2}(?:Z[A-Z0-9]|R[NIC][a-zA-Z])\w*[0-9][A-Za-z_]{3}|\?{1,2}\w+@\w*@|_?\$s[0-9]")
_CAPITALISED_WORD = re.compile(r"(?:^[a-z]|[A-Z])(?=[a-z]{0,3}[aeiouy])[a-z]{2,}")

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_NAME = re.compile(r"[#.-]{0,2}[A-Za-z_][A-Za-z_./:\[\]-]*+[0-9]?")
_PATH_OR_SELECTOR = re.compile(r"^[#-]|[./:\[]")
_INFLECTED = re.compile(r"[a-z]{3,}(?:[^e]ed|[ai]ble|tion)")
_SPOKEN = re.compile(r"(?=.*[aeiouyAEIOU])[A-Za-z][a-z]{2,13}")
_ENCODED = re.compile(r"[A-Za-z0-9_+/.~:|-]{16,}=*")
_SWITCH = re.compile(r"[A-Za-z](?=[0-9])|[0-9](?=[A-Za-z])|[a-z](?=[A-Z](?![a-z]{2}))")
_SYMBOL_AFTER_WORD = re.compile(r"[A-Za-z0-9][!@#$%^&*+]")
_DIGIT_INSIDE_WORD = re.compile(r"[a-z][0-9][a-z]")
_LETTER = re.compile(r"[A-Za-z]")
_DIGIT = re.compile(r"[0-9]")
_APP_PASSWORD = re.compile(r"[a-z]{4}(?: [a-z]{4}){3}")
_CAPTION = re.compile(r"[A-Z][a-z]++(?:-[A-Za-z][a-z]++)?[:*?.]?")
_ADDRESS = re.compile(r"^[a-z]+=|^[a-z]+:[a-z]+=|^[/-]|\.[a-z]{2,}(?::[0-9]+)?$|^[0-9]+[.:][0-9.:]+(?:/|$)")
_LONGEST_PHRASE = 24


def could_be_login(value: str, shortest: int = 4) -> bool:
    """The most generous test, for a place that leaves no doubt: people choose plain words as passwords."""
    if len(value) < shortest or value.startswith("--") or is_stand_in(value) or _DECLARATION.fullmatch(value):
        return False
    if " " in value or "\n" in value:
        return _could_be_passphrase(value)
    return not _is_ordinary_word(value)


def could_be_password(value: str, name: str = "") -> bool:
    """Like `could_be_login`, for a place that might also hold the name of a field or a label."""
    return could_be_login(value) and not _is_field_name(value, name) and not _is_foreign_label(value)


def could_be_signing_phrase(value: str) -> bool:
    """Keys that sign are often whole sentences, so only what reads as help or an error is ruled out."""
    words = value.lower().split()
    telling = [word for word in words if not value.islower() or word not in ("a", "and", "of", "the")]
    return (
        2 <= len(words) <= _LONGEST_PHRASE
        and len(value) >= 12
        and value.isascii()
        and not is_stand_in(value)
        and not _DECLARATION.fullmatch(value)
        and value[-1] not in ".:?)"
        and bool(BOASTING_WORDS.intersection(words) or not _is_message(telling))
    )


def could_be_token(value: str) -> bool:
    """Return True if the value could be a token. Tokens are generated, so a word is not one."""
    if len(value) < 8 or " " in value or not value.isascii() or is_stand_in(value) or _MANGLED.match(value):
        return False
    if _DECLARATION.fullmatch(value):
        return False
    is_spelled_oddly = _DIGIT_INSIDE_WORD.search(value) and not is_filler_or_joined_words(value)
    return bool(is_spelled_oddly) or (has_letter_and_digit(value) and not is_wordy(value)) or is_random(value)


def could_be_made_up(value: str) -> bool:
    """Like `could_be_token`, for a place that also holds hosts, paths and short names such as `testdb01`."""
    is_like_a_name = len(value) < 12 and value.islower() and value.isalnum()
    return could_be_token(value) and not is_like_a_name and not is_address(value) and "(" not in value


def is_address(value: str) -> bool:
    """Return True for a host, an email address, a path or an option."""
    return bool(_ADDRESS.search(value))


def is_random(value: str) -> bool:
    """The strictest test: hex or Base64 that keeps switching between letters, digits and cases."""
    if not _ENCODED.fullmatch(value) or MASK in value:
        return False
    switches_often = len(_SWITCH.findall(value)) >= max(3, len(value) // 8)
    return switches_often and not is_wordy(value) and not _MANGLED.match(value) and not _is_camel_case(value)


def is_noise(value: str) -> bool:
    """Like `is_random`, but drawn from punctuation too."""
    if len(value) < 16 or "://" in value or " " in value:
        return False
    switches = len(_SWITCH.findall(value))
    return switches >= 2 and switches + len(_SYMBOL_AFTER_WORD.findall(value)) >= max(4, len(value) // 10)


def is_wordy(value: str) -> bool:
    """Return True if the value reads as words, like `utf8_encoded_name`, `userName2` or `xxxxxxxx`."""
    if is_filler_or_joined_words(value):
        return True
    words = _WORD.findall(value)
    in_words = sum(len(word) for word in words if _SPOKEN.fullmatch(word))
    return len(_DIGIT.findall(value)) <= 1 and in_words >= 0.8 * len(value)


def is_filler_or_joined_words(value: str) -> bool:
    """The part of `is_wordy` that a generated token practically never meets by chance."""
    parts = re.split(r"[_.:/-]+", value)
    is_joined = len(parts) > 1 and (value.islower() or value.isupper()) and all(map(_is_word, parts))
    return is_joined or len(set(value)) <= 2


def is_stand_in(value: str) -> bool:
    """Return True if the value only says where the secret is, or marks the place for one."""
    if MASK in value or _PLACEHOLDER.fullmatch(value):
        return True
    # Generated passwords are drawn from punctuation too, and may contain "$(" or "%s" by chance.
    return bool(_REFERENCE.search(value)) and not is_noise(value)


def is_filled_in_later(value: str) -> bool:
    """The part of `is_stand_in` that leaves no doubt: a template's expression, a variable, a blank or a mask."""
    return MASK in value or bool(_FILLED_IN_LATER.search(value))


def reads_as_label(value: str) -> bool:
    """Return True if a form could show the value: a capitalised word, or several words, in any language."""
    if _DIGIT.search(value) or is_app_password(value):
        return False
    return " " in value or not value.isascii() or bool(_CAPTION.fullmatch(value))


def is_app_password(value: str) -> bool:
    """Mail providers hand out passwords for apps as four groups of four letters."""
    return bool(_APP_PASSWORD.fullmatch(value))


def has_credential_word(value: str) -> bool:
    """Return True for a name or a phrase of which one word is "password", "key" or their like."""
    return bool(_NAME.fullmatch(value.replace(" ", "_"))) and not CREDENTIAL_WORDS.isdisjoint(
        _words_of(value)
    )


def has_letter_and_digit(value: str) -> bool:
    return bool(_LETTER.search(value) and _DIGIT.search(value))


def _words_of(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text)]


def _is_word(part: str) -> bool:
    letters = part.rstrip("0123456789")
    return len(part) <= 16 and len(part) - len(letters) <= 3 and (letters.isalpha() or not letters)


def _is_camel_case(value: str) -> bool:
    words = _CAPITALISED_WORD.findall(value)
    return value.isalnum() and len(words) >= 2 and sum(map(len, words)) >= 0.7 * len(value)


def _is_ordinary_word(value: str) -> bool:
    word = value.lower().rstrip(":")
    is_known = word in ORDINARY_WORDS or word in CREDENTIAL_WORDS or word in FOREIGN_CREDENTIAL_WORDS
    # "admin" is ordinary in a field's name, but by itself it is the best-known default password.
    return (is_known and word != "admin") or bool(_INFLECTED.fullmatch(value))


def _is_field_name(value: str, name: str) -> bool:
    """`new_password` and `auth.password` name a field. `my-secret-key` and `AcmeShopPassword` do not."""
    if not _NAME.fullmatch(value):
        return False
    words = _words_of(value)
    own_words = set(words) - ORDINARY_WORDS - CREDENTIAL_WORDS - SENTENCE_WORDS - set(_words_of(name))
    if CREDENTIAL_WORDS.isdisjoint(words):
        return len(words) > 1 and not own_words and not _DIGIT.search(value)
    if _PATH_OR_SELECTOR.search(value):
        return True
    is_padded = value[0].isupper() and value[-1].isdigit()
    return len(own_words) <= 1 and BOASTING_WORDS.isdisjoint(words) and not is_padded


def _is_foreign_label(value: str) -> bool:
    is_capitalised = value.istitle() and not _DIGIT.search(value)
    return not value.isascii() and (is_capitalised or not _LETTER.search(value))


def _could_be_passphrase(value: str) -> bool:
    words = value.split()
    if not value.isascii() or len(words) > _LONGEST_PHRASE or _is_message(value.lower().split()):
        return False
    if any(map(could_be_token, words)):
        return len(words) <= 4 and not any(sign in value for sign in "=:(")
    return len(words) >= 3 and value.islower() and all(word.isalnum() for word in words)


def _is_message(words: list[str]) -> bool:
    telling = (SENTENCE_WORDS, CREDENTIAL_WORDS, FOREIGN_CREDENTIAL_WORDS)
    return any(not group.isdisjoint(words) for group in telling)
