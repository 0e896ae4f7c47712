from tests.features.usages.marked import check

STORE = """\
class Store:
    def save(self): ...
    def flush(self):
        self.save() @@ certain call

class Disk(Store):
    def save(self): @@ certain overrides
        super().save() @@ certain call

class Game:
    def save(self): ...

def open_store() -> "Store": ...
"""


def test_a_method_by_the_evident_type_of_its_receiver(project):
    use = '''\
import json
from typing import Optional
from store import Disk, Game, Store, open_store

def run(typed: Optional[Store], many: list[Store], named: dict[str, Store], anything):
    typed.save() @@ certain call
    open_store().save() @@ certain call
    for store in many:
        store.save() @@ certain call
    [store.save() for store in named.values()] @@ certain call
    named["a"].save() @@ certain call
    anything.save() @@ possible call
    Disk().save() @@ possible call
    Game().save()
    json.save()
    "text".save()
    thing = Game()
    thing.save()
    thing = Store()
    thing.save() @@ certain call
    if anything:
        thing = Game()
    thing.save() @@ possible call
    save = 1
    print(save, f"{typed.save}") @@ certain read
    """Call save.""" @@ text
'''
    result = check(
        project, "Store.save", {"store.py": STORE, "use.py": use, "README.md": "Use save. @@ text"}
    )
    assert result["definitions"] == [
        {"path": "store.py", "line": 2, "endLine": 2, "symbol": "Store.save", "kind": "method"}
    ]
    assert result["ruledOut"] == 7


def test_a_function_through_aliases_and_reexports(project):
    files = {
        "pkg/core.py": "def fetch(): ...\n",
        "pkg/__init__.py": 'from .core import fetch as get @@ certain import\n__all__ = ["get"] @@ certain import\n',
        "a.py": "import pkg\npkg.get() @@ certain call\n{}.get(1)\n",
        "b.py": "from pkg.core import * \nfetch() @@ certain call\n",
        "c.py": "from pkg import (\n    get as grab, @@ certain import\n)\ngrab() @@ certain call\n",
        "d.py": "from requests import fetch\nfetch()\n",
        "e.py": "def one():\n    from pkg.core import fetch @@ certain\n    fetch() @@ certain\n"
        "def two(fetch):\n    fetch()\n",
    }
    check(project, "pkg/core.py::fetch", files)


def test_a_class_in_annotations_and_bases(project):
    text = """\
class Order: ...
class Rush(Order): ... @@ certain extends
def f(a: Order): ... @@ certain type
def g(a: "list[Order]"): ... @@ certain type
def h(a: Literal["Order"]): ... @@ text
def i(Order):
    return Order
match 1:
    case Order(): ... @@ certain
"""
    check(project, "a.py:1", {"a.py": text})


def test_a_field_is_read_written_and_given_by_keyword(project):
    text = """\
@dataclass
class Line:
    total: int
def f(line: Line, other):
    line.total = 1 @@ certain write
    print(line.total) @@ certain read
    Line(total=2) @@ certain write
    other(total=3) @@ possible write
    g(total=4)
def g(total): ...
"""
    check(project, "Line.total", {"a.py": text})


def test_a_global_and_the_variables_that_hide_it(project):
    text = """\
from settings import values
limit = values.first
def raise_it():
    global limit @@ certain
    limit = 2 @@ certain write
def hide():
    limit = 3
    return limit
def default(limit=limit): ... @@ certain read
[limit for limit in range(3)]
class Box:
    limit = limit @@ certain read
    def get(self):
        return limit @@ certain read
"""
    check(project, "a.py:2:limit", {"a.py": text})


def test_what_we_cannot_see_is_possible_and_never_ruled_out(project):
    files = {
        "settings.py": "RATE = 1\n",
        "a.py": "from django.conf import settings\nsettings.RATE @@ possible\n",
        "d.py": "class Config:\n    def __getattr__(self, name): ...\nConfig().RATE @@ possible\n",
        "b.py": "from .gone import *\nRATE @@ possible\n",
        "c.py": "try:\n    from settings import RATE @@ certain\nexcept ImportError:\n    pass\nRATE @@ certain\n",
    }
    check(project, "settings.py::RATE", files)


def test_a_mixin_a_protocol_and_a_fixture(project):
    text = """\
class Runs(Protocol):
    def run(self): ... @@ certain overrides
class Mixin:
    def go(self):
        self.run() @@ possible
class Job(Mixin):
    def run(self): ...
def start(runs: Runs):
    runs.run() @@ possible
"""
    check(project, "Job.run", {"a.py": text})
    files = {
        "conftest.py": "@pytest.fixture(scope='a.b')\ndef shop(): ...\n",
        "test_a.py": "def test(shop): ... @@ possible\n",
    }
    check(project, "shop", files)


def test_a_method_that_returns_the_type_of_self_and_a_choice_of_like_calls_are_followed(project):
    text = """\
class Card:
    def __enter__(self: T) -> T: ...
    def pay(self): ...
with Card() as entered:
    entered.pay()  @@ certain call
chosen = Card(1) if entered else Card(2)
chosen.pay()  @@ certain call
either = Card() if entered else make()
either.pay()  @@ possible call
"""
    check(project, "Card.pay", {"a.py": text})


def test_async_with_gives_what_is_entered(project):
    text = """\
class Card:
    async def __aenter__(self) -> Self: ...
    def pay(self): ...
async def f():
    async with Card() as card:
        card.pay()  @@ certain call
"""
    check(project, "Card.pay", {"a.py": text})
