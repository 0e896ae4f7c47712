"""Finds the known vulnerabilities of pinned packages, with OSV's service or a folder of its records."""

from collections.abc import Iterable

from wideread.domain.progress import Progress
from wideread.features.dependencies.advisories import folder, osv_api
from wideread.features.dependencies.advisories.merging import Advisory, Match, merge
from wideread.features.dependencies.advisories.ranges import Verdict, judge
from wideread.features.dependencies.advisories.records import Candidates
from wideread.features.dependencies.lookups.pins import (
    Looked,
    Pin,
    has_plain_version,
    name_problem,
    version_problem,
)
from wideread.features.dependencies.lookups.service import Service
from wideread.settings import Settings


def find_advisories(
    pins: Iterable[tuple[str, str, str | None]],
    settings: Settings,
    progress: Progress,
    *,
    fresh: bool = False,
) -> Looked[tuple[Advisory, ...]]:
    """A pin is clean only if it is in `found` with no advisories; it is then never in `unchecked`."""
    looked, asked = Looked[tuple[Advisory, ...]](), []
    for pin in dict.fromkeys(Pin(*pin) for pin in pins):
        if why := name_problem(pin) or (None if has_plain_version(pin) else version_problem(pin)):
            looked.leave(pin, why, settled=True)
        else:
            asked.append(pin)
    if settings.osv_dir:
        source = folder.candidates(asked, settings.osv_dir, settings.cache_dir, progress)
    else:
        service = Service("OSV", settings.osv_url, settings, progress, fresh=fresh)
        source = osv_api.candidates(asked, service, looked.notes)
    for pin, candidates in source.items():
        progress.check()
        advisories, gap = _match(pin, candidates)
        if gap:
            looked.leave(pin, gap, settled=not candidates.gap and bool(version_problem(pin)))
        if advisories or not gap:
            looked.found[pin] = advisories
    return looked


def _match(pin: Pin, candidates: Candidates) -> tuple[tuple[Advisory, ...], str | None]:
    matches, undecided = [], []
    for record in candidates.records:
        if record.withdrawn:
            continue
        entries = record.about(pin)
        verdict = judge(entries, pin.ecosystem, pin.version or "") if entries else Verdict(None)
        if verdict.affected or (verdict.affected is None and candidates.are_matched):
            matches.append(Match(record, verdict.fix))
        elif verdict.affected is None and entries:
            undecided.append(record.id)
    advisories = merge(matches, pin)
    reported = {name for advisory in advisories for name in (advisory.id, *advisory.aliases)}
    unread = min(set(undecided) - reported, default=None)
    doubt = unread and f"the versions that {unread} affects cannot be read"
    return advisories, candidates.gap or version_problem(pin) or doubt
