"""Finding the quote of each `<cite>` tag in the real files."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from wideread.checks.places import bare_places
from wideread.checks.prose import Prose
from wideread.checks.quotes import Quote
from wideread.checks.references import MOST_OTHER_PLACES, Match, Reference, marked, problem
from wideread.checks.tags import written_path
from wideread.domain.markdown import code_span
from wideread.workspace.snapshot import Snapshot

_LINE_SUFFIX = re.compile(r"(?::|#L)\d+(?:-L?\d+)?$")


def references_in(prose: Prose, snapshot: Snapshot, sent: Collection[str] = ()) -> list[Reference]:
    """Return the tags and the bare places of a text, in its order. `sent` are the files that its writer saw."""
    found = [*_cites(prose, snapshot, set(sent)), *bare_places(prose, snapshot)]
    return sorted(found, key=lambda reference: reference.start)


def with_places(text: str, snapshot: Snapshot, sent: Collection[str] = ()) -> str:
    """Return a text with its tags written as places, and each place that does not exist marked."""
    prose = Prose(text)
    return marked(prose, references_in(prose, snapshot, sent))


def _cites(prose: Prose, snapshot: Snapshot, sent: set[str]) -> list[Reference]:
    tags = [Reference(*tag.span(), written_path(tag), (tag["quote"] or "").strip()) for tag in prose.cites]
    in_its_file = {key: _in_its_file(*key, snapshot) for key in {(tag.path, tag.quote or "") for tag in tags}}
    missed = {quote for (_, quote), (matches, _) in in_its_file.items() if not matches}
    elsewhere = _search_everywhere(missed, snapshot, sent)

    def found(tag: Reference, quote: str) -> Reference:
        matches, is_exact = in_its_file[tag.path, quote]
        if matches or elsewhere[quote]:
            return replace(
                tag, matches=tuple(matches or elsewhere[quote]), is_exact=bool(matches) and is_exact
            )
        detail = f"This text is neither in {code_span(tag.path or '?')} nor in any other file that was read."
        return replace(
            tag, problem=problem("unverified_quote", quote, detail if quote else "It quotes nothing.")
        )

    return [found(tag, tag.quote or "") for tag in tags]


def _in_its_file(written: str, text: str, snapshot: Snapshot) -> tuple[list[Match], bool]:
    """Return the places of a quote, and whether its path was whole. A shortened one is reported as moved."""
    named = snapshot.exactly(written) or snapshot.exactly(_LINE_SUFFIX.sub("", written))
    quote, paths = Quote(text), [named] if named else snapshot.find(written)
    return [Match(*match) for path in paths for match in quote.find(snapshot.load(path))], bool(named)


def _search_everywhere(texts: set[str], snapshot: Snapshot, sent: set[str]) -> defaultdict[str, list[Match]]:
    """Look for all the quotes in one pass over the files, starting with the files that the model saw."""
    quotes, found = {text: Quote(text) for text in texts}, defaultdict[str, list[Match]](list)
    for path in sorted(snapshot.files, key=lambda path: path not in sent) if quotes else ():
        file = snapshot.load(path)
        for text, quote in quotes.items():
            if len(found[text]) <= MOST_OTHER_PLACES:
                found[text] += map(Match._make, quote.find(file))
    return found
