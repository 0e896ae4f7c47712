"""Both scanners of code, run over one parse, and what neither of them covers."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from wideread.domain.progress import Progress
from wideread.features.security.finding import Finding, from_hit
from wideread.features.security.flow.extractor import family_of
from wideread.features.security.flow.scan import FLOW, scan_flows
from wideread.features.security.model import Scanned, ScanType, Step
from wideread.features.security.patterns.matcher import book_of
from wideread.features.security.patterns.rulebook import patterns_of
from wideread.features.security.patterns.scan import PATTERNS, scan_patterns
from wideread.index.imports.extractor import IMPORTS
from wideread.index.index import Index
from wideread.languages import language_name, language_of

NEED_NO_PARSER: tuple[ScanType, ...] = ("secrets", "components")
_SQL_AND_COMMANDS = {89, 78}


@dataclass(frozen=True)
class Language:
    name: str
    files: int
    has_flow: bool
    unchecked: list[ScanType]
    """Of the types asked for, those with no rule."""


@dataclass
class CodeScan:
    findings: list[Finding] = field(default_factory=list)
    languages: list[Language] = field(default_factory=list)
    covered: set[ScanType] = field(default_factory=set)
    """The types that have a rule for any of the files."""
    bounds: list[Step] = field(default_factory=list)
    unparsed: list[str] = field(default_factory=list)
    abandoned: list[Step] = field(default_factory=list)
    """In files that were parsed."""
    with_errors: list[str] = field(default_factory=list)

    def checks(self, path: str, kind: ScanType) -> bool:
        """Return True if the file was searched for the main flaws of that type."""
        language, name = language_of(path), language_name(path)
        if language is None or path in self.unparsed:
            return False
        if kind == "injection" and not _knows_injection(path):
            return False
        return any(known.name == name and kind not in known.unchecked for known in self.languages)


def _knows_injection(path: str) -> bool:
    """A rule about queries says nothing of commands, so it takes both."""
    book = book_of(path)
    return book is not None and {pattern.rule.cwe for pattern in patterns_of(book)} >= _SQL_AND_COMMANDS


def scan_code(
    index: Index, paths: Sequence[str], types: Collection[ScanType], progress: Progress
) -> CodeScan:
    if set(types) <= set(NEED_NO_PARSER):
        return CodeScan()
    followed = [path for path in paths if family_of(path)]
    extracted = index.extract([FLOW, PATTERNS, IMPORTS], followed)
    progress.report("Matching rules", 36)
    matched = scan_patterns(index, paths, types, progress)
    scans = [matched]
    if followed:
        progress.report("Following input through the code", 38)
        scans.append(scan_flows(index, followed, types, progress))
    unparsed = {*extracted.unparsed, *(each.path for each in matched.abandoned)}
    return CodeScan(
        [from_hit(hit) for scan in scans for hit in scan.hits],
        list(_languages(paths, set(followed), types, scans)),
        {kind for scan in scans for kinds in scan.covered.values() for kind in kinds},
        sorted({bound for scan in scans for bound in scan.bounds}),
        sorted(unparsed),
        sorted(each for scan in scans for each in scan.abandoned if each.path not in unparsed),
        sorted(extracted.syntax_errors),
    )


def _languages(
    paths: Sequence[str], followed: set[str], types: Collection[ScanType], scans: list[Scanned]
) -> Iterator[Language]:
    """The commonest first. A style sheet has nothing to miss."""
    names = {path: name for path in paths if (name := language_name(path)) and name != "CSS"}
    samples = {name: path for path, name in names.items()}
    for name, count in Counter(names.values()).most_common():
        parser = language_of(samples[name])
        keys = (parser.name, family_of(samples[name]) or "") if parser else ()
        covered = {kind for scan in scans for key in keys for kind in scan.covered.get(key, ())}
        unchecked = [kind for kind in types if kind not in covered and kind not in NEED_NO_PARSER]
        yield Language(name, count, samples[name] in followed, unchecked)
