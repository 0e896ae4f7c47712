import json

from tests.index.test_extract import indexed
from wideread.code.entry_points import entry_points


def found(project, files, **arguments):
    with indexed(project.write(files), **arguments) as index:
        return [tuple(each) for each in entry_points(index)]


def test_manifests_name_commands_processes_and_libraries(project):
    files = {
        "pyproject.toml": "[project.scripts]\ntool = 'pkg.cli:main'\ngone = 'pkg.gone:main'",
        "setup.cfg": "[options.entry_points]\nconsole_scripts =\n    old = pkg.cli:old\n",
        "src/pkg/cli.py": "def old(): ...\ndef main(): ...",
        "src/pkg/wsgi.py": "app = make()",
        "Procfile": "web: gunicorn pkg.wsgi:app --bind host:80",
        "web/package.json": json.dumps({"name": "web", "bin": "dist/cli.js", "main": "./dist/cjs/index.js"}),
        "web/Dockerfile": 'FROM node\nCMD ["node", \\\n "/app/server.js"]',
        **dict.fromkeys(["web/src/cli.ts", "web/src/index.ts", "web/server.js"], "run()"),
    }
    assert found(project, files) == [
        ("src/pkg/cli.py", 1, "old", "command", "old"),
        ("src/pkg/cli.py", 2, "main", "command", "tool"),
        ("web/src/cli.ts", 1, "", "command", "web"),
        ("src/pkg/wsgi.py", 1, "app", "process", "web"),
        ("web/server.js", 1, "", "container", "web/Dockerfile"),
        ("web/src/index.ts", 1, "", "library", "web"),
    ]
    assert [each[-1] for each in found(project, {}, target="src")] == ["old", "tool", "web"]


def test_source_declares_mains_apps_and_routes_but_not_in_prose_or_tests(project):
    files = {
        "a.py": 'app = Flask(__name__)\n@app.post("/pay")\ndef pay():\n    """\n    @app.get("/x")\n    def x"""',
        "b.js": "router.get('/users', auth, users.list);\n/*\napp.get('/no', no);\n*/",
        "c.go": "package main\nfunc main() {}",
        "d.c": "int\nmain(int argc, char **argv)\n{}",
        "E.java": "class E {\n  public static void main(String[] a) {}\n}",
        "cli.py": "@cli.command('run')\n@option('-x')\ndef go(): ...",
        "f.rs": "async fn main() {}",
        "scripts/g.py": "if __name__ == '__main__':\n    pass",
        "tests/test_h.py": "if __name__ == '__main__':\n    pass",
    }
    assert found(project, files) == [
        ("a.py", 1, "", "web app", "Flask"),
        ("E.java", 2, "main", "main", ""),
        ("c.go", 2, "main", "main", ""),
        ("d.c", 1, "main", "main", ""),
        ("f.rs", 1, "main", "main", ""),
        ("cli.py", 1, "go", "subcommand", "run"),
        ("a.py", 2, "pay", "route", "POST /pay"),
        ("b.js", 1, "users.list", "route", "GET /users"),
        ("scripts/g.py", 1, "", "script", ""),
    ]


def test_django_url_patterns_are_routes(project):
    urls = """urlpatterns = [path("", views.home),
    path(
        "cart/<int:id>/", login_required(views.Cart.as_view(page=2)), name="cart"),
    re_path(r"^old/$", cache_page(60)(old)),
    path("admin/", admin.site.urls),
    path("api/", include("api.urls")),
    # path("gone/", gone),
]"""
    assert [each[1:] for each in found(project, {"urls.py": urls})] == [
        (1, "views.home", "route", "/"),
        (2, "views.Cart", "route", "/cart/<int:id>/"),
        (4, "old", "route", "/old/"),
    ]


def test_a_command_is_not_also_a_script(project):
    files = {"package.json": '{"bin": {"go": "go.js"}}', "go.js": "#!/usr/bin/env node\n"}
    assert found(project, files) == [("go.js", 1, "", "command", "go")]


def test_an_example_does_not_name_the_real_code_as_its_command(project):
    files = {
        "examples/ui/pyproject.toml": "[project.scripts]\nui = 'ui:cli'",
        "examples/ui/ui.py": "def cli(): ...",
        "src/pkg/ui.py": "def prompt(): ...",
    }
    assert found(project, files) == []
    assert found(project, {}, target="examples") == [("examples/ui/ui.py", 1, "cli", "command", "ui")]
