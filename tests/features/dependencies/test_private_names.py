"""What OSV and deps.dev are sent, and what is said of the rest."""

import json
from urllib.parse import unquote

import pytest

from tests.fake_osv import record
from tests.features.dependencies.registry_cases import (
    CORP,
    FROM_A_PRIVATE_REGISTRY,
    IN_DOUBT,
    MIRROR,
    NPM,
    ORDINARY,
    PIP,
    SCOPED,
    SET_APART,
    npm_lock,
    pinned,
)
from tests.project import Project, stored_bytes


@pytest.fixture
def set_up(project, home, monkeypatch):
    monkeypatch.delenv("XDG_CONFIG_HOME")

    def write(case):
        project.write(case.files)
        home.write(case.home)
        for name, value in case.environ.items():
            monkeypatch.setenv(name, value)
        return case

    return write


@pytest.fixture
def sent(osv, depsdev):
    """The names that either service has received."""

    def names():
        paths = (unquote(path.split("/")[5]) for path, _ in depsdev.requests)
        return {query["package"]["name"] for query in osv.queries} | set(paths)

    return names


def withheld(result):
    """The reasons that are given for the names with `ours` in them."""
    groups = [group for group in result["notChecked"] if group["check"] == "security"]
    reasons = {name: group["reason"] for group in groups for name in group["packages"]}
    return [reasons[package["name"]] for package in result["packages"] if "ours" in package["name"]]


@pytest.mark.parametrize("name", SET_APART)
def test_a_name_that_is_set_apart_is_not_sent_even_from_a_mirror(set_up, deps, sent, monkeypatch, name):
    case = set_up(SET_APART[name])
    monkeypatch.setenv("WIDEREAD_MIRRORS", "*")
    result = deps()
    assert sent() == set(case.sent.split())
    assert withheld(result)
    assert "hunter2" not in str(result)


@pytest.mark.parametrize("name", FROM_A_PRIVATE_REGISTRY)
def test_a_name_from_a_private_registry_is_not_sent(set_up, deps, sent, name):
    case = set_up(FROM_A_PRIVATE_REGISTRY[name])
    result = deps()
    assert sent() == set(case.sent.split())
    assert {"private registry" in reason for reason in withheld(result)} == {True}
    assert "hunter2" not in str(result)


@pytest.mark.parametrize("name", IN_DOUBT)
def test_a_name_in_doubt_fails_the_check_until_its_registry_is_called_a_mirror(
    set_up, deps, sent, monkeypatch, name
):
    case = set_up(IN_DOUBT[name])
    result = deps()
    assert sent() == set(case.sent.split())
    assert {"WIDEREAD_MIRRORS" in reason for reason in withheld(result)} == {True}
    assert result["summary"]["vulnerableCount"] is None
    assert b"hunter2" not in str(result).encode() + stored_bytes()
    monkeypatch.setenv("WIDEREAD_MIRRORS", MIRROR)
    result = deps("security")
    assert sent() == {package["name"] for package in result["packages"]}


@pytest.mark.parametrize("name", ORDINARY)
def test_an_ordinary_project_is_checked_with_no_setting(set_up, deps, sent, name):
    case = set_up(ORDINARY[name])
    result = deps("security")
    assert sent() == {case.sent}
    assert result["notChecked"] == []


@pytest.mark.parametrize(
    "command",
    [
        ["deps", "--analysis-types", "updates"],
        ["deps", "--analysis-types", "licenses"],
        ["scan"],
        ["analyze", "--focus", "dependencies"],
    ],
)
def test_every_command_holds_back_a_private_name_and_says_so(project, sent, command):
    project.write(SCOPED | {".npmrc": f"@corp:registry={CORP}", "a.js": "import 'web'\n"})
    done = project.command(*command)
    assert sent() == {"web"}
    assert "@corp/ours" in done.stdout + done.stderr
    assert ".npmrc marks it as private" in done.stdout + done.stderr


@pytest.mark.parametrize("command", [["deps", "--analysis-types", "security"], ["scan"]])
@pytest.mark.parametrize(("key", "status"), [("@corp:registry", 0), ("registry", 3)])
def test_a_withheld_package_is_never_shown_as_clean(project, osv, command, key, status):
    project.write(npm_lock({"web": NPM, "@corp/ours": ""}) | {".npmrc": f"{key}=https://{MIRROR}"})
    done = project.command(*command, "--fail-on", "low")
    assert done.returncode == status
    assert "Not checked for advisories: 1 package." in " ".join(done.stdout.split())
    assert "100 of 100" not in done.stdout


@pytest.mark.parametrize(
    ("mirrors", "names"),
    [
        ("https://Repo.corp.example:8443/proxy/", {"web"}),
        ("other.example, repo.corp.example/proxy", {"web"}),
        ("*.corp.example", {"web", "ours"}),
        ("corp.example,repo.corp.example:1,repo.corp.example/pro", set()),
    ],
)
def test_a_mirror_may_be_one_repository_of_a_host(project, deps, sent, monkeypatch, mirrors, names):
    project.write(
        npm_lock({"web": f"https://{MIRROR}:8443/proxy", "ours": f"https://{MIRROR}:8443/proxy-own"})
    )
    monkeypatch.setenv("WIDEREAD_MIRRORS", mirrors)
    deps("security")
    assert sent() == names


def test_only_the_user_can_name_a_mirror(project, deps, sent, tmp_path, monkeypatch):
    setting = f'mirrors = ["{MIRROR}"]'
    project.write(npm_lock({"web": CORP}) | {".wideread.toml": setting})
    notes = deps()["receipt"]["notes"]
    assert sent() == set()
    assert sum("WIDEREAD_MIRRORS" in note for note in notes) == 1
    monkeypatch.setenv("WIDEREAD_HOME", str(Project(tmp_path / "own").write({"config.toml": setting}).root))
    deps()
    assert sent() == {"web"}


def test_a_mirror_with_a_password_is_refused_and_not_shown(project, monkeypatch):
    monkeypatch.setenv("WIDEREAD_MIRRORS", CORP)
    message = project.error("dependency_analyze")["message"]
    assert "WIDEREAD_MIRRORS must be" in message
    assert "hunter2" not in message


def test_a_folder_of_wheels_casts_doubt_only_on_what_it_holds(project, deps, sent):
    requirements = "--find-links wheels\nweb==1\nAlso.Ours==1\n"
    project.write({"requirements.txt": requirements, "wheels/also_ours-1.0-py3-none-any.whl": b"\0"})
    deps()
    assert sent() == {"web"}


@pytest.mark.parametrize(
    "files",
    [pinned("ours") | {".yarnrc.yml": "npmRegistryServer: [\n"}, PIP | {"pip.conf": "index-url = a"}],
)
def test_settings_that_cannot_be_read_may_name_any_registry(project, deps, sent, files):
    project.write(files)
    assert ["cannot be read" in reason for reason in withheld(deps())] == [True]
    assert "ours" not in sent()


@pytest.mark.posix
def test_a_linked_dotfile_counts(project, home, deps, sent):
    home.write({"dotfiles/npmrc": f"@corp:registry={CORP}"})
    (home.root / ".npmrc").symlink_to("dotfiles/npmrc")
    project.write(SCOPED)
    assert withheld(deps()) == ["~/.npmrc marks it as private"]
    assert sent() == {"web"}


def test_a_local_folder_is_searched_for_private_names_too(project, deps, sent, tmp_path, monkeypatch):
    records = {
        f"{at}.json": json.dumps(record(f"A-{at}", name)) for at, name in enumerate(["web", "@corp/fork"])
    }
    monkeypatch.setenv("WIDEREAD_OSV_DIR", str(Project(tmp_path / "osv").write(records).root))
    project.write(pinned("web", "sound", "@corp/fork", "@corp/ours"))
    project.write({".npmrc": f"registry={CORP}\n@corp:registry={CORP}"})
    result = deps()
    assert {found["package"] for found in result["vulnerabilities"]} == {"web", "@corp/fork"}
    assert (result["summary"]["vulnerableCount"], result["summary"]["checked"]["security"]) == (2, 3)
    assert withheld(result) == [".npmrc marks it as private"]
    assert sent() == set()
