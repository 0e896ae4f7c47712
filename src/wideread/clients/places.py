"""The files and folders of a project from which a client, an editor or git takes commands to run.

Build files and CI workflows run commands too, but only when someone starts them, and they are ordinary work.
"""

_CLIENTS = """
    .mcp.json .agents .claude .codex .cursor .gemini .kiro .github/agents .github/hooks .github/skills
    .amazonq .clinerules .continue .junie .opencode opencode.json opencode.jsonc .roo .windsurf .aider.conf.yml
"""
_EDITORS = """
    .vscode *.code-workspace .devcontainer .devcontainer.json .idea .run .zed .helix
    .dir-locals.el .exrc .nvim.lua .nvimrc mise.toml .mise.toml mise.*.toml .mise.*.toml .mise .config/mise
"""
_GIT = """
    .githooks .git-hooks .husky .huskyrc* .lintstagedrc* lint-staged.config.* .simple-git-hooks.* .overcommit.yml
    .lefthook* lefthook*.yml lefthook*.yaml lefthook*.toml lefthook*.json .pre-commit-config.y*ml .gitmodules
"""

COMMAND_PLACES = tuple((_CLIENTS + _EDITORS + _GIT).split())
