from tests.features.usages.marked import check

CART = """\
namespace Shop.Core;
public partial class Cart : ICart {
  public int Total { get; set; }
  public void Add(string name) {}
  public void Add(Item item, int count = 1) {}
}
"""
CORE = {
    "Core/Cart.cs": CART,
    "Core/Item.cs": "namespace Shop.Core { public record Item(string Name); }\n",
    "Core/ICart.cs": "namespace Shop.Core;\npublic interface ICart {}\n",
}


def test_a_method_is_followed_through_every_evident_type(project):
    files = CORE | {
        "Core/Cart.More.cs": """\
namespace Shop.Core;
partial class Cart { void Fill() { Add("a"); } } @@ certain call
""",
        "Web/Usings.cs": "global using Shop.Core;\n",
        "Web/Page.cs": """\
namespace Shop.Web;
class Page(Cart given) {
  Cart Own { get; } = new();
  async Task<Cart> Load() => new();
  /// <see cref="Cart.Add"/> @@ text
  async Task Show(List<Cart> carts, List<string> names, object any, Dictionary<string, Cart> byName) {
    given.Add("a"); @@ certain call
    Own?.Add("a"); @@ certain call
    (await Load().ConfigureAwait(false)).Add("a"); @@ certain call
    foreach (var cart in carts) cart.Add("a"); @@ certain call
    carts.ForEach(cart => cart.Add("a")); @@ certain call
    byName["a"].Add($"{1}"); @@ certain call
    if (any is Cart found) found.Add("a"); @@ certain call
    Each(cart => cart.Add("a")); @@ certain call
    Mystery().Add("a"); @@ possible call
    given.Add(new Item("a"));
    names.Add("a");
  }
  void Each(Action<Cart> act) {}
}
""",
    }
    check(project, "Cart.cs:4", files)


def test_a_property(project):
    text = """\
using Shop.Core;
class Page {
  int Total;
  /// <see cref="Cart.Total"/> @@ certain read
  Cart Make(Cart cart, object any) {
    var made = new Cart { Total = 1 }; @@ certain write
    Cart other = new() { Total = 1 }; @@ certain write
    cart.Total++; @@ certain write
    var name = nameof(Cart.Total); @@ certain read
    var text = $"{cart.Total}"; @@ certain read
    if (any is Cart { Total: > 1 }) {} @@ certain read
    var row = new { Total = 2 };
    Total = row.Total;
    return new() { Total = 3 }; @@ certain write
  }
}
"""
    check(project, "Cart.Total", CORE | {"Page.cs": text})


def test_a_record_s_property_is_named_by_arguments_and_copies(project):
    text = """\
using Shop.Core;
class Page {
  void Show(Item item, string Name) {
    new Item(Name: "a"); @@ certain write
    var copy = item with { Name = "b" }; @@ certain write
    Show(item, Name: Name);
  }
}
"""
    check(project, "Item.Name", CORE | {"Page.cs": text})


def test_a_type_is_told_from_its_namesakes(project):
    files = {
        "A.cs": "namespace Shop;\npublic class Box {\n  public Box() {} @@ certain type\n}\n",
        "B.cs": "namespace Shop;\npublic class Box<T> : Box {} @@ certain extends\n",
        "C.cs": """\
using Crate = Shop.Box; @@ certain import
namespace Other;
class Box {}
class Use {
  Box own;
  Shop.Box<int> generic;
  global::Shop.Box full; @@ certain type
  object made = new Crate(); @@ certain call
}
""",
    }
    check(project, "A.cs::Box", files)


def test_an_attribute_is_found_by_its_short_name(project):
    files = {
        "A.cs": "class AuditAttribute : Attribute {}\n",
        "B.cs": "[Audit] @@ certain type\nclass Page { void Audit() {} }\n",
    }
    check(project, "AuditAttribute", files)


def test_an_extension_method(project):
    files = {
        "A.cs": """\
namespace Text;
public static class Words { public static string Slug(this string text, int most) => text; }
""",
        "B.cs": """\
using Text;
using static Text.Words;
class Post { public string Slug(int most) => ""; }
class Page {
  void Show(string title, Post post) {
    title.Slug(1); @@ certain call
    Words.Slug(title, 1); @@ certain call
    Slug(title, 1); @@ certain call
    title.Normalize().Slug(1); @@ possible call
    post.Slug(1);
  }
}
""",
    }
    check(project, "Words.Slug", files)


def test_overrides_of_methods_and_properties(project):
    text = """\
interface IShape {
  void Draw(string name);
  int Sides { get; }
}
class Square : IShape {
  public virtual void Draw(string name) {} DRAW certain overrides
  public void Draw(Square other) {}
  public int Sides => 4; SIDES certain overrides
}
class Tile : Square {
  public override void Draw(string name) DRAW certain overrides
    => base.Draw(name); DRAW possible call
}
"""
    for symbol, mark, other in (("Draw", "DRAW", "SIDES"), ("Sides", "SIDES", "DRAW")):
        check(project, f"IShape.{symbol}", {"A.cs": text.replace(mark, "@@").replace(other, "//")})


def test_what_a_library_s_base_class_gives_is_not_ruled_out(project):
    text = """\
class Order { public int Total; }
class Page : PageModel<Order> { int Show() => Model.Total; } @@ possible read
class Plain { int Show() => Console.Total; }
"""
    check(project, "Order.Total", {"A.cs": text})


def test_a_variable_hides_a_field_only_while_it_lives(project):
    text = """\
class Page {
  object item;
  void Show(object[] all) {
    foreach (var item in all) { Use(item); }
    { if (all[0] is string item) Use(item); }
    Use(item); @@ certain read
  }
}
"""
    check(project, "Page.item", {"A.cs": text})
