"""Finding the lines of a Makefile that are meant as commands but lack their tab."""

import re

from wideread.languages import language_of

_NAME = re.compile(
    r"(?:^|/)(?:(?:gnu|bsd)?makefile(?:[-._][^/]*)?|kbuild|debian/rules|[^/]*\.(?:mk|mak|make|makefile))$",
    re.I,
)
# `Makefile.PL` is Perl, and `makefile.md` is about one.
_OTHER_LANGUAGE = re.compile(r"\.(?:pl|md|mdx|rst|txt|adoc|html|json|toml|ya?ml|xml|vim|j2)$", re.I)
_DEFINE = re.compile(r"\s*(?:(?:export|override)\s+)*define\s")
_CONDITIONAL = re.compile(r"\s*(?:(ifn?eq|ifn?def|if)\b|else\b|(endif)\b)")
_DIRECTIVE = re.compile(r"\s*(?:[-s]?include|(?:un)?export|override|private|undefine|vpath|load)\b")
_ASSIGNMENT = re.compile(r"\s*(?:(?:export|override)\s+)*[^\s:=]+(\s*)[:?+!]*=")
# A variable and then arguments, as in `$(CC) -o app app.c`. A call of one of make's functions has a space inside.
_PROGRAM_IN_A_VARIABLE = re.compile(r"[-@]?\$[({]\w+[)}]\s+[^\s:=$][^:=]*$")
_RULE_WITHOUT_A_RECIPE = re.compile(r"\.(?:PHONY|SUFFIXES|SILENT|PRECIOUS|SECONDARY|ONESHELL)\s*:")
_RULE = re.compile(r"(?:\$[({][^)}]*[)}]|[^:=])++:(?![:]*=)")


def is_makefile(path: str) -> bool:
    return bool(_NAME.search(path)) and not _OTHER_LANGUAGE.search(path) and language_of(path) is None


def lines_without_a_tab(text: str) -> list[int]:
    """Return the numbers, from 1, of a Makefile's lines that are meant as commands but lack their tab.

    Make stops at some of them. Others, such as `FOO=1 pytest`, it takes for an assignment or a rule, and
    then silently runs nothing.
    """
    if ".RECIPEPREFIX" in text:
        return []
    wrong = []
    is_in_recipe = is_in_define = is_continued = False
    depth = 0
    for number, line in enumerate(text.split("\n"), 1):
        was_continued, is_continued = is_continued, line.endswith("\\")
        if is_in_define or _DEFINE.match(line):
            is_in_define = line.strip() != "endef"
        elif was_continued or line.startswith("\t") or line.lstrip()[:1] in ("", "#"):
            continue
        elif conditional := _CONDITIONAL.match(line):
            depth += bool(conditional[1]) - bool(conditional[2])
        elif is_in_recipe and _is_a_command(line, is_conditional=depth > 0):
            wrong.append(number)
        else:
            is_in_recipe = bool(_RULE.match(line)) and not _RULE_WITHOUT_A_RECIPE.match(line)
    return wrong


def _is_a_command(line: str, *, is_conditional: bool) -> bool:
    """Judge a line below a rule. Makefiles indent their own statements with spaces, mostly in conditionals."""
    assignment = _ASSIGNMENT.match(line)
    if _PROGRAM_IN_A_VARIABLE.match(line) and not line.endswith("\\"):
        return True
    if not line[0].isspace():
        return not (assignment or _DIRECTIVE.match(line) or re.search(r"[:$\\]|^[.!@]\S+$|^[.!]", line))
    if assignment and assignment[1]:
        return False
    return not (is_conditional and (assignment or _DIRECTIVE.match(line) or re.match(r"\s*\$\(\w+ ", line)))
