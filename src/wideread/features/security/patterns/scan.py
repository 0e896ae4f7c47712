"""Runs the rules that need no data flow over the files of a snapshot."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from wideread.domain.progress import Progress
from wideread.features.security.model import RuleHit, Scanned, ScanType, SecurityRule, Step
from wideread.features.security.patterns.matcher import book_of, match_file
from wideread.features.security.patterns.rulebook import patterns_of
from wideread.index.extract import Extractor
from wideread.languages import LANGUAGES, language_of

if TYPE_CHECKING:
    from wideread.index.index import Index

_WITHOUT_RULES = frozenset(language.name for language in LANGUAGES if not language.security)

PATTERNS = Extractor("security-patterns", match_file, _WITHOUT_RULES)


def scan_patterns(
    index: "Index", paths: Iterable[str], types: Collection[ScanType], progress: Progress
) -> Scanned:
    books = {path: book for path in paths if (book := book_of(path))}
    rules = {
        book: {pattern.rule.id: pattern.rule for pattern in patterns_of(book) if pattern.rule.type in types}
        for book in set(books.values())
    }
    extracted = index.extract([PATTERNS], books)
    scanned = Scanned()
    for path, book in books.items():
        progress.check()
        language = language_of(path)
        scanned.covered[language.name if language else book] = {rule.type for rule in rules[book].values()}
        matched = extracted[PATTERNS].get(path)
        if bound := matched["bound"] if matched else extracted.unparsed[path]:
            scanned.bounds.append(Step(path, 1, bound))
            if path in extracted.unparsed:
                scanned.abandoned.append(scanned.bounds[-1])
        for line, rule_id, severity, name in matched["hits"] if matched else ():
            if rule := rules[book].get(rule_id):
                graded = replace(rule, severity=severity)
                scanned.hits.append(
                    RuleHit(graded, path, line, _message(rule, name), usual_severity=rule.severity)
                )
    return scanned


def _message(rule: SecurityRule, name: str) -> str:
    return f"{rule.title} ({name})." if name.strip("?") else f"{rule.title}."
