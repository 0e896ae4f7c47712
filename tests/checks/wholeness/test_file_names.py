import pytest

CART = "public class Cart {}\n"


@pytest.mark.parametrize(
    ("texts", "moves", "place"),
    [
        ({"Cart.java": "public final class Basket {}\n"}, {}, "Cart.java:1"),
        ({"Cart.java": None, "Basket.java": CART}, {"Cart.java": "Basket.java"}, "Basket.java:1"),
        ({"Cart.java": CART + "public enum Size {}\n"}, {}, "Cart.java:2"),
        ({"Sizes.java": "public record Size(int width) {}\n"}, {}, "Sizes.java:1"),
    ],
)
def test_a_public_java_type_needs_a_file_of_its_name(broken, texts, moves, place):
    assert broken({"Cart.java": CART}, texts, moves) == [("dangling_reference", place, "certain")]


@pytest.mark.parametrize(
    "texts",
    [
        {"Cart.java": CART + '@SuppressWarnings("not public")\nclass Helper { public int size; }\n'},
        {"Cart.java": "public class Cart {\n  public class Line {}\n}\n"},
        {"Cart.java": None, "Basket.java": "public class Basket {}\n"},
        {"Wrong.java": "public class Other { int size; }\n"},
        {"Things.cs": CART},
    ],
)
def test_other_types_may_lie_anywhere_and_an_old_fault_does_not_count(broken, texts):
    assert broken({"Cart.java": CART, "Wrong.java": "public class Other {}\n"}, texts) == []
