"""Names that hide an outer one in only a part of the code around them."""

import pytest

from tests.features.usages.marked import check

PATTERNS = """class A {
  String name;
  boolean ok = o() instanceof String name && name.isEmpty();
  { if (o() instanceof String name) name.trim(); }
  void inBranch(Object o) {
    name.trim(); @@ certain
    if (o instanceof String name && name.isEmpty()) name.trim();
    else name.trim(); @@ certain
    name.trim(); @@ certain
  }
  void afterGuard(Object o) {
    if (!(o instanceof String name) || name.isEmpty()) {
      name.trim(); @@ certain
      return;
    }
    name.trim();
  }
  void afterNoGuard(Object o) {
    if (!(o instanceof String name)) { o(); }
    name.trim(); @@ certain
  }
  void inCase(Object o) {
    switch (o) {
      case String name when name.isEmpty() -> name.trim();
      case Pair(String name, int n) -> name.trim();
      default -> name.trim(); @@ certain
    }
  }
}
"""


def test_a_java_pattern_hides_a_field_only_where_it_has_matched(project):
    check(project, "A.java:2:name", {"A.java": PATTERNS})


@pytest.mark.parametrize(
    "expression",
    [
        "const other = function work() { work() }",
        "run(function work() { work() })",
        "run(class work { a = work })",
    ],
)
def test_the_name_of_an_expression_is_seen_only_inside_it(project, expression):
    check(project, "a.js:1:work", {"a.js": f"export function work() {{}}\n{expression}\nwork() @@ certain\n"})


def test_a_function_expression_can_call_itself(project):
    check(project, "a.js:1:tick", {"a.js": "run(function tick() {\n  tick() @@ certain call\n})\n"})


def test_the_key_of_a_mapped_type_hides_an_outer_type(project):
    source = (
        "export type Key = string\ntype Copy<T> = { [Key in keyof T]: T[Key] }\n"
        "type Flags = { [Key in 'a']: Key } &\n  { id: Key } @@ certain\n"
    )
    check(project, "a.ts:1:Key", {"a.ts": source})
