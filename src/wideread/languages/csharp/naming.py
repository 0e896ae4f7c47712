"""C#'s rules for names."""

from wideread.languages.naming import Naming

NAMING = Naming(
    reserved=(
        "abstract as base bool break byte case catch char checked class const continue decimal default "
        "delegate do double else enum event explicit extern false finally fixed float for foreach goto if "
        "implicit in int interface internal is lock long namespace new null object operator out override "
        "params private protected public readonly ref return sbyte sealed short sizeof stackalloc static "
        "string struct switch this throw true try typeof uint ulong unchecked unsafe ushort using virtual "
        "void volatile while"
    ),
    universal="Equals GetHashCode GetType MemberwiseClone ToString",
    sought=r"Main$",
    implemented=r"(?:Add|Current|Deconstruct|Dispose|DisposeAsync|GetAwaiter|GetEnumerator|MoveNext)$",
    override_mark=r"\boverride\s",
    has_keyword_arguments=True,
    callers=("F#",),
)
