"""The rules that find work repeated for each item of a loop, and calls that block an event loop."""

from wideread.features.analyze.findings.kinds import EVERY, JS, JVM, FindingKind, SyntaxRule

QUERY = FindingKind(
    "query-in-loop",
    "performance",
    "Fetch or write all the rows in one query, with a join, an IN list or a bulk call.",
    "Batch the queries that run in loops",
    "medium",
    "high",
)
REQUEST = FindingKind(
    "request-in-loop",
    "performance",
    "Use a bulk endpoint, or make the requests side by side.",
    "Stop making requests one after another",
    "medium",
)
REPEATED = FindingKind(
    "repeated-work", "performance", "Do it once, before the loop.", "Hoist repeated work out of loops"
)
QUADRATIC = FindingKind(
    "quadratic-loop",
    "performance",
    "Collect the pieces in a list, a builder or a deque, and combine them once.",
    "Stop copying whole collections in loops",
)
BLOCKING = FindingKind(
    "blocking-in-async",
    "performance",
    "Await the asynchronous form, or move the call to a thread.",
    "Take blocking calls out of async functions",
    impact="high",
)

_DATABASE = r"(?i:\b_?(?:db|database|conn|connection|cur|cursor|pool|tx|knex|pdo|mysqli|wpdb|jdbc\w*))"
_SQL = r"""\W*\w?\W*(?i:select\b.*\bfrom|insert\s+into|update\b.*\bset|delete\s+from)\b"""
_NOT_SCHEMA = r"(?!.*\b(?:ALTER|CREATE|DROP|PRAGMA|TRUNCATE|SHOW)\b)"
_PYTHON_HTTP = r"^(?:requests|httpx)\.(?:get|post|put|patch|delete|head|request)|\burlopen"
_EACH = "A query runs for each item of a loop"


def _query(languages: str, callee: str, text: str = "") -> SyntaxRule:
    return SyntaxRule(QUERY, languages, _EACH, callee, text, "loop")


def _request(languages: str, callee: str) -> SyntaxRule:
    return SyntaxRule(
        REQUEST, languages, "A loop waits for a request for each item", callee, "", "serial loop"
    )


def _repeated(languages: str, what: str, callee: str, text: str = "") -> SyntaxRule:
    return SyntaxRule(
        REPEATED, languages, f"{what} in each turn of a loop", callee, text, "same in each turn"
    )


def _quadratic(languages: str, callee: str, text: str = "") -> SyntaxRule:
    message = "Each turn of a loop copies all that came before"
    return SyntaxRule(QUADRATIC, languages, message, callee, text, "loop", "info")


def _blocking(languages: str, callee: str) -> SyntaxRule:
    return SyntaxRule(BLOCKING, languages, "A blocking call holds up every other task", callee, "", "async")


RULES = (
    _query(EVERY, r"\b(?:[eE]xec(?:ute)?|[qQ]uery\w*|raw)", _SQL),
    _query(EVERY, _DATABASE + r"\.(?:query\w*|Query\w*|fetch(?:row|val))", _NOT_SCHEMA),
    _query(EVERY, _DATABASE + r"\.(?:execute|Exec\w*)", r"\([^,]*,"),
    _query("python", r"\.objects\.(?:filter|exclude|create|get_or_create|update_or_create)"),
    # A dictionary can be called `objects` too, but its `get` takes no keywords.
    _query("python", r"\.objects\.get", r"\(\s*(?:\w+\s*=|\*|~?(?:\w+\.)?Q\()"),
    _query(
        "python", r"\bsession\.(?:query|scalars?)|\.query\.(?:get|filter_by)|\.(?:find|insert|update)_one"
    ),
    _query(JS, r"\.(?:findOne\w*|findById\w*|findByPk|findUnique\w*|findFirst|findMany|insertOne|updateOne)"),
    _query(JS, r"\bprisma\.\w+\.(?:create|update|upsert|delete|count)"),
    _query(f"{JVM} csharp {JS}", r"(?:[rR]epo(?:sitory)?|[dD]ao)\.(?:[fF]ind\w*|[gG]etBy\w+|save)"),
    _query(JVM, r"\.(?:executeQuery|executeUpdate|getResultList|getSingleResult)"),
    _query("csharp", r"\.(?:Execute(?:Reader|Scalar|NonQuery)|SaveChanges)(?:Async)?"),
    _query("ruby php", r"^(?!Find\b|Gem\b)[A-Z]\w+\.(?:find|find_by!?|findOrFail|where)"),
    _query("php c cpp", r"^(?:mysqli?_query|pg_query|sqlite3_exec|PQexec\w*)", _NOT_SCHEMA),
    _query("rust", r"^sqlx\.query\w*"),
    _request("python", _PYTHON_HTTP),
    _request(JS, r"^(?:fetch|axios(?:\.(?:get|post|put|patch|delete))?)"),
    _request("go", r"^http\.(?:Get|Post|Head)"),
    _request(f"{JVM} csharp", r"restTemplate\.\w+|(?i:httpClient)\.(?:send|(?:Get|Post|Send)\w*Async)"),
    _request("ruby php rust", r"^(?:(?:Net\.HTTP|HTTParty|Faraday|Http|reqwest)\.(?:get|post)\w*|curl_exec)"),
    _repeated("python", "The same file is opened", r"^open"),
    _repeated(
        f"{JS} {JVM} go rust csharp ruby php",
        "The same file is read",
        r"\b(?:readFile(?:Sync)?|ReadFile|Files\.read\w+|File\.[rR]ead\w*|fs\.read_to_string|file_get_contents)",
    ),
    _repeated(
        f"{JVM} go rust csharp",
        "The same pattern is compiled",
        r"^(?:Pattern\.compile|regexp\.(?:Must)?Compile|(?:new)?Regex(?:\.new)?)",
    ),
    _quadratic("python", r"^(?:pd|pandas)\.concat|^(?:np|numpy)\.append"),
    _quadratic(JS, "", r"([\w.]+)\s*=\s*(?:[\[{]\s*\.\.\.\1\s*,|\1\.concat\()"),
    _quadratic("java csharp", "", r"""[\w.]+\s*\+=\s*(?:[^("]*\+\s*)?\$?\""""),
    _blocking("python", rf"^time\.sleep|{_PYTHON_HTTP}|^subprocess\.(?:run|call|check_\w+)"),
    _blocking(JS, r"\b(?:exec|execFile|spawn|pbkdf2|scrypt|hash|compare)Sync"),
    _blocking("rust csharp", r"\b(?:thread\.sleep|Thread\.Sleep)|^reqwest\.blocking\.get"),
)
