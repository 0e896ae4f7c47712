"""The names that Kotlin provides."""

from wideread.languages.tables import Builtins

BUILTINS = Builtins(
    everywhere=(
        "Any Array ArrayList Boolean Byte ByteArray Char CharSequence Collection Comparable Double "
        "Exception Float HashMap IllegalArgumentException IllegalStateException Int IntArray Iterable "
        "Lazy List Long Map MutableList MutableMap MutableSet Nothing NullPointerException Pair Regex "
        "Result Sequence Set Short String TODO Throwable Triple Unit also apply arrayOf check "
        "checkNotNull emptyList emptyMap error it lazy let listOf mapOf mutableListOf mutableMapOf "
        "mutableSetOf println repeat require requireNotNull run runCatching setOf takeIf use with"
    ),
    library=(
        "copy equals filter first firstOrNull flatMap forEach getOrElse getOrNull hashCode isEmpty java "
        "kotlin kotlinx map toList toString"
    ),
)
