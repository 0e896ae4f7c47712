"""Finding the names and paths in backticks that the project does not have."""

import re
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from wideread.checks.english import is_not_claimed
from wideread.checks.members import surely_lacks
from wideread.checks.places import looks_like_a_file
from wideread.checks.prose import Code, Prose, Sentence
from wideread.checks.references import Flaw, Reference, problem
from wideread.checks.spans import chain_in, is_a_path
from wideread.checks.tags import attributes_of
from wideread.checks.vocabulary import Vocabulary
from wideread.domain.markdown import code_span
from wideread.index.index import Index

# A commit's hash, an abbreviation, a single letter, or the start or end of a family of names.
_NO_NAME = re.compile(r"(?=.*\d)[0-9a-f]{7,40}|[A-Z0-9]{2,5}|.|.*[^_]_")
_INSTALLED = ("node_modules", "site-packages", ".venv", "venv")
_LINK = re.compile(r"\[[^\[\]`\n]{0,200}\]\((?P<path>[\w.][\w./-]{0,250})\)")
# "Jinja's `X`", and "`X` from Jinja"
_OF_A_LIBRARY = re.compile(r"(?P<before>\w+)(?:'s?(?: \w+)?)? $")
_FROM_A_LIBRARY = re.compile(r"(?:\w+ )?\(?(?:from|of|in) (?:the )?`?(?P<after>\w+)")


class _Mention(NamedTuple):
    """A span that claims a name or a path to be in the project."""

    span: Code
    sentence: Sentence
    words: list[str]
    """The words of a name, or the whole of a path."""
    is_a_path: bool


def unknown_names(
    prose: Prose, references: list[Reference], vocabulary: Vocabulary, index: Index
) -> Iterator[Flaw]:
    mentions = [found for found in _mentions(prose, references) if not _is_plainly_known(found, vocabulary)]
    lacking = vocabulary.lacking(word for mention in mentions for word in mention.words)
    lacking -= _not_claimed(prose, mentions)
    lacks = cache(partial(surely_lacks, index=index))
    for mention in mentions:
        span, words = mention.span, mention.words
        unknown = [word for word in words if word in lacking and not vocabulary.is_provided(word)]
        if mention.is_a_path and unknown:
            detail = "No file that was read has this path, or mentions it."
            yield Flaw(problem("unknown_path", span.text, detail), span.end)
        elif unknown and not _is_of_a_library(mention, vocabulary, index):
            detail = f"No file that was read has the word {' or '.join(map(code_span, unknown))}."
            yield Flaw(problem("unknown_name", span.text, detail), span.end)
        elif _names_a_member(mention, vocabulary) and (owner := lacks(*words[-2:])):
            detail = f"{code_span(words[-2])} has no member {code_span(words[-1])}, and inherits none."
            yield Flaw(problem("unknown_name", span.text, detail, owner), span.end, (owner.path,))


def _mentions(prose: Prose, references: list[Reference]) -> Iterator[_Mention]:
    in_places = {at for found in references if found.quote is None for at in range(found.start, found.end)}
    for link in _LINK.finditer(prose.running):
        if looks_like_a_file(link["path"]) and not prose.is_in_a_span(link.start()):
            span = Code(*link.span(), link["path"])
            yield _Mention(span, prose.sentence_at(span.start), [span.text], is_a_path=True)
    for sentence in prose.sentences:
        for span in (span for span in sentence.spans if span.end - 2 not in in_places):
            path, _, name = span.text.partition("::")
            if is_a_path(path):
                yield _Mention(span, sentence, [path], is_a_path=True)
            if words := [
                word
                for word in chain_in(name if is_a_path(path) else span.text)
                if not _NO_NAME.fullmatch(word)
            ]:
                yield _Mention(span, sentence, words, is_a_path=False)


def _is_plainly_known(mention: _Mention, vocabulary: Vocabulary) -> bool:
    if not mention.is_a_path:
        return all(map(vocabulary.is_provided, mention.words))
    path = re.sub(r"^(?:\.\./)+", "", mention.words[0])
    folder, suffix = path.partition("/")[0], path[path.rfind(".") :]
    if path.startswith(".") and path == suffix:
        return True  # It is an extension, or a member such as `.json`.
    # With no extension, it is as likely to be a route, a media type or a branch, unless it starts in our folders.
    if not (looks_like_a_file(path) or path.endswith("/") or vocabulary.has_path(folder)) or "..." in path:
        return True
    if folder in _INSTALLED and not vocabulary.has_path(folder):
        return True  # The libraries are not installed here.
    as_a_module = path.removesuffix(suffix).replace(".", "/") + suffix
    return any(map(vocabulary.has_path, (path, as_a_module)))


def _not_claimed(prose: Prose, mentions: list[_Mention]) -> set[str]:
    """A name that is proposed or denied once is meant so wherever else it stands."""
    tagged = (attributes_of(tag).get("name", "") for tag in prose.claims if tag["kind"] == "new")
    return {
        *(word for names in tagged for word in [*re.findall(r"\w+", names), *re.split(r"[, ]+", names)]),
        *(word for found in mentions if is_not_claimed(found.span, found.sentence) for word in found.words),
    }


def _is_of_a_library(mention: _Mention, vocabulary: Vocabulary, index: Index) -> bool:
    """Return True for a name that is reached through a library's, or that is said to be from one."""
    span, sentence, (first, *rest) = mention.span, mention.sentence, mention.words
    said = (_OF_A_LIBRARY.search(sentence.before(span)), _FROM_A_LIBRARY.match(sentence.after(span)))
    if any(found and vocabulary.is_a_package(found[1]) for found in said):
        return True
    is_ours = index.definitions(first) or first in ("self", "this", "super", "cls")
    return bool(rest) and not is_ours and (vocabulary.is_provided(first) or vocabulary.is_imported(first))


def _names_a_member(mention: _Mention, vocabulary: Vocabulary) -> bool:
    words = mention.words
    return (
        len(words) > 1
        and words[-2][0].isupper()
        and not vocabulary.is_provided(words[-1])
        and words[-1] not in vocabulary.past
        and not is_not_claimed(mention.span, mention.sentence)
    )
