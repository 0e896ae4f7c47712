"""A home, settings and environment in which the Gemini CLI has no usable tools, hooks, servers or memory."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from wideread.process_group import Launch

OPTIONS = ("-e", "none", "--allowed-mcp-server-names", "__none__")

_SETTINGS = {
    # With none, it sends an empty list of functions, which Vertex refuses. This one lists what the shell
    # tool has started, and there is no shell tool.
    "tools": {"core": ["list_background_processes"]},
    "hooksConfig": {"enabled": False},
    "skills": {"enabled": False},
    "experimental": {"enableAgents": False},
    # With no markers, it does not look for GEMINI.md in the folders above its own.
    "context": {"includeDirectoryTree": False, "memoryBoundaryMarkers": []},
    # A second turn would send and bill the whole prompt again, unseen.
    "model": {"disableLoopDetection": True, "skipNextSpeakerCheck": True, "maxSessionTurns": 1},
    "advanced": {"ignoreLocalEnv": True},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False, "maxAttempts": 1},
}
_FIXED_VARIABLES = {
    "GEMINI_CLI_TRUST_WORKSPACE": "true",
    "GEMINI_CLI_NO_RELAUNCH": "true",
    # Its own 60 seconds are too few for a model that thinks. Our caller has the deadline.
    "GEMINI_API_HEADERS_TIMEOUT_MS": str(24 * 3600 * 1000),
    "NO_BROWSER": "true",
    "NO_COLOR": "1",
}
# What would change the CLI's behaviour or endpoint, make it log the prompt, or hand it another's secret.
_WITHHELD = re.compile(
    r"(?:GEMINI|GOOGLE_GENAI|CODE_ASSIST|WIDEREAD|OPENAI|OPENROUTER|ANTHROPIC|AWS|AZURE|OTEL|OTLP|GIT)_.*"
    r"|(?:SANDBOX|SEATBELT|DEBUG).*|NODE_(?:OPTIONS|DEBUG)|DEV|FORCE_COLOR|PWD|OLDPWD"
    r"|.*_(?:KEY|TOKEN|SECRET|PASSWORD|BASE_URL)",
    re.IGNORECASE,
)
_SIGN_IN = ".gemini/oauth_creds.json"


def launch(
    command: Sequence[str], system: str, variables: Mapping[str, str], thinking_level: str | None, home: Path
) -> Launch:
    """Plan a run of the CLI. It writes the prompt into its home and the temporary folder, so `home` is both."""
    auth_type, auth_variables, auth_files = _access(
        {name: value for name, value in variables.items() if value}
    )
    settings = _SETTINGS | ({"security": {"auth": {"selectedType": auth_type}}} if auth_type else {})
    if thinking_level:
        config = {"generateContentConfig": {"thinkingConfig": {"thinkingLevel": thinking_level.upper()}}}
        settings["modelConfigs"] = {
            "customOverrides": [{"match": {"isChatModel": True}, "modelConfig": config}]
        }
    files = {
        ".gemini/settings.json": json.dumps(settings),
        # It loads the nearest such file above its working folder, whoever put it there.
        ".gemini/.env": "",
        "system.md": system,
    }
    env = {name: value for name, value in os.environ.items() if not _WITHHELD.fullmatch(name)}
    env |= auth_variables | _FIXED_VARIABLES | {"GEMINI_SYSTEM_MD": str(home / "system.md")}
    env |= dict.fromkeys(("GEMINI_CLI_HOME", "TMPDIR", "TEMP", "TMP"), str(home))
    return Launch(command, env, "empty", files | auth_files)


def vertex_location(variables: Mapping[str, str]) -> str | None:
    """Return Vertex's location, or None unless the CLI is to use Vertex."""
    switch = variables.get("GOOGLE_GENAI_USE_ENTERPRISE") or variables.get("GOOGLE_GENAI_USE_VERTEXAI", "")
    return variables.get("GOOGLE_CLOUD_LOCATION", "global") if switch.lower() in ("1", "true") else None


def _access(variables: dict[str, str]) -> tuple[str | None, dict[str, str], dict[str, str]]:
    """The CLI's name for the way to authenticate, and the variables and files which that takes."""
    key = variables.get("GEMINI_API_KEY") or variables.get("GOOGLE_API_KEY")
    keyless = {name: value for name, value in variables.items() if not name.endswith("_API_KEY")}
    if location := vertex_location(variables):
        keyless["GOOGLE_GENAI_USE_VERTEXAI"] = "true"
        if "GOOGLE_CLOUD_PROJECT" in keyless:
            return "vertex-ai", keyless | {"GOOGLE_CLOUD_LOCATION": location}, {}
        return "vertex-ai", keyless | ({"GOOGLE_API_KEY": key} if key else {}), {}
    if key:
        return "gemini-api-key", keyless | {"GEMINI_API_KEY": key}, {}
    if sign_in := _saved_sign_in():
        return "oauth-personal", keyless, {_SIGN_IN: sign_in}
    return None, keyless, {}


def _saved_sign_in() -> str | None:
    """Read the user's sign-in. Nothing else is copied from their home, which also holds hooks and GEMINI.md."""
    try:
        return Path(os.environ.get("GEMINI_CLI_HOME") or Path.home(), _SIGN_IN).read_text(encoding="utf-8")
    except (OSError, ValueError, RuntimeError):
        return None
