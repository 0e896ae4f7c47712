"""The real server against the MCP project's conformance suite and inspector.

Left out are scenarios that need the suite's own fixture tools, or that pass without proving anything.
"""

import json
import socket
import subprocess

import pytest

from tests.http_command import http_command
from tests.project import Project
from tests.real.bearer_relay import bearer_relay
from tests.real.conformance_setup import ALPHA, INSPECTOR, STABLE, path_with_node

BOTH_ERAS = [
    "tools-list",
    "resources-list",
    "prompts-list",
    "server-sse-multiple-streams",
    "dns-rebinding-protection",
]
LEGACY = ["server-initialize", "ping", *BOTH_ERAS]
MODERN = ["server-stateless", "caching", "http-header-validation", "sep-2164-resource-not-found", *BOTH_ERAS]
# Each of these calls a fixture tool: one that needs a client capability, or that changes a list.
BASELINE = [
    "sep-2575-server-rejects-undeclared-capability",
    "sep-2575-missing-capability-http-400",
    "sep-2575-server-sends-tools-list-changed-on-subscription",
    "sep-2575-server-sends-prompts-list-changed-on-subscription",
]


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    if any(name != "lo" for _, name in socket.if_nameindex()):
        pytest.fail("Run these with `python -m tests.real`, which cuts off the network.")
    return {"PATH": path_with_node(), "HOME": str(tmp_path_factory.mktemp("home")), "WIDEREAD_OFFLINE": "1"}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("project")).write({"a.py": "def apple():\n    pass\n"}).root


@pytest.fixture(scope="module")
def served(root, environment):
    with http_command(root, "--tools", "all", env=environment) as served:
        yield served


@pytest.fixture(scope="module")
def url(served):
    with bearer_relay(served.port, served.token) as port:
        yield f"http://127.0.0.1:{port}/mcp"


def inspector_for(served):
    header = f"Authorization: Bearer {served.token}"
    return [INSPECTOR, "--cli", served.url, "--transport", "http", "--header", header]


@pytest.fixture
def run(environment, tmp_path):
    def run(*command):
        done = subprocess.run(
            command,
            cwd=tmp_path,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
            check=False,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    return run


@pytest.fixture
def conform(run, url, tmp_path):
    """The suite also exits with 0 when it skipped a scenario, so its checks are read."""

    def conform(suite, scenario, *options, excused=()):
        run(suite, "server", "--url", url, "--scenario", scenario, "--output-dir", tmp_path, *options)
        (report,) = tmp_path.rglob("checks.json")
        checks = json.loads(report.read_bytes())
        assert any(check["status"] == "SUCCESS" for check in checks), checks
        faults = [check for check in checks if check["status"] in ("FAILURE", "WARNING")]
        assert [check for check in faults if check["id"] not in excused] == []

    return conform


@pytest.mark.parametrize("scenario", LEGACY)
def test_legacy_scenario(conform, scenario):
    conform(STABLE, scenario)


@pytest.mark.parametrize("scenario", MODERN)
def test_modern_scenario(conform, tmp_path, scenario):
    excused = BASELINE if scenario == "server-stateless" else []
    baseline = tmp_path / "baseline.yml"
    baseline.write_text(
        json.dumps({"server": [f"{scenario}:{check}" for check in excused]}), encoding="utf-8"
    )
    conform(ALPHA, scenario, "--spec-version", "2026-07-28", "--expected-failures", baseline, excused=excused)


@pytest.mark.parametrize("tools", ["all", "gemini-mcp-tool", "codementor"])
def test_the_inspector_finds_nothing_to_lint(run, root, environment, tools):
    with http_command(root, "--tools", tools, env=environment) as served:
        done = run(*inspector_for(served), "--method", "tools/list", "--strict")
    assert "results" in [tool["name"] for tool in json.loads(done.stdout)["tools"]]
    assert done.stderr == ""  # Warnings go there, and leave the exit status at 0.


@pytest.mark.parametrize("era", ["legacy", "modern"])
def test_the_inspector_calls_a_tool(run, served, era):
    call = ["--method", "tools/call", "--tool-name", "locate", "--tool-arg", "question=apple"]
    done = run(*inspector_for(served), "--protocol-era", era, *call)
    assert json.loads(done.stdout)["structuredContent"]["files"][0]["path"] == "a.py"
