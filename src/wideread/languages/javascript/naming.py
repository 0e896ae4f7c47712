"""The rules for names in JavaScript and TypeScript."""

from wideread.languages.naming import Naming

NAMING = Naming(
    reserved=(
        "arguments await break case catch class const continue debugger default delete do else enum eval "
        "export extends false finally for function if implements import in instanceof interface let new null "
        "package private protected public return static super switch this throw true try typeof undefined var "
        "void while with yield"
    ),
    form=r"#?(?:[^\W\d]|\$)[\w$]*",
    members_may_be_reserved=True,
    universal="constructor hasOwnProperty prototype toString valueOf __proto__",
    implemented=r"(?:toJSON|then|next|handleEvent)$",
    override_mark=r"\boverride\s",
    by_string=r"spyOn|stub|spy|mock|\bin\b",
    stub_ending=".d.ts",
)
