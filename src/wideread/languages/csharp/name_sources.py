"""Where C# uses a name, and where one can come from unseen."""

from wideread.languages.name_sources import NameSources, in_places, one_of

_OF_ANY_VALUE = (
    "Equals GetHashCode GetType MemberwiseClone ReferenceEquals ToString CompareTo Deconstruct Dispose HasFlag "
    "HasValue Value GetValueOrDefault Invoke Message InnerException StackTrace Data HResult Source"
)
NAME_SOURCES = NameSources(
    in_places(
        "argument array_type arrow_expression_clause as_expression assignment_expression await_expression base_list "
        "binary_expression cast_expression catch_declaration.type conditional_access_expression conditional_expression "
        "declaration_expression.type declaration_pattern.type element_access_expression foreach_statement.right "
        "foreach_statement.type generic_name if_statement initializer_expression interpolation invocation_expression "
        "is_expression is_pattern_expression lambda_expression.body lock_statement member_access_expression.expression "
        "method_declaration.returns nullable_type object_creation_expression parameter.type parenthesized_expression "
        "postfix_unary_expression prefix_unary_expression property_declaration.type return_statement switch_statement "
        "throw_statement type_argument_list typeof_expression variable_declaration.type variable_declarator.value "
        "yield_statement"
    ),
    provided=one_of(
        _OF_ANY_VALUE, "_ args value field var dynamic nint nuint global unmanaged notnull await Microsoft"
    ),
    members=one_of(_OF_ANY_VALUE),
    plain_bases="Object|object|Attribute|Exception|IDisposable|IEquatable|IComparable",
    # Any namespace that is opened can hold any type.
    unlisted=r"[A-Z][^(]*",
    makes_members=r"\bpartial\s+(?:class|struct|record|interface)\b",
    manifests=r".*\.(?:csproj|props|targets)|packages\.config",
    generators=r'Static="[tT]rue"',
)
