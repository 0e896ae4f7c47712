"""Each place where a family's name stands: those that change, those that may have to, and those in text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from wideread.features.edits.renaming.family import Family
from wideread.features.edits.renaming.strings import doubt_about_text
from wideread.index.index import Index
from wideread.index.names.aliases import other_names_of
from wideread.index.names.definitions import Definition
from wideread.index.names.extractor import Occurrence
from wideread.index.names.judge import Verdict
from wideread.index.names.usages import Usage, usages_of
from wideread.languages import language_name
from wideread.languages.mentions import Mention

Part = Literal["whole", "key", "variable"]
"""Which side of a shorthand is meant. Any other word is meant as a whole."""
_UNRESOLVED = "It could not be resolved, and may be a usage."
_LOOKS_ALIKE = "It is a member of another type or object, whose shape may have to match."
_COMMONJS = re.compile(r"(?:module\.)?exports\.[\w$]+")


class Site(NamedTuple):
    """One word in a file. `at` counts bytes, and is -1 in a file that has no syntax tree."""

    path: str
    at: int
    line: int
    word: str
    text: str
    part: Part = "whole"


class Doubt(NamedTuple):
    """A site that may have to change, with the reason."""

    site: Site
    reason: str
    declares: Definition | None = None
    """What would join the family if the site changed."""


@dataclass
class Survey:
    """All that is known of where a family's name stands."""

    certain: list[Site] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    in_text: list[Site] = field(default_factory=list)


def survey_of(family: Family, index: Index) -> Survey:
    survey, names = Survey(), family.names
    other_names = other_names_of(family.declarations, names)
    usages = usages_of(family.name, family.symbols, names, index.snapshot.files).usages
    reader = _Reader(family, usages)
    for path, occurrences in names.occurrences(family.name, None).items():
        file = names.resolved_file(path) if any(found.mentions for found in occurrences) else None
        for found in occurrences if file and file.scoping.family == family.first.scoping.family else ():
            assert file is not None
            reader.add(file, found, survey)
    judged = {(site.path, site.at) for site in (*survey.certain, *(doubt.site for doubt in survey.doubts))}
    changed_files = {site.path for site in survey.certain}
    # An alias is kept, but a word that the language derives from the name, such as a getter's, follows it.
    for usage in (usage for usage in usages if usage.word in (family.name, *other_names)):
        site = Site(usage.path, usage.at, usage.line, usage.word, usage.text)
        is_text = usage.certainty == "text" or not _can_reach(usage, family)
        if (site.path, site.at) in judged or (usage.scope and usage.word == family.name and not is_text):
            continue
        if is_text:
            if reason := doubt_about_text(usage, family, changed_files, index.snapshot):
                survey.doubts.append(Doubt(site, reason))
            else:
                survey.in_text.append(site)
        elif usage.certainty == "certain":
            survey.certain.append(site)
        else:
            survey.doubts.append(Doubt(site, _UNRESOLVED))
    return survey


def _can_reach(usage: Usage, family: Family) -> bool:
    """A word in a language that has no way to use the symbol, as in a shell script, is only text."""
    own = {language_name(found.path) for found in family.declarations}
    is_near = language_name(usage.path) in (*own, *family.naming.callers)
    return bool(usage.scope) or (is_near and not family.is_local)


class _Reader:
    """Sorts the occurrences in code of the family's own language."""

    def __init__(self, family: Family, usages: list[Usage]) -> None:
        self._family = family
        self._usages = {(usage.path, usage.at): usage for usage in usages if usage.word == family.name}
        self._declared = {(found.path, at): found for found in family.declarations for at in _places(found)}
        self._alike = {(found.path, found.scope.at): found for found in family.look_alikes()}

    def add(self, file: Definition, found: Occurrence, survey: Survey) -> None:
        place = file.path, found.at
        site = Site(*place, found.line, self._family.name, found.text)
        mentions = [Mention(*mention) for mention in found.mentions or ()]
        scope, usage = file.scope_at(found.at), self._usages.get(place)
        if mentions and mentions[0].is_shorthand:
            key, variable = self._sides(scope, mentions, place)
            if variable == "certain" or key == "certain":
                part: Part = "whole" if key == variable else "key" if key == "certain" else "variable"
                survey.certain.append(site._replace(part=part))
            verdict: Verdict = "possible" if "possible" in (key, variable) else None
            site = site._replace(part="key" if key == "possible" else "variable")
        elif place in self._declared or (usage and usage.certainty == "certain"):
            verdict = "certain"
        elif usage and usage.certainty == "possible":
            verdict = self._second_look(scope, mentions, found.at)
        else:
            verdict = None
        if verdict == "certain":
            survey.certain.append(site)
        elif alike := self._alike.get(place):
            survey.doubts.append(Doubt(site._replace(part=_key_in(mentions)), _LOOKS_ALIKE, alike))
        elif verdict:
            survey.doubts.append(Doubt(site, _UNRESOLVED))

    def _sides(
        self, scope: Definition, mentions: list[Mention], place: tuple[str, int]
    ) -> tuple[Verdict, Verdict]:
        """Judge a shorthand's key, and its variable, which a pattern declares and an object reads."""
        family, at, declared = self._family, place[1], self._declared.get(place)
        is_an_object = mentions[0].kind == "write"
        if declared and is_an_object:
            key: Verdict = "certain"
        else:
            key = self._on(scope, mentions[0], at)
        if is_an_object:
            return key, family.verdict(scope, mentions[1], at)
        return key, "certain" if declared else None

    def _second_look(self, scope: Definition, mentions: list[Mention], at: int) -> Verdict:
        if any(_COMMONJS.fullmatch(mention.chain) for mention in mentions) and self._family.exported_by(
            scope.in_file[0]
        ):
            return "certain"
        verdicts = {self._on(scope, mention, at) for mention in mentions}
        if "certain" in verdicts:
            return "certain"
        return None if all(self._is_only_a_key(scope, mention) for mention in mentions) else "possible"

    def _on(self, scope: Definition, mention: Mention, at: int) -> Verdict:
        verdict = self._family.verdict(scope, mention, at)
        return None if verdict == "possible" and self._is_only_a_key(scope, mention) else verdict

    def _is_only_a_key(self, scope: Definition, mention: Mention) -> bool:
        """A shorthand's key in an object that we do not know may be a member, but not what a module defines."""
        return mention.is_shorthand and mention.kind == "write" and not self._family.owners


def _key_in(mentions: list[Mention]) -> Part:
    return "key" if mentions and mentions[0].is_shorthand else "whole"


def _places(found: Definition) -> Iterator[int]:
    yield found.scope.at
    yield from (binding.at for binding in found.bindings)
