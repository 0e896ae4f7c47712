"""Whether code can fail a test on purpose. In doubt it can: a false alarm costs more than a miss."""

import re

_ANYWHERE = re.compile(
    r"[aA]ssert|\b(?:raise|throw|panic)\b|\.should\b"
    # The start of a word in the name of something that is called.
    r"|(?:(?<![a-zA-Z])(?:expect(?!ed)|should|must|verify|check|ensure|refute|fail|raises|warns|snapshot"
    r"|compare|comparison|approve|deprecated_call|benchmark|fnmatch_lines|match_lines)"
    r"|Expect|Should|Must|Verif|Check|Ensure|Fail|Throws|Snapshot|Compare|Approv|Received|DidNotReceive)"
    r"\w*+\s*+[(.<{!]"
)
_JAVASCRIPT = (
    # The context of tap, AVA and node:test; a callback that must be reached; queries that throw.
    r"\b(?:t|tt|st|test)\.(?!end\b|log\b|comment\b|pass\b)\w+\s*\(|[(,]\s*t\s*[,)](?!\s*(?:=>|\{))|\bdone\b"
    r"|\b(?:get|find)(?:All)?By[A-Z]|\bwaitFor|\bcy\.(?:get|contains)|\breject\b|\bsatisfies\b|\.to[A-Z]\w*Snapshot"
)
_JVM = r"\bexpected\w*\s*=\s*[{\w.]+(?:\.|::)class|\bthen\w*\(\w+\)\s*\.|\bawait\(\)\s*\.|\bshould[A-Z]|\bshould\b"
_BY_LANGUAGE = {
    "python": r"\bxfail\b|\bfilterwarnings\b|\bsuper\([^)]*\)\.test|\bsnapshot\b",
    "javascript": _JAVASCRIPT,
    "typescript": _JAVASCRIPT,
    # Whatever is given `t` can fail the test with it.
    "go": r"\.(?:Error|Fatal|Panic|Exit)\w*\(|(?:[(,{:=&]\s*)\bt\s*[,)}\n]|\brequire\.|Ω\("
    r"|\b(?:s|suite)\.\w+\(|\bt\.Run\([^\n]*,\s*(?!func\b)[\w.]+(?:\([^\n]*\))?\)\n",
    # A call with types and no arguments is checked by the compiler.
    "rust": r"[{;]\s*\w+::<.*>\(\);|\.unwrap|\?\s*[;.)}]|\bshould_panic\b|\b(?!e?print|vec|format|dbg)\w+!\s*[(\[{]",
    "java": _JVM,
    "kotlin": _JVM + r"|\berror\(|\brequire\w*\(",
    "csharp": r"\bExpected(?:Exception|Result)\b|\.Returns\(.*\)\]",
    "ruby": r"\b(?:is_expected|are_expected|should\w*|expects?\w*|refute\w*|must_\w+|wont_\w+|flunk|verify\w*)\b",
    "php": r"\bexpectException|\bprophesize\b",
}
_PATTERNS = {language: re.compile(pattern) for language, pattern in _BY_LANGUAGE.items()}
# A name or a comment may say that running without an error is the whole point, or that a compiler checks it.
_ON_PURPOSE = re.compile(
    r"(?:(?<![a-z])(?:no|not|never|without)|n'?t|cannot)[\W_]*(?:[a-z]+[\W_]+){0,3}?"
    r"(?:rais|throw|crash|panic|error|exception|fail|warn|hang|deadlock|leak|blow|break|segfault|explode)"
    r"|smoke|compiles|expect-?(?:type|error)|(?:expected|Perform)(?:Exception|Assertions)|(?<![a-z])races?(?![a-z])",
    re.I,
)
_CALLED = re.compile(r"\b(\w++)\s*+(?:[(<{]|::<)|@(\w+)")
_WORD = re.compile(r"\b[^\W\d]\w*")


def asserts(code: str, language: str) -> bool:
    return bool(_ANYWHERE.search(code) or _PATTERNS[language].search(code))


def only_has_to_run(written: str) -> bool:
    return bool(_ON_PURPOSE.search(re.sub(r"(?<=[a-z])(?=[A-Z]o)", " ", written)))


def words_in(code: str) -> set[str]:
    return set(_WORD.findall(code))


def calls_in(code: str, language: str) -> set[str]:
    if language == "ruby":
        return words_in(code)
    return {called or decorator for called, decorator in _CALLED.findall(code)}
