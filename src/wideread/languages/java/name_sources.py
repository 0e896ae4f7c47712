"""Where Java uses a name, and where one can come from unseen."""

from wideread.languages.mentions import Spot
from wideread.languages.name_sources import NameSources, in_places, one_of

JVM_MANIFESTS = r"pom\.xml|.*\.gradle(?:\.kts)?|.*\.versions\.toml|BUILD(?:\.bazel)?|build\.xml"
JVM_GENERATORS = (
    r"(?i)annotationProcessor|\bk(?:apt|sp)\b|protobuf|antlr|com\.android|android[ .]*[{a]"
    r"|avro|openapi|jaxb|jooq|javacc\b|sqldelight"
    r"|auto-value|immutables|dagger|querydsl|buildconfig"
)
JAVA_LANG = one_of(
    "Appendable ClassValue IO InheritableThreadLocal Module ModuleLayer Package ProcessHandle Readable "
    "RuntimePermission ScopedValue SecurityManager StackTraceElement StackWalker StrictMath ThreadDeath ThreadGroup "
    "(?:AbstractMethod|BootstrapMethod|ClassCircularity|ClassFormat|ExceptionInInitializer|IllegalAccess"
    "|IncompatibleClassChange|Instantiation|Internal|Linkage|NoClassDefFound|NoSuchField|NoSuchMethod|Unknown"
    "|UnsatisfiedLink|UnsupportedClassVersion|Verify|VirtualMachine)Error "
    "(?:ArrayStore|CloneNotSupported|EnumConstantNotPresent|IllegalAccess|IllegalCaller|IllegalMonitorState"
    "|IllegalThreadState|Instantiation|LayerInstantiation|Match|NegativeArraySize|NoSuchField|NoSuchMethod"
    "|ReflectiveOperation|StringIndexOutOfBounds|TypeNotPresent|WrongThread)Exception",
    "java javax jakarta jdk sun com org net io android androidx",
)
JVM_MEMBERS = one_of(
    "class this super new length clone equals finalize getClass hashCode notify notifyAll toString wait "
    "values valueOf name ordinal compareTo getDeclaringClass annotationType close run "
    "get(?:Localized)?Message getCause initCause (?:get|set|print|fillIn)StackTrace (?:add|get)Suppressed"
)
JVM_PLAIN_BASES = one_of(
    "Object Any Serializable Cloneable Comparable (?:Auto)?Closeable Runnable",
    "Throwable (?:Runtime|IO)?Exception",
)
_in_an_expression = in_places(
    "annotation.name argument_list array_access array_creation_expression array_initializer array_type "
    "assert_statement assignment_expression binary_expression cast_expression catch_type class_literal "
    "enhanced_for_statement.type enhanced_for_statement.value field_access.object field_declaration.type "
    "formal_parameter.type generic_type instanceof_expression.left instanceof_expression.right "
    "lambda_expression.body local_variable_declaration.type marker_annotation method_declaration.type "
    "method_invocation method_reference object_creation_expression parenthesized_expression resource.type "
    "return_statement spread_parameter superclass ternary_expression throw_statement throws type_arguments "
    "type_bound type_list unary_expression update_expression variable_declarator.value wildcard"
)


def _is_a_use(spot: Spot) -> bool:
    if spot.parent.type == "scoped_type_identifier":
        return spot.word[0].isupper()
    # A package starts a full name, as `okio` does in `okio.Buffer.EMPTY`. So can the class in `outer.new Inner()`.
    is_a_package = spot.parent.type == spot.around[1].type == "field_access" and spot.word.islower()
    is_a_member = spot.parent.type == "object_creation_expression" and spot.parent.children[0].type != "new"
    return _in_an_expression(spot) and not is_a_package and not is_a_member


NAME_SOURCES = NameSources(
    _is_a_use,
    provided=one_of(JAVA_LANG, JVM_MEMBERS, "var _"),
    members=JVM_MEMBERS,
    plain_bases=JVM_PLAIN_BASES,
    makes_names=r"^import (?:lombok\b|module )",
    makes_members=r"@(?:lombok\.|Data|Value|Getter|Setter|\w*Builder|With|Delegate|Accessors|\w+ArgsConstructor)",
    manifests=JVM_MANIFESTS,
    generators=JVM_GENERATORS,
)
