"""A name that stands alone, and that no scope around it binds."""

import re
from difflib import get_close_matches
from functools import cache

from wideread.checks.wholeness.unknown.evidence import Evidence, Unknown, Word
from wideread.checks.wholeness.unknown.exports import may_have_more, opened_in_a_tree
from wideread.index.imports.graph import Import
from wideread.index.names.definitions import Definition
from wideread.languages import is_code, language_in
from wideread.languages.imports import Reach
from wideread.languages.mentions import IMPORTED
from wideread.languages.name_sources import is_one
from wideread.languages.parse import keywords_of
from wideread.languages.record import Language
from wideread.languages.scopes import TYPE, UNKNOWN

UNLISTED, GENERATED = "the platform or a library may provide it", "the build may provide it"
_ALIKE = 0.85
_STRINGS_AND_COMMENTS = re.compile(r'".*?"|//.*')


def unbound(word: Word, evidence: Evidence) -> Unknown | None:
    name, scope = word.text, word.scope
    language = language_in(scope.path)
    if language is None or name in _built_in(language) or is_one(evidence.sources.provided, name):
        return None
    # The index takes a name that nothing binds for the language's own.
    value = evidence.resolver.meaning(scope, word.mention.chain, None, word.place.at)
    if value and (value.means or (value.kind, value.name, value.standard) != ("external", name, True)):
        return None
    declared = scope.declared(name).get(word.place.at)
    if (declared and not _is_a_key(declared)) or _is_imported(word, evidence):
        return None
    if word.place.at not in evidence.uses(scope.path, name):
        return None
    if _may_be_declared(word, evidence) or _may_be_a_global(word, evidence):
        return None
    meant = _likely_meant(word, evidence)
    said = f"`{name}` is not defined, imported or built in" + (f" (`{meant}` is)" if meant else "")
    doubt = _doubt(word, evidence)
    is_ordinary = (
        _is_usually_unseen(word, evidence) and not meant and not _is_defined_elsewhere(word, evidence)
    )
    return Unknown(name, word.place.line, said, doubt, is_ordinary=bool(doubt) and is_ordinary)


@cache
def _built_in(language: Language) -> set[str]:
    return {*language.builtins().everywhere.split(), *keywords_of(language)}


def _is_imported(word: Word, evidence: Evidence) -> bool:
    """An import binds its name even if we cannot follow it. `import a.b` binds `a`."""
    scope = word.scope
    functions = [
        range(around.scope.line, around.scope.end_line + 1) for around in scope.outwards() if around.parent
    ]
    return word.text in evidence.index.imports.roots.get(scope.path, ()) or any(
        local.partition(".")[0] == word.text
        for statement in evidence.imports_in_force(scope.path)
        if not statement.in_function or any(statement.line in lines for lines in functions)
        for _, local in statement.names
        if "." not in local or scope.scoping.dynamic
    )


def _may_be_declared(word: Word, evidence: Evidence) -> bool:
    """Return True unless each place of the word in its file is a use, or a declaration that is out of reach.

    The syntax is a second witness: a way of declaring a name that the index does not know is no use.
    """
    file, name = word.scope.in_file[0], word.text
    declared = file.declared(name)
    if any(scope.is_callable and name in scope.scope.names for scope in word.scope.outwards()):
        return True
    for _, place in evidence.places(name, [file.path]):
        if found := declared.get(place.at):
            if not _is_a_key(found) and _may_reach(found, word.scope):
                return True
        elif place.at not in evidence.uses(file.path, name):
            chains = (chain for _, chain, _, in_comment, *_ in place.mentions or () if not in_comment)
            if any(_may_declare(chain, name) for chain in chains):
                return True
    return False


def _may_declare(chain: str, name: str) -> bool:
    """A member, a key or a label of the same name declares nothing, but a token in a macro may."""
    return chain == UNKNOWN or (chain.startswith((name, IMPORTED)) and f".{name}" not in chain)


def _is_a_key(declaration: Definition) -> bool:
    """`{ name }` declares a member of its object, and uses the variable."""
    return bool(declaration.parent and declaration.parent.kind == "object" and declaration.scoping.dynamic)


def _may_reach(declaration: Definition, user: Definition) -> bool:
    holder, around = declaration.parent, list(user.outwards())
    if holder is None or not (holder.is_callable or holder.is_type):
        return True
    if holder.is_type and holder.scoping.dynamic and declaration.kind != "type parameter":
        # A method that forgets `self.` does not see the members of its class.
        return holder in around and not any(scope.is_callable and scope.parent is holder for scope in around)
    return holder in around or holder.is_type or (holder.kind == "constructor" and not holder.scoping.dynamic)


def _may_be_a_global(word: Word, evidence: Evidence) -> bool:
    """Return True if another file may give the name to this one with no import."""
    name, scoping, names = word.text, word.scope.scoping, evidence.index.names
    if not scoping.dynamic:
        # A class can be written in a language that we do not read, or lie in a file that we did not.
        namesakes = (path for path in evidence.stems.get(name, ()) if is_code(path) and name[0].isupper())
        return not all(map(names.resolved_file, namesakes)) or bool(
            evidence.unread_holder(name, word.scope.path)
        )
    makes_a_global = re.compile(evidence.sources.makes_a_global.replace("NAME", re.escape(name)))
    for path, place in evidence.places(name):
        if makes_a_global.search(place.text):
            return True
        file = names.resolved_file(path) if scoping.default_exports else None
        if file and file.scoping is scoping and (found := file.declared(name).get(place.at)):
            is_ambient = path.endswith(".d.ts") or "declare global" in evidence.text(path)
            if is_ambient or (_is_a_script(path, evidence) and found.parent is file):
                return True
    return False


def _is_a_script(path: str, evidence: Evidence) -> bool:
    """Such a file shares its top-level names with the others on its page."""
    return not re.search(r"\b(?:import|export|exports|require)\b|<script", evidence.text(path))


def _likely_meant(word: Word, evidence: Evidence) -> str:
    """Return a name in reach that is spelled almost the same."""
    scope, modules = word.scope, evidence.resolver.modules
    holders = [*scope.outwards(), *modules.package_of(scope.in_file[0])]
    known = {name for holder in holders for name in (*holder.children, *holder.scope.names)}
    known |= {local for statement in evidence.imports_in_force(scope.path) for _, local in statement.names}
    known |= set() if scope.scoping.dynamic else {stem for stem in evidence.stems if stem[:1].isupper()}
    # A type is often named for a variable, and the other way round.
    alike = sorted(name for name in known if name[:1] == word.text[0] and name != word.text)
    return next(iter(get_close_matches(word.text, alike, 1, _ALIKE)), "")


def _is_usually_unseen(word: Word, evidence: Evidence) -> bool:
    """Return True where most right names are unknown to us too, so that one more is no news."""
    scoping = word.scope.scoping
    is_unlisted = is_one(evidence.sources.unlisted, word.mention.chain) and not scoping.module_tree
    return is_unlisted or scoping.implicit_receivers


def _is_defined_elsewhere(word: Word, evidence: Evidence) -> bool:
    definitions = (
        found for defined in evidence.index.names.definitions(word.text) for found in defined.declarations
    )
    return any(
        found.names_a_type and _is_at_the_top(found) and found.scoping is word.scope.scoping
        for found in definitions
    )


def _is_at_the_top(definition: Definition) -> bool:
    return bool(definition.parent and definition.parent.kind in ("file", "namespace"))


def _doubt(word: Word, evidence: Evidence) -> str:
    file, scoping = word.scope.in_file[0], word.scope.scoping
    if doubt := evidence.makes_names(file) or _opened_unseen(word, evidence):
        return doubt
    if evidence.is_generating and scoping.dynamic:
        return "the build may add an import for it"
    is_capitalised = word.text[0].isupper()
    for scope in word.scope.outwards() if scoping.implicit_this else ():
        if scope.is_type and evidence.has_unseen_members(scope):
            return "it may be inherited or generated"
        has_a_receiver = scope.scope.receiver or (scope.parent and not scope.name)
        if scoping.implicit_receivers and has_a_receiver and not is_capitalised:
            return "it may be a member of a receiver"
    is_on_a_page = file.path.endswith(".js") and evidence.has_pages and _is_a_script(file.path, evidence)
    if is_on_a_page or file.path.endswith(".kts"):
        return "whatever runs this script may provide it"
    if evidence.is_generating and is_capitalised:
        return GENERATED
    lacks_its_import = (
        scoping.default_exports and TYPE in word.steps and _is_defined_elsewhere(word, evidence)
    )
    return UNLISTED if is_one(evidence.sources.unlisted, word.mention.chain) and not lacks_its_import else ""


def _opened_unseen(word: Word, evidence: Evidence) -> str:
    """Return which import may bring the name in without spelling it out, or nothing."""
    scope, scoping = word.scope, word.scope.scoping
    if scoping.module_tree:
        return opened_in_a_tree(list(scope.outwards()), evidence)
    # In Java and C#, a method or a variable comes in only by a static import.
    needs_static = scoping.implicit_this and not scoping.implicit_receivers and not word.text[0].isupper()
    for statement in evidence.imports_in_force(scope.path):
        is_static, is_ours = " static " in statement.text, statement.reach is Reach.INTERNAL
        if scoping.has_usings:
            is_unseen = is_static and not is_ours and word.text[0].isupper()
        elif statement in evidence.stars(scope):
            opened = evidence.resolver.modules.file_of(statement)
            is_unseen = (is_static or not needs_static) and not (
                opened and not may_have_more(opened, evidence)
            )
        else:
            is_unseen = scoping.structural_types and _may_be_named(word, statement, evidence)
        if is_unseen and statement.form != "reexport":
            return f"`{statement.text}` may provide it"
    return ""


def _may_be_named(word: Word, statement: Import, evidence: Evidence) -> bool:
    """A Go package need not be named for the end of its path. If no code uses that name, it has another."""
    local = statement.names[0].local
    if statement.reach is Reach.STANDARD or local == "_" or not word.text.islower():
        return False
    code = _STRINGS_AND_COMMENTS.sub("", evidence.text(word.scope.path))
    return not re.search(rf"\b{re.escape(local)}\.\w", code)
