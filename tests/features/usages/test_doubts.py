"""Code in which a name has more than one route, so that a real usage must not be ruled out."""

import pytest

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


def test_a_call_through_an_interface_that_a_class_matches_in_shape(project):
    files = {
        "disk.ts": "export class Disk { save() {} }\n",
        "use.ts": (
            "interface Store { save(): void; close?(): void }\ninterface Game { save(): void; play(): void }\n"
            "export const keep = (store: Store) => store.save() @@ possible call\n"
            "export const pause = (game: Game) => game.save()\n"
        ),
    }
    check(project, "Disk.save", files)


@pytest.mark.parametrize("module", ["@/x", "~/x", "~x", "$lib/x", "#app", "toolbox", "@acme/kit"])
def test_an_import_through_a_bundlers_alias(project, module):
    files = {
        "package.json": '{"dependencies": {"lodash": "4"}}',
        "code/text.ts": "export function greet() {}\n",
        "a.ts": f"import {{ greet }} from '{module}' @@ possible\ngreet() @@ possible call\n",
        "b.ts": "import { greet } from 'lodash'\ngreet()\n",
    }
    check(project, "greet", files)


HOLDER = "class Holder:\n  def __init__(self): self.tool = A()\n  def use(self): self.tool.run()"


@pytest.mark.parametrize(
    ("code", "elsewhere"),
    [
        ("(A() or B()).run() @@ possible", ""),
        ("@swapped\ndef make(): return A()\nmake().run() @@ possible", ""),
        (f"{HOLDER} @@ possible", "def swap(holder): holder.tool = B()"),
        (f"{HOLDER} @@ possible", "class Sub(Holder):\n  def swap(self): self.tool = B()"),
        (HOLDER, "class Other: ...\nOther().tool = B()"),
    ],
)
def test_a_python_value_that_may_be_of_another_class(project, code, elsewhere):
    files = {
        "a.py": f"class A:\n  def run(self): ...\nclass B:\n  def run(self): ...\n{code}\n",
        "b.py": f"from a import B, Holder\n{elsewhere}\n",
    }
    check(project, "B.run", files)


@pytest.mark.parametrize("opening", ["@Data class User {", "class User { @lombok.Getter @Setter"])
def test_the_accessors_that_lombok_writes(project, opening):
    files = {
        "User.java": f"{opening} private String name; }}\n",
        "Pet.java": 'class Pet { String getName() { return ""; } }\n',
        "Use.java": (
            "class Use { void f(User user, Pet pet) {\n  user.getName(); @@ certain call\n"
            '  user.setName(""); @@ certain call\n  pet.getName();\n  find().getName(); @@ possible\n} }\n'
        ),
    }
    check(project, "User.name", files)


def test_a_base_in_a_package_of_one_word(project):
    files = {
        "a/B.java": "package a;\npublic class B {}\n",
        "c/D.java": "package c;\nclass D extends a.B {} @@ certain extends\n",
    }
    check(project, "B", files)
