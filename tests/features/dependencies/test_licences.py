import random

import pytest

from tests.fake_secrets import made_up
from tests.features.dependencies.files import installed, npm, wheel
from wideread.features.dependencies.licenses.expressions import read_expression
from wideread.features.dependencies.licenses.policy import Policy


def stated(result):
    return {each["package"]: (each["license"], each["source"]) for each in result["licenses"]}


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Apache License, Version 2.0", "Apache-2.0"),
        ("The MIT License (MIT)", "MIT"),
        ("MIT/Apache-2.0", "MIT OR Apache-2.0"),
        ("New BSD License", "BSD-3-Clause"),
        ("GPLv3+", "GPL-3.0-or-later"),
        ("GNU Lesser General Public License v2.1 or later", "LGPL-2.1-or-later"),
        ("(mit or Apache 2) and ISC", "(MIT OR Apache-2.0) AND ISC"),
        ("UNLICENSED", "LicenseRef-proprietary"),
        ("The Unlicense", "Unlicense"),
    ],
)
def test_spellings(written, meant):
    assert str(read_expression(written)) == meant


@pytest.mark.parametrize(
    ("licence", "allowed", "denied", "status"),
    [
        ("MIT OR GPL-3.0-only", [], ["GPL-3.0"], "allowed"),
        ("MIT AND GPL-3.0+", [], ["GPL-3.0"], "denied"),
        ("MIT OR ISC AND GPL-3.0", ["MIT"], [], "allowed"),
        ("(MIT OR ISC) AND GPL-3.0", ["MIT"], [], "denied"),
        ("LGPL-2.1", [], ["GPL"], "allowed"),
        ("AGPL-3.0", [], ["*GPL*"], "denied"),
        ("MIT", ["MIT"], ["mit license"], "denied"),
        ("Apache-2.0 WITH LLVM-exception", ["Apache 2.0"], [], "allowed"),
        ("GPL-2.0 WITH Classpath-exception-2.0", [], ["GPL"], "denied"),
        (
            "GPL-2.0 WITH Classpath-exception-2.0",
            ["GPL-2.0 WITH Classpath-exception-2.0"],
            ["GPL"],
            "allowed",
        ),
        ("MIT WITH Commons-Clause", ["MIT"], [], "unknown"),
        ("MIT (non-commercial)", ["MIT"], [], "unknown"),
        ("MIT AND Mine", ["MIT"], [], "unknown"),
        ("GPL-3.0 OR Mine", [], ["GPL"], "unknown"),
        ("SEE LICENSE IN x", [], [], "unknown"),
        ("UNLICENSED", [], [], "unknown"),
        ("BSD", ["BSD-3-Clause"], [], "unknown"),
        ("BSD", ["BSD"], [], "allowed"),
        ("GPL", [], ["GPL-3.0"], "unknown"),
    ],
)
def test_policy(licence, allowed, denied, status):
    assert Policy(allowed, denied).judge(read_expression(licence)) == status


def test_no_text_raises_and_none_without_a_licence_is_allowed():
    chance, words = random.Random(7), ["(", ")", "AND", "or", "WITH", "/", "+", "Mine", "\0", "é", "2.0"]
    texts = [" ".join(chance.choices(words, k=chance.randrange(9))) for _ in range(1500)] + ["(" * 900]
    assert {Policy().judge(read_expression(text)) for text in texts} == {"unknown"}


@pytest.mark.parametrize(
    ("policy", "said"),
    [
        ({"denied": ["GLP-3.0"]}, "GLP-3.0"),
        ({"deny": ["MIT"]}, "deny"),
        ("{", "JSON"),
        ({"denied": ["MIT AND ISC"]}, "by itself"),
    ],
)
def test_a_policy_that_would_do_nothing_is_refused(project, policy, said):
    error = project.error("dependency_analyze", licensePolicy=policy)
    assert error["code"] == "VALIDATION_ERROR"
    assert said in error["message"]


def test_the_service_is_asked_only_for_what_the_files_do_not_say(project, deps, depsdev):
    direct = {"a": {"version": "1.0.0", "license": "ISC"}, "b": "1.0.0", "c": "2.0.0", "d": "1.0.0"}
    files = installed("b", licenses=[{"type": "MIT"}, {"type": "GPL-2.0"}]) | installed("c", license="MIT")
    project.write(npm(direct) | files | {".gitignore": "node_modules\n"}).commit()
    depsdev.add("npm", "c", ["2.0.0"], licenses=["MIT", "GPL-3.0"])
    result = deps("licenses", licensePolicy={"denied": ["GPL"]})
    assert [(each["package"], each["status"], each["source"]) for each in result["licenses"]] == [
        ("c", "denied", "deps.dev"),
        ("d", "unknown", None),
        ("a", "allowed", "lockfile"),
        ("b", "allowed", "installed"),
    ]
    assert (result["summary"]["licenseIssues"], len(depsdev.requests)) == (2, 2)


def test_environments_and_vendor_folders(project, deps):
    gem = 's.name = "rake".freeze\n s.version = "13.0.0".freeze\n s.licenses = ["MIT".freeze]\n'
    project.write(
        {
            "requirements.txt": "Some.Thing==1.0\nold\n",
            **wheel("some_thing", "1.0.0", "License-Expression: MPL-2.0"),
            **wheel("old", "3", "License: Copyright\nClassifier: License :: OSI Approved :: MIT License"),
            "Cargo.toml": '[package]\nname = "x"\n[dependencies]\nlog = "0.4"\n',
            "vendor/log/Cargo.toml": '[package]\nname = "log"\nversion = "0.4.1"\nlicense = "MIT/Apache-2.0"\n',
            "Gemfile": 'gem "rake"\n',
            "vendor/bundle/ruby/3.3.0/specifications/rake-13.0.0.gemspec": gem,
        }
    )
    assert {name: licence for name, (licence, _) in stated(deps("licenses")).items()} == {
        "Some.Thing": "MPL-2.0",
        "old": "MIT",
        "log": "MIT OR Apache-2.0",
        "rake": "MIT",
    }


def test_installed_files_are_read_inside_the_root_unless_hidden_and_are_redacted(project, deps, tmp_path):
    token = made_up("github")
    project.write(npm(dict.fromkeys(["linked", "outside", "hidden", "leaky", "broken"], "1.0.0")))
    project.write(
        {
            ".gitignore": "node_modules\n",
            ".widereadignore": "hidden\n",
            "node_modules/broken/package.json": "[",
        }
        | installed("linked", place=".pnpm/linked@1.0.0/node_modules/linked", license="MIT")
        | installed("hidden", license="MIT")
        | installed("leaky", license=f"ask {token}")
    ).commit()
    (tmp_path / "package.json").write_text('{"name": "outside", "version": "1.0.0", "license": "MIT"}')
    (project.root / "node_modules/outside").symlink_to(tmp_path)
    result = deps("licenses", "size")
    assert {name for name, (_, source) in stated(result).items() if source} == {"linked", "leaky"}
    assert {each["package"] for each in result["sizes"]} == {"linked", "leaky"}
    assert token not in str(result)
