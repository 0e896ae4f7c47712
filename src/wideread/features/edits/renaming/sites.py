"""Each place where a family's name stands: those that change, those that may have to, and those in text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from wideread.features.edits.renaming.family import Family
from wideread.features.edits.renaming.strings import IN_A_COMPONENT, doubt_about_text
from wideread.index.index import Index
from wideread.index.names.aliases import other_names_of
from wideread.index.names.definitions import Definition
from wideread.index.names.extractor import Occurrence
from wideread.index.names.judge import Verdict
from wideread.index.names.usages import Usage, usages_of
from wideread.languages import language_name, scripts_of
from wideread.languages.mentions import Mention

Part = Literal["whole", "key", "variable"]
"""Which side of a shorthand is meant. Any other word is meant as a whole."""
_UNRESOLVED = "It could not be resolved, and may be a usage."
_LOOKS_ALIKE = "It is a member of another type or object, whose shape may have to match."
_LONGEST_LINE = 160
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
    lending: list[Site] = field(default_factory=list)
    """The certain sites from which a member of a nameless type takes its name."""


def survey_of(family: Family, index: Index) -> Survey:
    survey, names = Survey(), family.names
    usages = usages_of(family.name, family.symbols, names, index.snapshot.files).usages
    reader = _Reader(family, usages)
    for path, occurrences in names.occurrences(family.name, None).items():
        file = names.resolved_file(path) if any(found.mentions for found in occurrences) else None
        if file and file.scoping.family == family.first.scoping.family:
            for found in occurrences:
                reader.add(file, found, survey)
    _add_the_rest(survey, usages, family, index)
    return survey


def _add_the_rest(survey: Survey, usages: list[Usage], family: Family, index: Index) -> None:
    """Sort the usages in text, in files that are not resolved, and by words other than the name."""
    judged = {(site.path, site.at) for site in (*survey.certain, *(doubt.site for doubt in survey.doubts))}
    changed_files = {site.path for site in survey.certain}
    # An alias is kept, but a word that the language derives from the name, such as a getter's, follows it.
    words = {family.name, *other_names_of(family.declarations, family.names)}
    for usage in usages:
        site = Site(usage.path, usage.at, usage.line, usage.word, usage.text)
        if usage.word not in words or (site.path, site.at) in judged:
            continue
        if usage.certainty == "certain":
            survey.certain += [site] if usage.word != family.name else []
        elif usage.certainty == "possible" and _can_reach(usage, family):
            is_judged = usage.scope and usage.word == family.name
            survey.doubts += [] if is_judged else [Doubt(site, _UNRESOLVED)]
        elif reason := doubt_about_text(usage, family, changed_files, index.snapshot):
            survey.doubts.append(Doubt(site, reason))
        else:
            survey.in_text.append(site)
    survey.doubts += _in_kebab_case(family, changed_files, index)


def _in_kebab_case(family: Family, changed_files: set[str], index: Index) -> Iterator[Doubt]:
    """A template may write `MyCard` as `my-card`. That is no word, so it has no position to change."""
    spelling = re.sub(r"(?<=.)(?=[A-Z])", "-", family.name).lower()
    if family.is_local or "-" not in spelling:
        return
    for path in filter(scripts_of, index.snapshot.files if family.owners else sorted(changed_files)):
        for number, line in enumerate(index.snapshot.load(path).lines, 1):
            if re.search(rf"[<:@\s]{re.escape(spelling)}(?![\w-])", line):
                yield Doubt(Site(path, -1, number, spelling, line.strip()[:_LONGEST_LINE]), IN_A_COMPONENT)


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
            survey.lending += [site for mention in mentions if mention.lends_its_name]
        elif alike := self._alike.get(place):
            survey.doubts.append(Doubt(site._replace(part=_key_in(mentions)), _LOOKS_ALIKE, alike))
        elif verdict:
            survey.doubts.append(Doubt(site, _UNRESOLVED))

    def _sides(
        self, scope: Definition, mentions: list[Mention], place: tuple[str, int]
    ) -> tuple[Verdict, Verdict]:
        """Judge a shorthand's key, and its variable, which a pattern declares and an object reads."""
        family, at, declared = self._family, place[1], self._declared.get(place)
        key = family.verdict(scope, mentions[0], at)
        if mentions[0].kind != "write":
            return key, "certain" if declared else None
        # The key of an object that we do not know may be a member, but it is not what a module defines.
        key = "certain" if declared else key if family.owners or key == "certain" else None
        return key, family.verdict(scope, mentions[1], at)

    def _second_look(self, scope: Definition, mentions: list[Mention], at: int) -> Verdict:
        """What is only possible for one member of the family can be certain for all of them together."""
        family = self._family
        is_exported = any(_COMMONJS.fullmatch(mention.chain) for mention in mentions)
        if is_exported and family.exported_by(scope.in_file[0]):
            return "certain"
        is_certain = any(family.verdict(scope, mention, at) == "certain" for mention in mentions)
        return "certain" if is_certain else "possible"


def _key_in(mentions: list[Mention]) -> Part:
    return "key" if mentions and mentions[0].is_shorthand else "whole"


def _places(found: Definition) -> Iterator[int]:
    yield found.scope.at
    yield from (binding.at for binding in found.bindings)
