from tests.features.usages.marked import check

CORE = {
    "shop/Cart.kt": """\
package shop
data class Cart(val total: Int = 0) {
    fun add(name: String, count: Int = 1) {}
    companion object {
        fun empty() = Cart()
    }
}
fun cart(fill: Cart.() -> Unit): Cart = Cart()
fun each(visit: (Cart) -> Unit) {}
""",
}


def test_a_method_is_followed_through_lambdas_and_receivers(project):
    text = """\
package web
import shop.*
class Page(given: Cart, val own: Cart?) {
    init {
        given.add("a") @@ certain call
    }
    fun add(name: String) {}
    fun show(carts: List<Cart>, names: MutableList<String>) {
        own?.add("a", count = 2) @@ certain call
        Cart.empty().add("a") @@ certain call
        carts.forEach { it.add("a") } @@ certain call
        each { cart -> cart.add("a") } @@ certain call
        own?.let { it.add("a") } @@ certain call
        Cart().apply { add("a") } @@ certain call
        with(Cart()) { add("a") } @@ certain call
        cart { add("a") } @@ certain call
        use(Cart::add) @@ certain read
        mystery { add("a") } @@ possible call
        each { add("a") }
        names.add("a")
        add("a")
    }
}
"""
    check(project, "Cart.add", CORE | {"web/Page.kt": text})


def test_a_property_of_the_primary_constructor(project):
    text = """\
package shop
fun Cart.show(other: Cart) {
    Cart(total = 1) @@ certain write
    other.copy(total = 1) @@ certain write
    println("is $total") @@ certain read
    println("is ${other.total}") @@ certain read
    println("the total") @@ text
    val total = 2
    println("is $total")
}
"""
    check(project, "Cart.total", CORE | {"shop/Show.kt": text})


def test_extensions_and_the_names_that_imports_give_them(project):
    files = {
        "a/Text.kt": "package a\nfun String.slug(): String = this\n",
        "a/Same.kt": """\
package a
class Post {
    fun slug() = ""
}
fun show(title: String, post: Post) {
    title.slug() @@ certain call
    mystery().slug() @@ possible call
    post.slug()
}
""",
        "b/Use.kt": """\
package b
import a.slug as short @@ certain import
fun show(title: String) = title.short() @@ certain call
""",
    }
    check(project, "Text.kt::slug", files)


def test_top_level_names_are_shared_by_a_package(project):
    files = {
        "a/One.kt": "package a\nfun greet(name: String) {}\nval limit = 1\n",
        "a/Two.kt": """\
package a
fun greet(id: Int) {}
fun run() {
    greet("a") GREET certain call
    greet(limit) LIMIT certain read
}
""",
        "b/Other.kt": 'package b\nfun greet(name: String) {}\nfun run(limit: Int) = greet("$limit")\n',
    }
    for symbol, mark, other in (("greet", "GREET", "LIMIT"), ("limit", "LIMIT", "GREET")):
        marked = {path: text.replace(mark, "@@").replace(other, "//") for path, text in files.items()}
        check(project, f"One.kt::{symbol}", marked)


def test_overrides_in_objects_and_companions(project):
    text = """\
interface Maker {
    fun make(): Int
}
object Plain : Maker {
    override fun make() = 1 @@ certain overrides
}
class Box {
    companion object : Maker {
        override fun make() = 2 @@ certain overrides
    }
    fun size() = make() @@ possible call
}
fun run(maker: Maker) = maker.make() @@ certain call
"""
    check(project, "Maker.make", {"A.kt": text})


def test_a_smart_cast_is_not_ruled_out(project):
    text = """\
class Refused(val reason: String) : RuntimeException()
fun why(error: Throwable) = if (error is Refused) error.reason else "" @@ possible read
"""
    check(project, "Refused.reason", {"A.kt": text})


def test_code_that_the_grammar_loses_is_possible(project):
    files = {
        "A.kt": "fun greet() {}\n",
        "B.kt": 'fun run() {\n    use { (a, b): Pair -> a }\n    greet() @@ possible\n    use("$a")\n}\n',
    }
    check(project, "greet", files)


def test_a_copy_of_one_s_own_has_its_own_parameters(project):
    text = """\
class Box(val size: Int) {
    fun copy(size: Int) = Box(size)
}
fun grow(box: Box) = box.copy(size = 1)
"""
    check(project, "Box.size", {"A.kt": text})


def test_each_platform_declares_one_symbol(project):
    files = {
        "common/A.kt": "package a\nexpect fun now(): Long\nfun age() = now() @@ possible call\n",
        "jvm/A.kt": "package a\nactual fun now() = 1L @@ certain overrides\nactual fun now(zone: Int) = 1L\n",
    }
    check(project, "common/A.kt::now", files)


def test_java_uses_kotlin(project):
    text = """\
package shop;
class Use {
  void run(Cart cart) {
    cart.getTotal(); TOTAL certain call
    CartKt.each(null); EACH certain call
    Cart.Companion.empty(); EMPTY certain call
  }
}
"""
    marks = {"Cart.total": "TOTAL", "each": "EACH", "Cart.empty": "EMPTY"}
    for symbol, mark in marks.items():
        marked = text.replace(mark, "@@")
        for other in marks.values():
            marked = marked.replace(other, "//")
        check(project, symbol, CORE | {"shop/Use.java": marked})


def test_kotlin_uses_java(project):
    files = {
        "a/User.java": """\
package a;
public class User {
  public String getName() { return ""; }
  public void setName(String value) {}
}
""",
        "b/Use.kt": """\
package b
import a.User
fun run() {
    val user = User()
    user.getName() @@ certain call
    use(User::getName) @@ certain read
    println(user.name) @@ certain read
    user.name = "a"
}
""",
    }
    check(project, "User.getName", files)
