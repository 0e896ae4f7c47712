import pytest

from tests.index.test_imports import check, graph_of

SHOP = {f"src/shop/{name}.py": "" for name in ("__init__", "db", "json", "api/__init__", "api/views")}


def test_packages_in_a_src_layout(project):
    routes = '''"""
import shop.db
"""
import json, shop.db as db              @@ std:json src/shop/db.py
from shop import db, VERSION            @@ src/shop/db.py src/shop/__init__.py
from . import (views,  # import yaml    @@ src/shop/api/views.py src/shop/api/__init__.py
    other)
from ..json import *; import yaml.nodes @@ src/shop/json.py ext:yaml
import views                            @@ ext:views
from shop.gone import thing             @@ ?
from ..... import above                 @@ ?
text = "import shop"
from shop \\                            @@ src/shop/json.py
    import json
'''
    tests = {
        "tests/test_db.py": "import shop.db, helpers @@ src/shop/db.py tests/helpers.py",
        "tests/helpers.py": "",
    }
    check(project, SHOP | tests | {"src/shop/api/routes.py": routes})


def test_names_and_where_an_import_stands(project):
    text = """from shop import db as d, VERSION
if typing.TYPE_CHECKING:
    import a
else:
    import b
class C:
    import c
    async def f(
        self,
    ):
        if TYPE_CHECKING: import d
        import e
try: import f
except ImportError:
    import g.h
"""
    first, second, *rest = graph_of(project, SHOP | {"main.py": text}).imports["main.py"]
    assert (first.names, second.names, rest[-1].names) == (
        (("", "d"),),
        (("VERSION", "VERSION"),),
        (("", "g.h"),),
    )
    assert [each.module for each in rest if each.type_only] == ["a", "d"]
    assert [each.module for each in rest if each.in_function] == ["d", "e"]


def test_a_monorepo_with_a_namespace_package(project):
    files = {
        "libs/a/pyproject.toml": "",
        "libs/a/src/acme/a/__init__.py": "from acme.b import core @@ libs/b/code/acme/b/core.py",
        "libs/a/src/acme/a/x.py": "import acme.published, b @@ ext:acme ext:b\nimport util @@ libs/a/src/util.py",
        "libs/a/src/util.py": "",
        "libs/b/pyproject.toml": "[tool.setuptools.packages.find]\nwhere = ['code']",
        "libs/b/code/acme/b/core.py": "import requests @@ ext:requests\nimport util @@ libs/b/code/util.py",
        "libs/b/code/util.py": "",
        "tests/fixtures/requests/__init__.py": "",
    }
    check(project, files)


def test_a_sibling_hides_a_library_from_a_script_but_not_within_a_package(project):
    files = {
        "scripts/run.py": "import random, docker @@ scripts/random.py ext:docker",
        "scripts/random.py": "",
        "docker/build.py": "",
        "app/main.py": "import logging @@ std:logging\nfrom app import celery @@ app/celery.py",
        "app/logging.py": "",
        "app/celery.py": "from celery import Celery @@ ext:celery",
    }
    check(project, files)


@pytest.mark.parametrize("target", ["src/shop/api", "src/shop/api/routes.py"])
def test_a_target_inside_a_package(project, target):
    routes = "from shop import db @@ out:src/shop/db.py\nfrom .. import json @@ out:src/shop/json.py"
    assert check(project, SHOP | {"src/shop/api/routes.py": routes}, target=target).edges == []


def test_a_root_that_is_itself_a_package(project):
    check(project, {"__init__.py": "", "a.py": "from project import b, c @@ b.py __init__.py", "b.py": ""})
