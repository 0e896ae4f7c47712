from tests.features.usages.marked import check

GO = {
    "go.mod": "module shop\n",
    "store/store.go": """\
package store
type Store struct{ Name string }
type Closer interface {
  Close() error @@ certain overrides
}
func Open() (error, *Store) { return nil, nil }
""",
    "store/close.go": "package store\nfunc (s *Store) Close() error { return nil }\n",
}


def test_a_go_method(project):
    main = """\
package main
import ("os"; "shop/store")
type Wrapped struct{ *store.Store }
func run(file *os.File, closer store.Closer, all map[string][]*store.Store, w Wrapped) {
  _, store := store.Open()
  defer store.Close() @@ certain call
  file.Close()
  closer.Close() @@ possible call
  w.Close() @@ certain call
  for _, one := range all["a"] {
    one.Close() @@ certain call
  }
  switch v := any(w).(type) {
  case Wrapped:
    v.Close() @@ certain call
  case *os.File:
    v.Close()
  }
  unknown().Close() @@ possible call
  unknown().Close(1, 2)
}
"""
    check(project, "Store.Close", GO | {"main.go": main})


def test_a_go_field_in_literals(project):
    files = {path: text.replace(" @@ certain overrides", "") for path, text in GO.items()}
    main = """\
package main
import "shop/store"
var one = store.Store{Name: "a"} @@ certain write
var many = []store.Store{{Name: "b"}} @@ certain write
var rows = []struct{ Name string }{{Name: "c"}}
"""
    check(project, "Store.Name", files | {"main.go": main})


def test_java_overloads_overrides_and_static_imports(project):
    files = {
        "src/main/java/shop/Cart.java": """\
package shop;
public class Cart {
  public static void add(String name) {}
  public static void add(int id) {}
  public static void add(Item item, int count) {}
  void fill(java.util.List<String> names, Object any) {
    add("a"); @@ certain call
    add(1);
    add(new Item(), 2);
    names.add("b");
    add(mystery()); @@ possible call
    int add = 1;
  }
}
""",
        "src/main/java/shop/Item.java": "package shop;\nclass Item {}\n",
        "src/main/java/web/Page.java": """\
package web;
import static shop.Cart.add; @@ possible import
class Page {
  void show(String name) { add(name); } @@ certain call
}
""",
    }
    check(project, "Cart.java:3", files)


def test_a_java_type(project):
    files = {
        "a/Item.java": "package a;\npublic class Item {\n  Item() {} @@ certain type\n"
        "  public static class Part {}\n}\n",
        "a/Same.java": "package a;\nclass Same extends Item {} @@ certain extends\n",
        "b/Use.java": """\
package b;
import a.Item; @@ certain import
import a.Item.Part; @@ certain import
class Use {
  List<Item> items; @@ certain type
  Object made = new Item(); @@ certain call
  <Item> void hide(Item item) {}
}
""",
        "c/Other.java": "package c;\nimport lib.Item;\nclass Other { Item item; }\n",
    }
    check(project, "a/Item.java::Item", files)


def test_a_call_through_a_library_s_interface_is_possible(project):
    text = """\
class Job implements Runnable {
  public void run() {}
  void go(Runnable task, Thread thread) {
    task.run(); @@ possible call
    thread.run();
  }
}
"""
    check(project, "Job.run", {"Job.java": text})


def test_a_go_package_whose_name_is_not_its_folder_s(project):
    files = {
        "go.mod": "module shop\n",
        "payments/a.go": "package pay\nfunc Charge() {}\n",
        "main.go": 'package main\nimport "shop/payments"\nfunc main() { pay.Charge() } @@ possible\n',
    }
    check(project, "Charge", files)


def test_an_array_whose_length_is_a_sum_holds_its_elements(project):
    text = (
        "package a\ntype Node struct{ label int }\nvar a [n + 1]Node\nvar b = a[0].label  @@ certain read\n"
    )
    check(project, "Node.label", {"a.go": text})
