"""What the analyses look for in Java: definitions, metrics, entry points, calls and tests."""

from posixpath import splitext

from tree_sitter import Node

from wideread.languages.symbols import Nesting, SymbolRules, SymbolWalk, containers, definition
from wideread.languages.tables import AND_OR, C_FLOW, EntryPatterns, MetricNodes, ReviewNodes, SecurityNodes
from wideread.languages.testing import CaseRules, Customs, Framework, Sign

SPRING_ROUTE = (
    r"^[ \t]*+@(?P<verb>Get|Post|Put|Patch|Delete)Mapping\b(?:\([^\"\n)]*+(?:\"(?P<name>[^\"\n]*+)\")?.*+)?"
    r"(?:\s*+@.*+){0,9}[^(]{0,300}?\b(?P<symbol>\w++)\("
)
JVM_ASSERTS = (
    r"\bexpected\w*\s*=\s*[{\w.]+(?:\.|::)class|\bthen\w*\(\w+\)\s*\.|\bawait\(\)\s*\."
    r"|\bshould[A-Z]|\bshould\b"
)
JVM_TEST = r"@(?:[\w.]+\.)?(?:Test|ParameterizedTest|RepeatedTest)\b"
JVM_SKIP = r"@(?:[\w.]+\.)?(?:Disabled|Ignore)\b|@Test\s*\([^)]*\benabled\s*=\s*false"
_GRADLE = r"build\.gradle(?:\.kts)?"
_MAVEN = "mvn org.jacoco:jacoco-maven-plugin:prepare-agent test org.jacoco:jacoco-maven-plugin:report"


def _fields(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    for declarator in node.children_by_field_name("declarator"):
        walk.define(node, declarator.child_by_field_name("name"), "field", scope)


def _record(walk: SymbolWalk, node: Node, scope: Nesting) -> None:
    inner = walk.define(node, node.child_by_field_name("name"), "record", scope)
    components = node.child_by_field_name("parameters")
    for component in components.named_children if components else []:
        walk.define(component, component.child_by_field_name("name"), "field", inner)
    walk.enter(node, inner)


def _mirrored_test(path: str) -> str | None:
    stem, ending = splitext(path.replace("src/main/", "src/test/"))
    return f"{stem}Test{ending}" if "src/main/" in path else None


SYMBOLS = SymbolRules(
    {
        **containers("class_body interface_body enum_body enum_body_declarations annotation_type_body block"),
        **dict.fromkeys(["interface_declaration", "annotation_type_declaration"], definition("interface")),
        **dict.fromkeys(["method_declaration", "annotation_type_element_declaration"], definition("method")),
        **dict.fromkeys(
            ["constructor_declaration", "compact_constructor_declaration"], definition("constructor")
        ),
        **dict.fromkeys(["field_declaration", "constant_declaration"], _fields),
        "class_declaration": definition("class"),
        "enum_declaration": definition("enum"),
        "enum_constant": definition("field"),
        "module_declaration": definition("module"),
        "record_declaration": _record,
    }
)
METRICS = MetricNodes(
    function="(method_declaration body: (_)) (constructor_declaration) (compact_constructor_declaration)",
    decision=f'{C_FLOW} (enhanced_for_statement) "case" (catch_clause) (ternary_expression) {AND_OR}',
    comment="(line_comment) (block_comment)",
    imports="(import_declaration)",
)
REVIEW = ReviewNodes(
    loop="(for_statement) (enhanced_for_statement)",
    call="(method_invocation)",
    detail='(catch_clause) (assignment_expression operator: "+=")',
)
SECURITY = SecurityNodes(
    "java",
    call="method_invocation object_creation_expression annotation",
    assignment="variable_declarator assignment_expression",
    define="method_declaration constructor_declaration lambda_expression",
    scope="class_declaration",
    catch="catch_clause",
    imports="import_declaration",
)
ENTRY_POINTS = EntryPatterns(
    [
        ("void main", "main", r"^[ \t]*+(?>(?:(?:public|static|final) )+)void (?P<symbol>main)\s*+\("),
        ("Mapping", "route", SPRING_ROUTE),
    ]
)
LIBRARIES = (
    "Spring=org.springframework, Quarkus=io.quarkus, Micronaut=io.micronaut, Ktor=io.ktor,"
    "Hibernate=org.hibernate, Android=android androidx, JUnit=org.junit"
)
CASES = CaseRules(
    strings="(string_literal)",
    asserts=JVM_ASSERTS,
    declared=JVM_TEST + r"|\bpublic\s+void\s+test\w*\(\)",
    skipped=JVM_SKIP,
)
CUSTOMS = Customs(
    usual=Framework("JUnit", _MAVEN),
    signs=(
        Sign(r"pom\.xml", "testng", "TestNG", _MAVEN),
        Sign(r"pom\.xml", "", "JUnit", _MAVEN),
        Sign(_GRADLE, "kover", "JUnit", "./gradlew koverXmlReport"),
        Sign(
            _GRADLE, "", "JUnit", "./gradlew test jacocoTestReport # with the jacoco plugin and XML reports"
        ),
    ),
    in_tests={"JUnit": r"org\.junit", "Kotest": r"io\.kotest\.core", "TestNG": r"org\.testng"},
    fixed_test=_mirrored_test,
    tests_name_it=True,
)
