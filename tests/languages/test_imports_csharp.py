from tests.index.test_imports import check

FILES = {
    "Web/Web.csproj": '<Project><ItemGroup><Using Include="Shop.Text" /></ItemGroup></Project>',
    "Web/Usings.cs": "global using Shop.Core;\n",
    "Web/Page.cs": """\
using System.Linq;                      // @@ std:System.Linq
using Newtonsoft.Json.Linq;             // @@ ext:Newtonsoft.Json
using Crate = Shop.Core.Box;            // @@ Core/Box.cs
namespace Shop.Web;
[Audit]                                 // @@ Core/Audit.cs
class Page {
  Cart cart;                            // @@ Core/Cart.cs Core/Cart.More.cs
  Box<int> box;                         // @@ Core/BoxOfT.cs
  string Unused { get; }
  string Show() => Unused.Slug();       // @@ Core/Words.cs
  int Tax() => Money.Rates.Usual;       // @@ Core/Rates.cs
  Hidden hidden;
}
""",
    "Core/Core.csproj": "<Project />",
    "Core/Cart.cs": "namespace Shop.Core;\npublic partial class Cart { Cart next; }\n",
    "Core/Cart.More.cs": "namespace Shop { namespace Core { partial class Cart {} } }\n",
    "Core/Box.cs": "namespace Shop.Core;\npublic class Box {}\n",
    "Core/BoxOfT.cs": "namespace Shop.Core;\npublic class Box<T> : Box {} // @@ Core/Box.cs\n",
    "Core/Audit.cs": "namespace Shop;\npublic class AuditAttribute {}\n",
    "Core/Unused.cs": "namespace Shop.Core;\npublic class Unused {}\n",
    "Core/Hidden.cs": "namespace Shop.Secrets;\npublic class Hidden {}\n",
    "Core/Rates.cs": "namespace Shop.Money;\npublic static class Rates {}\n",
    "Core/Words.cs": "namespace Shop.Text;\nstatic class Words { static string Slug(this string s) => s; }\n",
}


def test_files_are_joined_by_the_types_that_they_use(project):
    check(project, FILES)


def test_a_cycle_is_no_fault_of_load_order(project):
    project.write({"A.cs": "class A { B b; }\n", "B.cs": "class B { A a; }\n"})
    assert [cycle["severity"] for cycle in project.call("architecture_map")["cycles"]] == ["low"]
