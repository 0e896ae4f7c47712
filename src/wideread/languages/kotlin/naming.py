"""Kotlin's rules for names."""

from wideread.languages.naming import Naming

_OPERATORS = (
    r"component\d+|compareTo|contains|dec|div|get|getValue|hasNext|inc|invoke|iterator|minus|next|not|plus|"
    r"provideDelegate|rangeTo|rangeUntil|rem|set|setValue|times|unaryMinus|unaryPlus|\w+Assign"
)

NAMING = Naming(
    reserved=(
        "_ as break class continue do else false for fun if in interface is null object package return super "
        "this throw true try typealias typeof val var when while"
    ),
    universal="equals hashCode toString",
    sought=r"main$",
    implemented=rf"(?:{_OPERATORS})$",
    override_mark=r"\boverride\s",
    marks_all_overrides=True,
    has_keyword_arguments=True,
    callers=("Clojure", "Groovy", "Scala"),
)
