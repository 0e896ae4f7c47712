"""Small projects, and ways to look at a result."""

import json

from wideread.features.security.render import full_report
from wideread.features.security.wire import SecurityScan

HASH = "import hashlib\n\ndef digest(password):\n    return hashlib.md5(password).hexdigest()\n"


def handler(*lines, imports="os"):
    """A Flask view whose `value` comes from the request. Its own lines start at line 7."""
    head = f"import {imports}\nfrom flask import Flask, request\napp = Flask(__name__)\n"
    body = "".join(f"    {line}\n" for line in ["value = request.args['q']", *lines])
    return f"{head}@app.route('/')\ndef view():\n{body}"


def places(result, *more):
    return [
        tuple(each.get(name) for name in ("location", "line", *more)) for each in result["vulnerabilities"]
    ]


def headline(result):
    return full_report(SecurityScan.model_validate(result)).split("\n\n")[1]


def notes(result):
    return " ".join(result["receipt"]["notes"])


def sarif(*results, tool="other", rules=(), **run):
    driver = {"name": tool, "rules": list(rules)}
    return json.dumps({"version": "2.1.0", "runs": [{"tool": {"driver": driver}, "results": results, **run}]})


def reported(uri="app.py", line=1, text="Something is wrong", rule="R1", **more):
    place = {
        "artifactLocation": uri if isinstance(uri, dict) else {"uri": uri},
        "region": {"startLine": line},
    }
    return {"ruleId": rule, "message": {"text": text}, "locations": [{"physicalLocation": place}], **more}
