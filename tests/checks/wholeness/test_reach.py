import pytest

from tests.indexing import index_of
from wideread.checks.wholeness import reach
from wideread.checks.wholeness.change import ProjectChange

TAX = "def rate():\n    check()\n    return 1\n\n\ndef other():\n    return 2\n"
FILES = {
    "shop/tax.py": TAX,
    "shop/cart.py": "from shop.tax import rate\n\n\nclass Cart:\n    def total(self):\n        return rate()\n",
    "tests/test_a_other.py": "from shop.tax import other\n\n\ndef test_it():\n    other()\n",
    "tests/test_cart.py": "def test_it(cart):\n    cart.total()\n",
    "tests/test_rate.py": "from shop.tax import rate\n\n\ndef test_it():\n    rate()\n",
    "tests/test_unrelated.py": "def test_it():\n    pass\n",
}


def reaching(project, files, texts):
    with index_of(project.write(files).root) as index:
        return reach.tests_reaching(ProjectChange.of(index, texts, {}))


@pytest.mark.parametrize("text", [TAX.replace("1", "3"), TAX.replace("    check()\n", "")])
def test_direct_callers_come_before_distant_ones_and_mere_importers(project, text):
    assert reaching(project, FILES, {"shop/tax.py": text}) == [
        "tests/test_rate.py",
        "tests/test_cart.py",
        "tests/test_a_other.py",
    ]


def test_a_test_that_was_written_is_one_to_run(project):
    assert reaching(project, FILES, {"tests/test_new.py": "def test_it(): ...\n"}) == ["tests/test_new.py"]


def test_rust_keeps_its_tests_in_the_source(project):
    tests = "\n#[cfg(test)]\nmod tests {\n    use super::*;\n    #[test]\n    fn t() { one(); }\n}\n"
    files = {
        "Cargo.toml": '[package]\nname = "p"\n',
        "src/lib.rs": "pub fn one() -> u8 {\n    1\n}\n" + tests,
    }
    assert reaching(project, files, {"src/lib.rs": files["src/lib.rs"].replace("1", "2")}) == ["src/lib.rs"]


def test_files_that_only_support_tests_are_not_named(project):
    user = "from shop.tax import rate\n\nrate()\n"
    names = ("conftest.py", "roots/test-site/conf.py", "fixtures/test_input.py", "rate_test.py")
    files = {"shop/tax.py": TAX} | {f"tests/{name}": user for name in names}
    assert reaching(project, files, {"shop/tax.py": TAX.replace("1", "3")}) == ["tests/rate_test.py"]
