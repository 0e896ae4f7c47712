"""A member that is taken from a type of the project which lacks it."""

import re

from wideread.checks.wholeness.unknown.evidence import Evidence, Unknown, Word
from wideread.checks.wholeness.unknown.exports import missing_export
from wideread.index.names.definitions import Definition, Value
from wideread.languages import language_in, scopes
from wideread.languages.imports import Reach
from wideread.languages.name_sources import is_one

_NARROWS = re.compile(r"\b(?:isinstance|instanceof|is(?! (?:not )?None)|as|hasattr|match|AttributeError)\b")
_FOR_SUBCLASSES = re.compile(r"Mixin|Base|Abstract")
_REACH = 300
_CHECKED_BY_A_COMPILER = (".ts", ".tsx", ".kt")


def missing_member(word: Word, evidence: Evidence) -> Unknown | None:
    resolver, at = evidence.resolver, word.place.at
    receiver = resolver.meaning(word.scope, word.receiver, None, at)
    if receiver is None or not receiver.of or not receiver.is_sure or not _must_be_there(word, evidence):
        return None
    value, owner = resolver.meaning(word.scope, word.mention.chain, None, at), receiver.of[0]
    if owner.kind == "file" or (owner.kind == "module" and owner.scoping.module_tree):
        is_found = value or (is_one(evidence.sources.members, word.text) and owner.scoping.default_exports)
        return None if is_found else missing_export(owner, word.text, word.place.line, evidence)
    if value is None or value.kind != "missing" or is_one(evidence.sources.members, word.text):
        return None
    owner = value.of[0]
    if not owner.name or evidence.has_unseen_members(owner) or _may_have(owner, word, evidence):
        return None
    said = f"`{owner.name}` in {owner.path} has no member `{word.text}`"
    doubt = _added_from_outside(word, receiver, evidence) or _of_another_type(word, receiver, evidence)
    return Unknown(word.text, word.place.line, said, doubt, owner.name)


def _must_be_there(word: Word, evidence: Evidence) -> bool:
    """Where no compiler checks it, an assignment makes a member, and a key or `a?.b` only hopes for one."""
    if not word.scope.scoping.dynamic:
        return scopes.KEYWORDS not in word.steps and word.text not in ("self", "super")
    before = evidence.text(word.scope.path).encode("utf-8", "replace")[: word.place.at]
    # The index takes `list(items)` for `items`, so the text must end as the chain does.
    last = word.receiver.rpartition(".")[2]
    ending = re.escape(last.encode()) if last.isidentifier() else rb"(?:[)\]]|super)"
    return word.mention.kind != "write" and bool(re.search(ending + rb"!?\s*\.\Z", before[-_REACH:]))


def _may_have(owner: Definition, word: Word, evidence: Evidence) -> bool:
    """Return True if the value may be of a subtype that has the member, or other code may add it to the type."""
    name, scoping, hierarchy = word.text, word.scope.scoping, evidence.resolver.hierarchy
    if evidence.is_attached(name) or (scoping.unit == "folder" and evidence.unread_holder(name, owner.path)):
        return True
    # It can be there as another kind of thing than the syntax seems to ask for, or as a type that is embedded.
    for ancestor in hierarchy.ancestors(owner):
        embedded = [
            written.rpartition(".")[2] for written, _ in ancestor.scope.bases if scoping.structural_types
        ]
        if name in (*ancestor.children, *ancestor.scope.names, *embedded):
            return True
        if scoping.dynamic and _is_assigned_or_quoted(name, evidence.text_of(ancestor)):
            return True
    # An extension can be imported, or be held by a variable.
    if scoping.implicit_receivers and (
        evidence.resolver.modules.bound(word.scope.in_file[0], name)
        or any(name in scope.scope.names for scope in word.scope.outwards())
    ):
        return True
    declarations = (
        found for defined in evidence.index.names.definitions(name) for found in defined.declarations
    )
    return any(_may_belong_to(owner, found, evidence) for found in declarations)


def _is_assigned_or_quoted(name: str, text: str) -> bool:
    """The index does not know each way of making a member: in a callback, by a pattern, or with `??=`."""
    word = re.escape(name)
    return bool(re.search(rf"""\.{word}\b(?:[^\n;(]*[\]}})])?\s*[?|&]*=(?![=>])|['"]{word}['"]""", text))


def _may_belong_to(owner: Definition, member: Definition, evidence: Evidence) -> bool:
    hierarchy = evidence.resolver.hierarchy
    holder = hierarchy.owner_of(member)
    if holder is None:
        return bool(member.scope.receiver or (member.parent and member.parent.kind == "impl"))
    # A namesake can be the same type for another platform, or another part of it.
    is_related = holder.name == owner.name or owner in hierarchy.ancestors(holder)
    return is_related or holder.kind == "trait" or bool(member.scope.receiver)


def _added_from_outside(word: Word, receiver: Value, evidence: Evidence) -> str:
    scoping, owner = word.scope.scoping, receiver.of[0]
    links = evidence.imports_in_force(word.scope.path)
    has_libraries = any(link.reach is Reach.EXTERNAL for link in links)
    has_stars = any(link.reach is not Reach.INTERNAL and "*" in link.text for link in links)
    if owner.scoping is not scoping:
        return "the compiler of the other language may provide it"
    if scoping.module_tree and word.mention.kind == "call" and (has_libraries or has_stars):
        return "a trait from outside the project may provide it"
    if scoping.module_tree:
        return evidence.makes_names(owner.in_file[0])
    is_opened = has_stars or (scoping.has_usings and has_libraries)
    is_extended = scoping.imports_extensions and receiver.kind == "instance" and is_opened
    return "an extension from outside the project may provide it" if is_extended else ""


def _of_another_type(word: Word, receiver: Value, evidence: Evidence) -> str:
    """In these languages a value can be used as more than it was declared to be."""
    scope, owner, language = word.scope, receiver.of[0], language_in(word.scope.path)
    if language is None or not (scope.scoping.dynamic or scope.scoping.implicit_receivers):
        return ""
    is_own = word.receiver in ("self", "this", "cls") or receiver.kind == "super"
    if is_own and not scope.path.endswith(_CHECKED_BY_A_COMPILER):
        is_a_base = (
            receiver.kind == "super" or _FOR_SUBCLASSES.search(owner.name) or _is_extended(owner, evidence)
        )
        return "a subclass may provide it" if is_a_base else ""
    function = next((around for around in scope.outwards() if around.is_callable and around.name), scope)
    is_exact = word.receiver.endswith(scopes.CALL) or receiver.kind == "definition"
    is_narrowed = not is_exact and _NARROWS.search(evidence.text_of(function))
    # The index takes `list(items)` for `items`, so a member of a standard type may be right.
    is_standard = word.text in language.builtins().library.split()
    return "the value may be of another type there" if is_narrowed or is_standard else ""


def _is_extended(owner: Definition, evidence: Evidence) -> bool:
    return any(
        kind == "extends" and (path, place.at) != (owner.path, owner.scope.at)
        for path, place in evidence.places(owner.name)
        for kind, *_ in place.mentions or ()
    )
