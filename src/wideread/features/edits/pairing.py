"""Telling which rejected edit each edit of a repair answers, as a model does not say so."""

import re
from collections import defaultdict

from wideread.features.edits.checks.tags import as_tag
from wideread.features.edits.model import EditBlock, Reason, Rejection

_ALIKE = 0.5
_EDIT_MARKER = re.compile(r"^\W*(?:OLD:|<{7} SEARCH|/old/|@@ |(?:move|delete) (?:from|to|path)=)", re.M)


def answers_to(
    sent: list[Rejection], blocks: list[tuple[str, EditBlock]]
) -> dict[Rejection, list[EditBlock]]:
    """Pair each block of a repair, given with its file's path, with the rejection that it is most like."""
    vocabularies = {
        rejection: [_words(block) for block in rejection.blocks] or [_words_in(rejection.written)]
        for rejection in sent
    }
    answers = defaultdict(list)
    for path, block in blocks:
        words, scored = _words(block), []
        for rejection, versions in vocabularies.items():
            likeness = max(len(words & theirs) / (len(words | theirs) or 1) for theirs in versions)
            is_same_file = f"/{path}".endswith(f"/{rejection.path}") or not rejection.path
            is_the_only_guess = len(sent) == 1 and rejection.reason in (
                Reason.NO_SUCH_FILE,
                Reason.UNREADABLE,
            )
            if is_same_file or is_the_only_guess or likeness >= _ALIKE:
                scored.append(((is_same_file, likeness, rejection not in answers), rejection))
        if scored:
            answers[max(scored, key=lambda pair: pair[0])[1]].append(block)
    return dict(answers)


def is_answered(rejection: Rejection, answers: list[EditBlock]) -> bool:
    """A rejection that stands for several edits needs an answer for each."""
    if len(rejection.blocks) < 2:
        return len(answers) >= max(1, len(_EDIT_MARKER.findall(rejection.written)))
    covered = {line.strip() for answer in answers for line in answer.old}
    return bool(answers) and all(_changed_lines(block) <= covered for block in rejection.blocks)


def _changed_lines(block: EditBlock) -> set[str]:
    return {line.strip() for line in block.old} - {line.strip() for line in block.new}


def _words(block: EditBlock) -> set[str]:
    return _words_in(as_tag(block) if block.departs else " ".join(block.old + block.new))


def _words_in(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))
