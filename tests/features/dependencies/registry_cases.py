"""Model-written projects in which something marks each name with `ours` in it as not public."""

import json
from typing import NamedTuple

CORP = "https://builder:hunter2@repo.corp.example/hunter2"
MIRROR = "repo.corp.example"


def public(service, ending="org"):
    return f"https://{service}.{ending}"


class Case(NamedTuple):
    files: dict
    sent: str
    """The names that are still looked up."""
    home: dict = {}
    environ: dict = {}


def pinned(*names, **manifest):
    return {"package.json": json.dumps({"dependencies": dict.fromkeys(names, "1.0.0"), **manifest})}


def tarball(registry, name):
    return f"{registry}/{name}/-/x-1.0.0.tgz"


def npm_lock(registries):
    packages = {
        f"node_modules/{name}": {"version": "1.0.0", "resolved": registry and tarball(registry, name)}
        for name, registry in registries.items()
    }
    return {"package-lock.json": json.dumps({"packages": packages})}


def toml_lock(file, sources, heading="package", end=""):
    rows = (
        f'[[{heading}]]\nname = "{name}"\nversion = "1.0.0"\n{source}\n' for name, source in sources.items()
    )
    return {file: "".join(rows) + end}


def berry(references):
    rows = (
        f'"{name}@npm:1":\n  version: 1.0.0\n  resolution: "{name}@npm:1.0.0{rest}"\n  linkType: hard\n'
        for name, rest in references.items()
    )
    return {"yarn.lock": "__metadata:\n  version: 8\n" + "".join(rows)}


def go_mod(*names, folder=""):
    return {
        f"{folder}go.mod": "module app\ngo 1.22\n" + "".join(f"require {name} v1.0.0\n" for name in names)
    }


def pom(*names, more=""):
    row = "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>1.0</version></dependency>"
    rows = "".join(row.format(*name.split(":")) for name in names)
    return {"pom.xml": f"<project>{more}<dependencies>{rows}</dependencies></project>"}


def gradle(script, *names):
    locked = "".join(f"{name}:1.0=runtimeClasspath\n" for name in names)
    return {"app/gradle.lockfile": locked + "empty=\n", "build.gradle": script}


def gem_lock(*sections):
    rows = (
        "GEM\n"
        + "".join(f"  remote: {remote}/\n" for remote in remotes)
        + f"  specs:\n    {name} (1.0.0)\n\n"
        for name, *remotes in sections
    )
    return {"Gemfile.lock": "".join(rows) + "DEPENDENCIES\n"}


def composer(*names, **manifest):
    return {"composer.json": json.dumps({"require": dict.fromkeys(names, "1.0.0"), **manifest})}


def composer_lock(notified):
    rows = [{"name": name, "version": "1.0.0", "notification-url": url} for name, url in notified.items()]
    return {"composer.lock": json.dumps({"packages": rows})}


def pyproject(tables):
    return {"pyproject.toml": f'[project]\nname = "app"\ndependencies = ["web==1", "ours==1"]\n{tables}\n'}


NPM, PYPI, GEMS = public("registry.npmjs"), public("pypi") + "/simple", public("rubygems")
SCOPED = pinned("web", "@corp/ours")
PIP = {"requirements.txt": "flask==1\nours==1\n"}
GO = go_mod("go.example/corporal/web", "go.example/corp/ours/v2")
CRATES_IO = 'source = "registry+https://github.com/rust-lang/crates.io-index"'
CRATE = toml_lock("Cargo.lock", {"app": "", "ours": CRATES_IO})
REPLACED = '[source.crates-io]\nreplace-with = "corp"\n'
REPOSITORY = f"<repositories><repository><url>{CORP}</url></repository></repositories>"
SOURCES = [{"name": "pypi", "url": PYPI}, {"name": "corp", "url": CORP}]

SET_APART = {
    ".npmrc": Case(SCOPED | {".npmrc": f"@corp:registry={CORP}\n//x/:_authToken=hunter2\n"}, "web"),
    "hidden .npmrc": Case(
        SCOPED | {".npmrc": f"@corp:registry = '{CORP}'", ".widereadignore": ".npmrc"}, "web"
    ),
    ".npmrc in UTF-16": Case(SCOPED | {".npmrc": f"@corp:registry={CORP}\r\n".encode("utf-16")}, "web"),
    ".npmrc above the root": Case(SCOPED | {"../.npmrc": "@corp:registry=${NOT_SET}"}, "web"),
    "user's .npmrc": Case(
        npm_lock({"web": NPM, "@corp/ours": NPM}), "web", {".npmrc": f"@corp:registry={CORP}"}
    ),
    "npm's variable": Case(SCOPED, "web", environ={"npm_config_@corp:registry": CORP}),
    "an alias": Case(
        {
            "package.json": '{"dependencies": {"a": "npm:@corp/ours@1.0.0"}}',
            ".npmrc": f"@corp:registry={CORP}",
        },
        "",
    ),
    ".yarnrc": Case(SCOPED | {".yarnrc": f'"@corp:registry" "{CORP}"'}, "web"),
    ".yarnrc.yml": Case(
        berry({"web": "", "@corp/ours": ""}),
        "web",
        {".yarnrc.yml": f"npmScopes: {{corp: {{npmAuthToken: hunter2, npmRegistryServer: '{CORP}'}}}}"},
    ),
    "bunfig.toml": Case(SCOPED | {"bunfig.toml": f'[install.scopes]\ncorp = {{url = "{CORP}"}}'}, "web"),
    "pnpm's workspace": Case(SCOPED | {"pnpm-workspace.yaml": f"registries:\n  '@corp': {CORP}"}, "web"),
    "a private package's scope": Case(pinned("web", "@corp/ours", name="@corp/app", private=True), "web"),
    "a private sibling": Case(
        pinned("web", "ours") | {"lib/package.json": '{"name": "ours", "private": true}'}, "web"
    ),
    "a Python sibling": Case(PIP | {"lib/setup.py": "setup(name='Ours')"}, "flask"),
    "GOPRIVATE": Case(GO, "go.example/corporal/web", environ={"GOPRIVATE": "a.example,go.example/corp/"}),
    "GONOPROXY": Case(GO, "go.example/corporal/web", environ={"GONOPROXY": "*.example/c?rp"}),
    "GONOSUMDB": Case(GO, "go.example/corporal/web", environ={"GONOSUMDB": "go.example/*/ours"}),
    "go env -w": Case(GO, "go.example/corporal/web", {".config/go/env": "A=b\nGOPRIVATE=go.example/corp\n"}),
    "go.work": Case(
        go_mod("x.example/web", "x.example/ours", folder="app/")
        | {"go.work": "use (\n./app\n../lib\n)", "../lib/go.mod": "module x.example/ours"},
        "x.example/web",
    ),
    "Composer's only": Case(
        composer("a/web", "corp/ours", repositories=[{"type": "composer", "url": CORP, "only": ["corp/*"]}]),
        "a/web",
    ),
    "Maven's own group": Case(
        pom("com.corporal:web", "com.corp.pay:ours", more="<groupId>com.corp.shop</groupId>"),
        "com.corporal:web",
    ),
    "Gradle's own group": Case(
        gradle("group = 'io.github.corp'", "io.github.a:web", "io.github.corp:ours"), "io.github.a:web"
    ),
    "Gradle's filter": Case(
        gradle(
            f'repositories {{ maven("{CORP}") {{ content {{ includeGroupByRegex("com\\\\.corp.*") }} }} }}',
            "a:web",
            "com.corp.pay:ours",
        ),
        "a:web",
    ),
}
"""Naming the registry as a mirror changes nothing."""

FROM_A_PRIVATE_REGISTRY = {
    "package-lock.json": Case(npm_lock({"web": NPM, "ours": CORP, "@corp/ours": CORP}), "web"),
    "a bundled package": Case(
        npm_lock({"web": NPM, "@corp/ours": CORP, "@corp/ours/node_modules/ours": ""}), "web"
    ),
    "Yarn 1": Case(
        {
            "yarn.lock": f'web@1:\n  version "1.0.0"\nours@1:\n  version "1.0.0"\n  resolved "{tarball(CORP, "a")}"'
        },
        "web",
    ),
    "Yarn 4": Case(berry({"web": "", "ours": f"::__archiveUrl=https%3A%2F%2F{MIRROR}%2Fa"}), "web"),
    "pnpm 5": Case(
        {
            "pnpm-lock.yaml": f"lockfileVersion: 5.4\npackages:\n  /web/1.0.0: {{}}\n  {MIRROR}/ours/1.0.0: {{}}"
        },
        "web",
    ),
    "pnpm 9": Case(
        {
            "pnpm-lock.yaml": "lockfileVersion: '9.0'\npackages:\n  web@1.0.0: {}\n"
            f"  ours@1.0.0: {{resolution: {{tarball: '{tarball(CORP, 'a')}'}}}}"
        },
        "web",
    ),
    "bun.lock": Case(
        {
            "bun.lock": json.dumps(
                {
                    "lockfileVersion": 1,
                    "packages": {"web": ["web@1.0.0", ""], "ours": ["ours@1.0.0", CORP]},
                }
            )
        },
        "web",
    ),
    "poetry.lock, and its export": Case(
        toml_lock("poetry.lock", {"web": "", "ours": f'source = {{type = "legacy", url = "{CORP}"}}'})
        | {"deploy/requirements.txt": "ours==1.0.0\nweb==1.0.0"},
        "web",
    ),
    "uv.lock": Case(
        toml_lock("uv.lock", {"web": f'source.registry = "{PYPI}"', "ours": f'source.registry = "{CORP}"'}),
        "web",
    ),
    "pylock.toml": Case(
        toml_lock(
            "pylock.toml", {"web": f'index = "{PYPI}"', "ours": f'sdist.url = "{CORP}/a.zip"'}, "packages"
        ),
        "web",
    ),
    "uv's sources": Case(
        pyproject(
            f'[tool.uv]\nsources.ours = [{{index = "c"}}]\nindex = [{{name = "c", url = "{CORP}", explicit = true}}]'
        ),
        "web",
    ),
    "Poetry's source": Case(
        pyproject(
            f'[tool.poetry]\ndependencies.ours.source = "c"\n'
            f'source = [{{name = "c", url = "{CORP}", priority = "explicit"}}]'
        ),
        "web",
    ),
    "PDM's include_packages": Case(
        pyproject(
            f'[[tool.pdm.source]]\nurl = "{CORP}"\ninclude_packages = ["ou*"]\nexclude_packages = ["*"]'
        )
        | toml_lock("pdm.lock", {"web": "", "ours": ""}),
        "web",
    ),
    "Pipfile.lock": Case(
        {
            "Pipfile.lock": json.dumps(
                {
                    "_meta": {"sources": SOURCES},
                    "default": {"web": {"version": "==1"}, "ours": {"version": "==1", "index": "corp"}},
                }
            )
        },
        "web",
    ),
    "Cargo.lock": Case(
        toml_lock(
            "Cargo.lock", {"app": "", "web": CRATES_IO, "ours": f'source = "sparse+{CORP}/crates.io-index"'}
        ),
        "web",
    ),
    "Cargo.toml": Case(
        {"Cargo.toml": '[dependencies]\nweb = "=1.0.0"\nours = {version = "=1.0.0", registry = "c"}'}, "web"
    ),
    "Gemfile": Case(
        {
            "Gemfile": f"source '{GEMS}'\ngem 'web', '1.0'\n"
            f"source \"https://#{{ENV['KEY']}}@{MIRROR}\" do\ngem 'ours', '1.0'\nend"
        },
        "web",
    ),
    "Gemfile.lock": Case(gem_lock(("web", GEMS), ("ours", CORP)), "web"),
    "composer.lock": Case(composer_lock({"a/web": public("packagist"), "corp/ours": CORP}), "a/web"),
    "Private Packagist": Case(
        composer_lock({"a/web": public("packagist"), "corp/ours": public("repo.packagist", "com")}), "a/web"
    ),
}

IN_DOUBT = {
    "a whole lockfile": Case(npm_lock({"ours": CORP, "@corp/ours": CORP}), ""),
    "most of a lockfile": Case(npm_lock({"web": NPM, "ours": CORP, "ours2": CORP}), "web"),
    "npm's default": Case(pinned("ours"), "", {".npmrc": f"registry={CORP}"}),
    "npm's default by a variable": Case(
        pinned("ours") | {".npmrc": "registry=${AT}"}, "", environ={"AT": CORP}
    ),
    "npm's variable": Case(
        pinned("ours") | {".npmrc": f"registry={NPM}"}, "", environ={"NPM_CONFIG_REGISTRY": CORP}
    ),
    "Yarn's default": Case(berry({"ours": ""}) | {".yarnrc.yml": f"npmRegistryServer: {CORP}"}, ""),
    "Bun's default": Case(pinned("ours"), "", {".bunfig.toml": f'install.registry = "{CORP}"'}),
    "--index-url": Case(
        {"requirements.txt": f"ours==1\n--index-url={CORP}", "b-requirements.txt": "web==1"}, "web"
    ),
    "--extra-index-url": Case(
        {"requirements.txt": f"-i {PYPI} --extra-index-url {CORP}\nflask==1\nours==1"}, "flask"
    ),
    "--find-links": Case({"requirements.txt": f"-f {CORP}\nflask==1\nours==1"}, "flask"),
    "an included file's index": Case(
        {"requirements.txt": "-r base.txt\nours==1", "base.txt": f"-i {CORP}"}, ""
    ),
    "an including file's index": Case(
        {"requirements.txt": f"-i {CORP}\n-r base.txt", "base.txt": "ours==1"}, ""
    ),
    "a constraint's index": Case(
        {"requirements.txt": "-c pins.txt\nours", "pins.txt": f"-i {CORP}\nours==1"}, ""
    ),
    "a compiled file's source": Case(PIP | {"requirements.in": f"--extra-index-url {CORP}\nflask"}, "flask"),
    "a compiled file's command": Case(
        {"requirements.txt": f"#    uv pip compile --index {CORP} a.in\nours==1"}, ""
    ),
    "pip.conf": Case(PIP, "", {".config/pip/pip.conf": f"[global]\nindex-url = {CORP}"}),
    "a project's pip.conf": Case(
        PIP | {"pip.conf": f"[install]\nextra_index_url =\n  {PYPI}\n  {CORP}"}, "flask"
    ),
    "PIP_INDEX_URL": Case(PIP, "", environ={"PIP_INDEX_URL": CORP}),
    "PIP_EXTRA_INDEX_URL": Case(PIP, "flask", environ={"PIP_EXTRA_INDEX_URL": f"{PYPI} {CORP}"}),
    "UV_INDEX": Case(PIP, "flask", environ={"UV_INDEX": f"corp={CORP}"}),
    "uv.toml": Case(PIP, "", {".config/uv/uv.toml": f'[[index]]\nurl = "{CORP}"\ndefault = true'}),
    "uv's table": Case(pyproject(f'[tool.uv.pip]\nextra-index-url = ["{CORP}"]'), ""),
    "Poetry's primary source": Case(pyproject(f'[[tool.poetry.source]]\nname = "c"\nurl = "{CORP}"'), ""),
    "PDM's settings": Case(toml_lock("pdm.lock", {"ours": ""}) | {"pdm.toml": f'pypi.url = "{CORP}"'}, ""),
    "Pipfile": Case({"Pipfile": f'[[source]]\nname = "pypi"\nurl = "{CORP}"\n[packages]\nours = "==1"'}, ""),
    "GOPROXY": Case(
        go_mod("x.example/ours"), "", {".config/go/env": "GOSUMDB=off"}, {"GOPROXY": f"{CORP},direct"}
    ),
    "Cargo's replacement": Case(
        CRATE, "", {".cargo/config.toml": f'{REPLACED}[registries.corp]\nindex = "sparse+{CORP}"'}
    ),
    "two remotes": Case(gem_lock(("ours", GEMS, CORP)), ""),
    "two sources": Case({"Gemfile": f"source '{GEMS}'\nsource '{CORP}'\ngem 'ours', '1.0'"}, ""),
    "Composer": Case(
        composer_lock({"corp/ours": None}) | composer(repositories={"c": {"type": "composer", "url": CORP}}),
        "",
    ),
    "a POM": Case(pom("org.slf4j:api", "corp:ours", more=REPOSITORY), "org.slf4j:api"),
    "settings.xml": Case(
        pom("junit:junit", "corp:ours"),
        "junit:junit",
        {".m2/settings.xml": f"<settings><mirrors><mirror><url>{CORP}</url></mirror></mirrors></settings>"},
    ),
    "Gradle": Case(
        gradle(
            f"repositories {{\n maven {{\n credentials {{ password 'hunter2' }}\n url '{CORP}' }} }}",
            "junit:junit",
            "corp:ours",
        ),
        "junit:junit",
    ),
}
"""Naming the registry as a mirror lets every name be sent."""

ORDINARY = {
    "a public mirror": Case(npm_lock({"web": public("registry.npmmirror", "com")}), "web"),
    "a lockfile beats the default": Case(npm_lock({"web": NPM}), "web", {".npmrc": f"registry={CORP}"}),
    "the project beats the user": Case(
        pinned("web") | {".npmrc": f"registry={NPM}"}, "web", {".npmrc": f"registry={CORP}"}
    ),
    "a scope on the public registry": Case(
        pinned("@a/web") | {".npmrc": f"registry={CORP}\n@a:registry={NPM}"}, "@a/web"
    ),
    "a comment and a token": Case(
        pinned("web") | {".npmrc": f"# registry={CORP}\n//{MIRROR}/:_authToken=a"}, "web"
    ),
    "an example of the same name": Case(
        npm_lock({"web": ""}) | {"demo/package.json": '{"name": "web"}'}, "web"
    ),
    "PyTorch's index": Case(
        {"requirements.txt": f"--extra-index-url {public('download.pytorch')}/whl\nweb==1"}, "web"
    ),
    "a file beats pip.conf": Case(
        {"requirements.txt": f"-i {PYPI}\nweb==1"}, "web", {".pip/pip.conf": f"[global]\nindex-url={CORP}"}
    ),
    "a folder that is gone": Case(
        {"requirements.txt": "web==1"}, "web", environ={"PIP_FIND_LINKS": "~/none"}
    ),
    "a proxy, with checksums": Case(go_mod("x.example/web"), "x.example/web", environ={"GOPROXY": CORP}),
    "cargo vendor": Case(
        toml_lock("Cargo.lock", {"app": "", "web": CRATES_IO})
        | {".cargo/config.toml": f'{REPLACED}[source.corp]\ndirectory = "v"'},
        "web",
    ),
    "publishing": Case(
        gradle(
            f"// maven {{ url '{CORP}' }}\npublishing {{ repositories {{ maven {{ url '{CORP}' }} }} }}",
            "a:web",
        ),
        "a:web",
    ),
    "a filter on a public repository": Case(
        gradle("exclusiveContent { forRepository { google() }\nfilter { includeGroup 'a' } }", "a:web"),
        "a:web",
    ),
    "a task's group": Case(gradle("task t {\n group = 'build'\n}", "build.a:web"), "build.a:web"),
    "a well-known group": Case(
        pom("org.apache.a:web", more="<groupId>org.apache.b</groupId>"), "org.apache.a:web"
    ),
}
