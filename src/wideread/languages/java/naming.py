"""Java's rules for names."""

from wideread.languages.naming import Naming

NAMING = Naming(
    reserved=(
        "_ abstract assert boolean break byte case catch char class const continue default do double else "
        "enum extends false final finally float for goto if implements import instanceof int interface long "
        "native new null package private protected public return short static strictfp super switch "
        "synchronized this throw throws transient true try void volatile while"
    ),
    form=r"(?:[^\W\d]|\$)[\w$]*",
    universal="clone equals finalize getClass hashCode notify notifyAll toString wait",
    sought=r"(?:main|serialVersionUID|readObject|writeObject|readResolve|writeReplace)$",
    implemented=r"value$",
    override_mark=r"@Override\b",
    file_bears_its_name=True,
    callers=("Clojure", "Groovy", "Scala"),
)
