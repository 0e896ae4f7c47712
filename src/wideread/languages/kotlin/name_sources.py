"""Where Kotlin uses a name, and where one can come from unseen."""

from wideread.languages.java.builtins import BUILTINS as OF_JAVA
from wideread.languages.java.name_sources import (
    JAVA_LANG,
    JVM_GENERATORS,
    JVM_MANIFESTS,
    JVM_MEMBERS,
    JVM_PLAIN_BASES,
)
from wideread.languages.name_sources import NameSources, in_places, one_of

_OF_ANY_VALUE = (
    r"also apply let run runCatching takeIf takeUnless to use javaClass java copy component\d+ entries invoke "
    "serializer Companion INSTANCE message cause stackTrace\\w* isInitialized coerce\\w+ rangeTo"
)
NAME_SOURCES = NameSources(
    in_places(
        "as_expression assignment binary_expression block call_expression function_body if_expression in_expression "
        "index_expression interpolation is_expression lambda_literal navigation_expression property_declaration "
        "range_expression return_expression spread_expression throw_expression unary_expression user_type "
        "value_argument when_entry when_subject while_statement"
    ),
    provided=one_of(
        JAVA_LANG,
        OF_JAVA.everywhere,
        JVM_MEMBERS,
        _OF_ANY_VALUE,
        r"_ field null true false break continue kotlin kotlinx suspend dynamic \w+Of(?:NotNull|Nulls)? "
        r"(?:build|empty)[A-Z]\w+ assert print readln readLine sequence generateSequence iterator synchronized "
        r"compare(?:By|Values)\w* enumValues Jvm\w+ "
        r"U?(?:Byte|Short|Int|Long|Float|Double|Char|Boolean)(?:Array|Range)? "
        r"Mutable[A-Z]\w+ (?:Linked)?Hash(?:Map|Set) Annotation\w* Comparator Iterator NoSuchElementException OptIn "
        "PublishedApi ReplaceWith Retention Suppress Target Throws Volatile",
    ),
    members=one_of(JVM_MEMBERS, _OF_ANY_VALUE),
    plain_bases=JVM_PLAIN_BASES,
    unlisted=r"[A-Z].*|.*\.\(",
    makes_members=r"\b(?:expect|actual|external)\s|@Parcelize",
    manifests=JVM_MANIFESTS,
    generators=JVM_GENERATORS,
)
