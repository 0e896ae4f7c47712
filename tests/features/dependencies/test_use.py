import json

import pytest

from tests.features.dependencies.files import installed, npm, wheel


def unused(result):
    return sorted(each["name"] for each in result["unused"])


def pyproject(*names):
    return f"[project]\nname = 'app'\ndependencies = {list(names)}\n"


def test_npm_packages_that_work_without_an_import_are_not_unused(project, deps):
    names = "lodash @scope/ui moment idle styled by-script in-config peer lazy".split()
    direct = dict.fromkeys(names, "1.0.0") | {"host": {"version": "1.0.0", "peerDependencies": {"peer": "*"}}}
    dev = dict.fromkeys(["@types/node", "eslint-plugin-x", "chai"], "1.0.0")
    dev["tool"] = {"version": "1.0.0", "bin": {"other": "x.js"}}
    code = "import 'lodash/fp'; import '@scope/ui/a'; import 'host';\n"
    code += "// import 'idle'\nsay('one moment');load('lazy')\n"
    project.write(npm(direct, dev, scripts={"go": "by-script --now"}))
    project.write(
        {"a.ts": code, "a.scss": "@use 'styled/x';", ".toolrc": "use: in-config", "README.md": "idle"}
    )
    result = deps("unused")
    assert unused(result) == ["chai", "idle", "moment"]
    assert "`npm uninstall idle`" in result["recommendations"][0]["action"]


def test_python_import_names_differ_from_package_names(project, deps):
    names = (
        "PyYAML Pillow python-dateutil google-cloud-storage django-cors-headers gunicorn odd-name protobuf"
    )
    project.write(
        {
            "pyproject.toml": pyproject(*names.split(), "hooked", "requests", "tabulate"),
            "app.py": "import yaml, dateutil.tz, quite_other\nfrom PIL import Image\nAPPS = ['corsheaders.x']\n"
            "from google.cloud import storage\n# no requests\n",
            "x_pb2.py": "from google.protobuf import message\n",
            **wheel("odd_name", "1", RECORD="quite_other/__init__.py,sha256=x,10\n"),
            **wheel("hooked", "1", **{"entry_points.txt": "[app.plugins]\nx = hooked:x\n"}),
        }
    )
    assert unused(deps("unused")) == ["requests", "tabulate"]


@pytest.mark.parametrize(
    ("host", "needed", "code"),
    [
        ("fastapi", "httpx", "from fastapi.testclient import TestClient"),
        ("starlette", "httpx", "from starlette import testclient"),
        ("fastapi", "Jinja2", "from fastapi.templating import Jinja2Templates"),
        ("starlette", "itsdangerous", "from starlette.middleware.sessions import SessionMiddleware"),
        ("django", "Pillow", "from django.db import models\nphoto = models.ImageField()"),
        ("pandas", "tabulate", "import pandas\npandas.DataFrame().to_markdown()"),
        ("google-auth", "requests", "from google.auth.transport.requests import Request"),
    ],
)
def test_a_package_is_used_if_the_code_calls_a_feature_that_needs_it(project, deps, host, needed, code):
    project.write({"pyproject.toml": pyproject(host, needed), "app.py": f"import {host.partition('-')[0]}"})
    assert unused(deps("unused")) == [needed]
    project.write({"tests/test_app.py": code})
    assert unused(deps("unused")) == []


def test_what_a_package_loads_by_itself_is_used_though_nothing_is_installed(project, deps):
    names = ["@apollo/client", "graphql", "@hookform/resolvers", "zod", "idle"]
    project.write(
        {
            "package.json": json.dumps({"dependencies": dict.fromkeys(names, "^1.0.0")}),
            "a.js": "import '@apollo/client'; import '@hookform/resolvers/zod'",
            "requirements.txt": "celery\nredis\nPyJWT\ncryptography\n",
            "a.py": "import celery, jwt",
        }
    )
    assert unused(deps("unused")) == ["idle"]


def test_go_and_rust(project, deps):
    project.write(
        {
            "go.mod": "module m\ngo 1.22\nrequire (\n a.io/used/v2 v2.0.0\n"
            " a.io/idle v1.0.0\n a.io/far v1.0.0 // indirect\n)\n",
            "m.go": 'package m\nimport "a.io/used/v2/deep"\n',
            "Cargo.toml": '[package]\nname = "x"\n[dependencies]\nserde-json = "1"\nmd-5 = "1"\nrand = "1"\n',
            "src/main.rs": "use md5::Md5;\nfn main() { let rand = serde_json::json!(1); }\n",
        }
    )
    assert unused(deps("unused")) == ["a.io/idle", "rand"]


def test_each_project_of_a_monorepo_is_judged_by_its_own_code(project, deps):
    for folder, code in (("a", "import 'x'"), ("b", "")):
        project.write({f"{folder}/package.json": '{"dependencies": {"x": "1"}}', f"{folder}/i.js": code})
    assert [each["location"] for each in deps("unused")["unused"]] == ["b/package.json"]


def test_nothing_is_called_unused_where_its_users_cannot_be_seen(project, deps):
    project.write(npm({"x": "1.0.0"}) | {"a.js": "import 'x'", "b.js": "1", "Gemfile": 'gem "rake"\n'})
    project.write({"requirements.txt": "certifi==1\nidna==1\nwcwidth==1\n", "a.py": "pass"})
    for narrowed in ({"excludePatterns": ["a.js"]}, {"target": "package-lock.json"}):
        result = deps("unused", **narrowed)
        assert (result["unused"], result["summary"]["unusedCount"]) == ([], None)
    assert sum(each["count"] for each in deps("unused")["notChecked"]) == 4


def test_a_copy_that_lacks_its_tests_is_not_blamed_for_their_packages(project, deps):
    project.write(npm({"idle": "1.0.0"}, dev=dict.fromkeys("abcdef", "1.0.0")) | {"i.js": "1"})
    assert unused(deps("unused")) == ["idle"]
    project.write({"i.test.js": "1"})
    assert len(unused(deps("unused"))) == 7


def test_duplicates_are_within_one_project(project, deps):
    project.write(npm({"a": "10.0.0", "b": "1.0.0"}, indirect={"b/node_modules/a": "9.0.0"}))
    project.write({f"other/{name}": text for name, text in npm({"b": "2.0.0"}).items()})
    result = deps("duplicates")
    assert [(each["name"], each["versions"]) for each in result["duplicates"]] == [("a", ["9.0.0", "10.0.0"])]
    assert "`npm dedupe`" in result["recommendations"][0]["action"]


def test_sizes_count_each_file_once(project, deps):
    outer, inner = installed("a"), installed("b", place="a/node_modules/b")
    project.write(npm({"a": "1.0.0", "c": "1.0.0"}, indirect={"a/node_modules/b": "1.0.0"}) | outer | inner)
    project.write({"node_modules/a/lib/x.js": "x" * 900, "requirements.txt": "w==1\n"})
    project.write(wheel("w", "1", RECORD="w/a.py,sha256=x,5000\nw/b.py,sha256=x,1\nRECORD,,\n"))
    result, own = deps("size"), len(*outer.values())
    assert [(each["package"], each["bytes"]) for each in result["sizes"]] == [
        ("w", 5001),
        ("a", 900 + own),
        ("b", own),
    ]
    assert [each["packages"] for each in result["notChecked"]] == [["c"]]


def test_python_packages_are_judged_wherever_they_are_declared_by_hand(project, deps):
    project.write(
        {
            "requirements.txt": "flask==2.0\narrow==1.0\n",
            "setup.py": "setup(install_requires=['flask', 'tabulate>=1'])",
            "setup.cfg": "[options]\ninstall_requires =\n  humanize\n  styler\n[styler]\nwidth = 9\n",
            "app.py": "import flask",
        }
    )
    assert sorted(unused(deps("unused"))) == ["arrow", "humanize", "tabulate"]
    project.write({"requirements.txt": "arrow==1.0\nsix==1.0\n"})
    assert "arrow" not in unused(deps("unused"))
