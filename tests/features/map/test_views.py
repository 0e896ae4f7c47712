import pytest

from tests.index.test_extract import indexed
from wideread.features.map.diagrams.model import MOST_NODES, EmptyDiagram
from wideread.features.map.views import class_diagram, deployment_diagram, flow_diagram, sequence_diagram


def draw(view, project, files, depth=3, external=False, **arguments):
    with indexed(project.write(files), **arguments) as index:
        return view(index, depth, external)


def relations(diagram):
    names = {each.id: each.name for each in diagram.classes}
    return {f"{names[each.source]} {each.kind} {names[each.target]}" for each in diagram.relations}


def arrows(diagram):
    labels = {node.id: node.label for node in diagram.nodes}
    return {(labels[edge.source], labels[edge.target]) for edge in diagram.edges}


# In each, Dog extends Animal, implements Pet, holds a Bone in `bone`, and can `bark`.
DOGS = {
    "typescript": {
        "a.ts": "export class Animal {}\nexport interface Pet {}\nexport class Bone {}",
        "b.ts": "import {Animal as A, Pet, Bone} from './a';\n"
        "class Dog extends A implements Pet { bone?: Bone[]; bark() {} }",
    },
    "python": {
        "a.py": "from typing import Protocol\nclass Animal: ...\nclass Pet(Protocol): ...\nclass Bone: ...",
        "b.py": "import a\nclass Dog(a.Animal, a.Pet):\n    def bark(self): self.bone = a.Bone()",
    },
    "java": {
        "A.java": "package p; class Animal {} interface Pet {} class Bone {}",
        "Dog.java": "package p; class Dog extends Animal implements Pet { List<Bone> bone; void bark() {} }",
    },
    "kotlin": {
        "A.kt": "package p\nopen class Animal\ninterface Pet\nclass Bone\n",
        "Dog.kt": "package p\nclass Dog(val bone: Bone) : Animal(), Pet {\n    fun bark() {}\n}\n",
    },
    "go": {
        "a.go": "package p\ntype Animal struct{}\ntype Pet interface{ bark(n int) }\ntype Bone struct{}\n"
        "func (b Bone) bark(s string) {}\nfunc (d *Dog) bark(times int) {}",
        "b.go": "package p\ntype Dog struct {\nAnimal\nbone *Bone\n}",
    },
    "csharp": {
        "A.cs": "namespace Zoo.Kinds; class Animal {} interface Pet {} class Bone {}",
        "B.cs": "using Zoo.Kinds; namespace Zoo { class Dog : Animal, Pet { Bone bone; void bark() {} } }",
    },
    "php": {
        "a.php": "<?php namespace Zoo; class Animal {} interface Pet {} class Bone {}",
        "b.php": "<?php namespace Home; use Zoo\\{Animal as A, Bone};\n"
        "class Dog extends A implements \\Zoo\\Pet { private ?Bone $bone; function bark() {} }",
    },
}


@pytest.mark.parametrize("language", DOGS)
def test_classes_are_related_across_files(project, language):
    diagram = draw(class_diagram, project, DOGS[language])
    assert relations(diagram) == {"Dog extends Animal", "Dog implements Pet", "Dog has Bone"}
    [dog] = [each for each in diagram.classes if each.name == "Dog"]
    assert (dog.fields, dog.methods) == (["bone"], ["bark()"])


def test_traits_mixins_and_headers(project):
    files = {
        "src/lib.rs": "mod a;\ntrait Pet: a::Named {}\nimpl Pet for a::Dog { fn bark(&self) {} }",
        "src/a.rs": "pub trait Named {}\npub struct Dog { bone: Option<Box<Bone>> }\nstruct Bone;",
        "a.rb": "module Zoo\n  class Beast; end\n  module Tame\n    def sit; end\n  end\nend",
        "b.rb": "class Cat < Zoo::Beast\n  include Zoo::Tame\nend",
        "a.hpp": "namespace geo { class Shape {}; }",
        "b.cpp": '#include "a.hpp"\nclass Disc : public geo::Shape {};',
    }
    assert relations(draw(class_diagram, project, files)) == {
        "Pet extends Named",
        "Dog implements Pet",
        "Dog has Bone",
        "Cat extends Beast",
        "Cat implements Tame",
        "Disc extends Shape",
    }


def test_a_base_is_never_matched_by_name_alone(project):
    files = {"a.py": "class Model: ...", "b.py": "from orm import Model\nclass User(Model): ..."}
    assert relations(draw(class_diagram, project, files)) == set()
    assert relations(draw(class_diagram, project, {}, external=True)) == {"User extends orm.Model"}


def test_many_classes_are_folded_and_tests_left_out(project):
    files = {
        "a.py": "class Base: ...\n" + "".join(f"class C{n}(Base): ...\n" for n in range(99)),
        "tests/test_a.py": "from a import Base\nclass Fake(Base): ...",
    }
    diagram = draw(class_diagram, project, files)
    assert len(diagram.classes) == MOST_NODES
    assert "30 of 100 types" in diagram.description
    assert "70 of Base" in diagram.description
    tests = draw(class_diagram, project, {}, target="tests")
    assert [(c.name, c.stereotype) for c in tests.classes] == [("Fake", ""), ("Base", "outside the target")]


SHOP = {
    "main.py": "import stripe\nfrom shop import Cart, load\ndef main():\n    Cart(load()).pay()\n    stripe.bye()\n"
    "if __name__ == '__main__':\n    main()",
    "shop.py": "def load(): ...\nclass Cart:\n"
    "    def pay(self):\n        if self: self.total()\n    def total(self): ...",
}


def test_a_sequence_follows_the_order_of_running(project):
    diagram = draw(sequence_diagram, project, SHOP, external=True)
    labels = {each.id: each.label for each in diagram.participants}
    assert [(labels[m.source], labels[m.target], m.label) for m in diagram.messages] == [
        ("main.py", "main.py", "main()"),
        ("main.py", "shop.py", "load()"),
        ("main.py", "Cart", "new Cart()"),
        ("main.py", "Cart", "pay()"),
        ("Cart", "Cart", "total() [conditional]"),
        ("main.py", "stripe", "bye()"),
    ]


def test_depth_and_target_bound_a_flow_and_it_says_so(project):
    shallow = draw(flow_diagram, project, SHOP, depth=1)
    assert arrows(shallow) == {("main main.py", "main()")}
    assert "go deeper" in shallow.description
    assert arrows(draw(flow_diagram, project, {}, target="shop.py")) == {("Cart.pay()", "Cart.total()")}
    assert (
        "outside the target are not followed (shop.py)"
        in draw(flow_diagram, project, {}, target="main.py").description
    )


def test_routes_start_a_flow(project):
    files = {
        "a.js": "const app = express();\nfunction save() {}\napp.post('/a', (req, res) => {\n save();\n});"
    }
    assert ("route POST /a", "save()") in arrows(draw(flow_diagram, project, files))


def test_many_calls_are_folded_to_those_that_lead_on(project):
    leaves = [f"leaf{n}" for n in range(60)]
    code = "".join(f"def {name}(): ...\n" for name in [*leaves, "end"]) + "def trunk(): end()\n"
    files = {"__main__.py": code + "".join(f"{name}()\n" for name in [*leaves, "trunk"])}
    flow, sequence = draw(flow_diagram, project, files), draw(sequence_diagram, project, {})
    assert len(flow.nodes) == len(sequence.messages) == MOST_NODES
    assert ("trunk()", "end()") in arrows(flow)
    assert "30 of 62 calls" in sequence.description


def test_cycles_and_deep_nesting_give_a_result(project):
    files = {
        "a.py": "from b import B, g\nclass A(B): ...\ndef f(): g(); A().x()\nif __name__ == '__main__': f()",
        "b.py": "from a import A, f\nclass B(A): ...\ndef g(): f()\nx = y\ny = x\nx()",
        "long.py": "class C0: ...\n" + "".join(f"class C{n + 1}(C{n}): ...\n" for n in range(1500)),
        "names.py": "".join(f"v{n} = v{n + 1}\n" for n in range(1500)) + "if __name__ == '__main__': v0()",
        "deep.js": "#!/usr/bin/env node\nfunction f() {}\n" + "f(() => " * 1500 + "1" + ")" * 1500,
    }
    assert {("f()", "g()"), ("g()", "f()")} <= arrows(draw(flow_diagram, project, files, depth=10))
    assert len(draw(class_diagram, project, {}).classes) <= MOST_NODES


@pytest.mark.parametrize("view", [class_diagram, sequence_diagram, flow_diagram, deployment_diagram])
@pytest.mark.parametrize("files", [{}, {"a.py": "def f(): g()", "b.py": "def g(:", "c.yml": "a: ["}])
def test_with_nothing_to_draw_it_says_so(project, view, files):
    diagram = draw(view, project, files)
    assert isinstance(diagram, EmptyDiagram)
    assert diagram.description.startswith("No ")


def test_django_views_start_a_flow(project):
    files = {
        "shop/urls.py": "from . import views\nurlpatterns = [\n path('a/', views.home),\n"
        " path('b/', views.Cart.as_view()),\n]",
        "shop/views.py": "def load(): ...\ndef home(request): load()\nclass Cart(View):\n def post(self): load()",
    }
    assert arrows(draw(flow_diagram, project, files)) == {("home()", "load()"), ("Cart.post()", "load()")}


def test_a_require_that_no_variable_holds_is_followed(project):
    files = {
        "bin.js": "#!/usr/bin/env node\nrequire('./cli')();\nrequire('./loaded');",
        "cli/index.js": "const all = require('../all.js');\nmodule.exports = function () { all.save() }",
        "all.js": "module.exports = { save: require('./save') }",
        "save.js": "module.exports = () => {}",
        "loaded.js": "module.exports = function never() {}",
    }
    assert arrows(draw(flow_diagram, project, files)) == {("script bin.js", "cli()"), ("cli()", "save()")}


def test_what_the_docs_name_is_among_the_classes(project):
    files = {
        "a.py": "".join(f"class C{n}:\n def a(s): ...\n" for n in range(60)) + "class Form: ...",
        **{f"docs/{n}.md": "Extend `Form`." for n in range(3)},
    }
    assert "Form" in [each.name for each in draw(class_diagram, project, files).classes]


def test_namesakes_are_told_apart_by_their_modules(project):
    files = dict.fromkeys(["db/fields/__init__.py", "forms/fields.py"], "class Field: ...")
    names = {each.name for each in draw(class_diagram, project, files).classes}
    assert names == {"Field (db/fields)", "Field (forms/fields)"}


def test_a_deployment_says_what_its_dashes_mean(project):
    files = {"compose.yaml": "services: {web: {build: .}}", "Dockerfile": "FROM python"}
    assert "Dashed: " in draw(deployment_diagram, project, files).description
