"""Code in which a name has more than one route, so that a real usage must not be ruled out."""

from tests.features.usages.marked import check


def test_a_name_that_is_bound_twice_may_mean_either(project):
    files = {
        "fast.py": "def work(): ...\n",
        "other.py": "def work(): ...\n",
        "compat.py": (
            "try:\n    from fast import work @@ certain\nexcept ImportError:\n    def work(): ...\n"
            "work() @@ possible\n"
        ),
        "user.py": "from compat import work @@ possible\nwork() @@ possible\n",
        "stars.py": "from other import *\nfrom fast import *\nwork() @@ possible\n",
        "local.py": "def f(off):\n  from fast import work @@ certain\n  if off: work = None\n  work() @@ possible\n",
    }
    check(project, "fast.py::work", files)


def test_a_variable_of_a_block_hides_an_import(project):
    files = {
        "lib.ts": "export function work() {}\n",
        "a.ts": (
            "import { work } from './lib' @@ certain\nfor (const work of []) { work }\n"
            "try {} catch (work) { work }\nwork() @@ certain\n"
        ),
    }
    check(project, "lib.ts::work", files)


def test_an_import_that_cannot_be_followed_is_possible_under_its_alias_too(project):
    files = {
        "libs/src/core/util.py": "def helper(): ...\n",
        "apps/web/main.py": "from core import helper as assist @@ possible\nassist() @@ possible call\n",
        "apps/web/other.py": "from requests import helper as assist\nassist()\n",
    }
    check(project, "helper", files)


def test_an_alias_in_a_template(project):
    files = {
        "lib.ts": "export function greet() {}\n",
        "A.vue": (
            "<script setup>\nimport { greet as hello } from './lib' @@ certain\n</script>\n"
            "<template>{{ hello() }}</template> @@ text\n"
        ),
    }
    check(project, "greet", files)


def test_a_caught_error_may_be_one_of_ours(project):
    code = (
        "class Refused(ValueError):\n    status = 403\ntry: ...\nexcept Exception as error:\n"
        "    if isinstance(error, Refused): error.status @@ possible\n"
    )
    check(project, "Refused.status", {"a.py": code})


def test_code_after_a_comment_is_code(project):
    check(project, "ship", {"a.dart": "/* first */ ship(); @@ possible\n/* ship */ @@ text\n"})


def test_a_keyword_that_a_standard_function_passes_on(project):
    code = (
        "import dataclasses, functools, json\nclass Page:\n    indent: int\n"
        "dataclasses.replace(Page(), indent=2) @@ possible\nfunctools.partial(Page, indent=2) @@ possible\n"
        "json.dumps({}, indent=2)\n"
    )
    check(project, "Page.indent", {"a.py": code})


def test_a_value_that_is_left_from_the_last_turn_of_a_loop(project):
    code = """\
class Cat:
    def speak(self): ...
class Dog:
    def speak(self): ...
def run():
    pet = Cat()
    pet.speak()
    while True:
        pet.speak() @@ possible
        pet = Dog()
        pet.speak() @@ certain
        other = Cat()
        other.speak()
        other = Dog()
"""
    check(project, "Dog.speak", {"a.py": code})


def test_a_script_with_no_extension_is_code(project):
    script = "#!/usr/bin/env python3\nship() @@ possible call\n# ship @@ text\n"
    check(project, "ship", {"a.py": "def ship(): ...\n", "bin/release": script})
