"""The places in a parsed file that match a syntax rule."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from tree_sitter import Node

from wideread.features.analyze.findings.kinds import EVERY, SyntaxRule, Where
from wideread.features.security.suppression import is_silenced
from wideread.languages.parse import ParsedFile
from wideread.languages.record import Language

_CALLEE_BYTES, _TEXT_BYTES, _LOOP_BYTES = 120, 600, 20_000
_SPACE = re.compile(r"\s+")
_ACCESS = re.compile(r"\??->|::|[?!&]+\.")
_GENERICS = re.compile(r"\.?<[\w\[\]<>,. ]*>$")
_ITERATES = re.compile(
    r"\.(?:[fF]orEach|for_each|each|each_with_index|find_each|map|flatMap|flat_map|times)$"
)
_CALLBACKS = ("arrow_function", "function_expression", "lambda_expression", "closure_expression")
# Such a loop repeats its work on purpose, or does it for many items at once.
_DELIBERATE = re.compile(
    rb"attempt|retr[yi]|tries|batch|chunk|slice|page|redirect|migration|\bstatements\b|\bfor _ in\b", re.I
)
_WORD = re.compile(rb"[A-Za-z_]\w*")
_STRING = re.compile(rb"""(?<!\w)(?:"[^"$#\n]*"|'[^'\n]*')""")


class _Region(NamedTuple):
    """The bytes of a function or of a loop's body."""

    start: int
    end: int
    head: int
    """The offset at which the whole statement begins."""
    kind: str


class _Site(NamedTuple):
    """A call or another node that a rule may match."""

    node: Node
    callee: str
    text_start: int


def find_sites(file: ParsedFile, rules: tuple[SyntaxRule, ...]) -> Iterator[tuple[int, int, str]]:
    """Yield the rule's number, the line and the code of each match."""
    if file.language.review is None:
        return
    on_calls, on_details, any_callee = _compiled(file.language, rules)
    calls = [_call(node, file.source) for node in file.nodes("call")]
    sites = [call for call in calls if any_callee.search(call.callee)]
    sites += [_Site(node, "", node.start_byte) for node in file.nodes("detail")]
    lines, regions = file.source.split(b"\n"), _regions(file, calls, file.language.review().concurrent_map)
    for site, region in _in_regions(sites, regions):
        text = file.source[site.text_start : min(site.node.end_byte, site.text_start + _TEXT_BYTES)]
        row = site.node.start_point.row
        if row in file.test_rows:
            continue
        for number, callee, start in on_calls if site.callee else on_details:
            if (
                callee.search(site.callee)
                and start.match(text.decode("utf-8", "replace"))
                and _is_where(rules[number].where, site, region, file.source)
                and not _is_waived(rules[number], lines[row : min(row + 5, site.node.end_point.row) + 1])
            ):
                yield number, row + 1, _shown(site.node, file.source)


def _is_waived(rule: SyntaxRule, lines: list[bytes]) -> bool:
    texts = (line.decode("utf-8", "replace") for line in lines)
    names = (rule.kind.rule, rule.kind.focus, *rule.kind.other_names)
    return is_silenced(texts, names, any_linter=True)


_Compiled = list[tuple[int, re.Pattern[str], re.Pattern[str]]]


@cache
def _compiled(
    language: Language, rules: tuple[SyntaxRule, ...]
) -> tuple[_Compiled, _Compiled, re.Pattern[str]]:
    names = {EVERY, language.name, language.imports and language.imports.family}
    own = [(number, rule) for number, rule in enumerate(rules) if names & set(rule.languages.split())]
    compiled = [
        (number, re.compile(f"(?:{rule.callee})$"), re.compile(rule.text, re.S)) for number, rule in own
    ]
    return (
        [entry for entry in compiled if rules[entry[0]].callee],
        [entry for entry in compiled if not rules[entry[0]].callee],
        re.compile(f"(?:{'|'.join(rule.callee for _, rule in own if rule.callee)})$"),
    )


def _call(node: Node, source: bytes) -> _Site:
    arguments = node.child_by_field_name("arguments") or node.child_by_field_name("block")
    if arguments is None and node.type == "call_expression":
        arguments = node.named_children[-1]
    end = arguments.start_byte if arguments else node.end_byte
    callee = source[max(node.start_byte, end - _CALLEE_BYTES) : end].decode("utf-8", "replace")
    if not callee.replace(".", "").isidentifier():
        callee = _GENERICS.sub("", _ACCESS.sub(".", _SPACE.sub("", callee.removeprefix("await "))))
    return _Site(node, callee, end)


def _regions(file: ParsedFile, calls: Sequence[_Site], concurrent_map: bool) -> list[_Region]:
    """The bodies of functions and loops, the outer before the inner."""
    regions = []
    for node in file.nodes("function"):
        body = node.child_by_field_name("body") or node
        is_async = re.search(
            rb"\basync\b", file.source[node.start_byte : body.start_byte][:80].split(b"(")[0]
        )
        regions.append(_Region(*node.byte_range, node.start_byte, "async" if is_async else "function"))
    for node in file.nodes("loop"):
        body = node.child_by_field_name("body") or node.named_children[-1]
        regions.append(_Region(*body.byte_range, node.start_byte, "loop"))
    for call in calls:
        if (method := _ITERATES.search(call.callee)) and (callback := _callback(call.node)):
            body = callback.child_by_field_name("body") or callback
            is_serial = "map" not in method[0].lower() or not concurrent_map
            regions.append(_Region(*body.byte_range, call.node.start_byte, "loop" if is_serial else "map"))
    return sorted(regions, key=lambda region: (region.start, -region.end, region.head))


def _callback(call: Node) -> Node | None:
    last = call.named_children[-1]
    if last.type in ("block", "do_block", "annotated_lambda"):
        return last
    return next((child for child in last.named_children if child.type in _CALLBACKS), None)


def _in_regions(sites: list[_Site], regions: list[_Region]) -> Iterator[tuple[_Site, Sequence[_Region]]]:
    waiting = regions[::-1]
    around: list[_Region] = []
    for site in sorted(sites, key=lambda site: site.node.start_byte):
        start = site.node.start_byte
        while waiting and waiting[-1].start <= start:
            while around and around[-1].end <= waiting[-1].start:
                around.pop()
            around.append(waiting.pop())
        while around and around[-1].end <= start:
            around.pop()
        yield site, around


def _is_where(where: Where, site: _Site, around: Sequence[_Region], source: bytes) -> bool:
    if where == "anywhere":
        return True
    if where == "async":
        return (
            next((region.kind for region in reversed(around) if region.kind not in ("loop", "map")), "")
            == "async"
        )
    if not around or around[-1].kind not in (("loop",) if where == "serial loop" else ("loop", "map")):
        return False
    loop = around[-1]
    before = source[loop.head : loop.start][-_TEXT_BYTES:]
    # A comprehension says what it runs over after its body.
    head = (
        before
        if len(before.strip()) > 1
        else source[loop.end : loop.end + _TEXT_BYTES].lstrip().split(b"\n")[0]
    )
    if _DELIBERATE.search(head):
        return False
    return where != "same in each turn" or _is_invariant(site, loop, head, source)


def _is_invariant(site: _Site, loop: _Region, head: bytes, source: bytes) -> bool:
    """Return True if no name in the call's arguments comes up in the rest of the loop."""
    if loop.end - loop.start > _LOOP_BYTES:
        return False
    arguments = source[site.text_start : site.node.end_byte]
    rest = (
        head + b" " + source[loop.start : site.node.start_byte] + b" " + source[site.node.end_byte : loop.end]
    )
    names = set(_WORD.findall(_STRING.sub(b"", arguments)))
    return len(arguments) > len("()") and not names & {b"it", *_WORD.findall(rest)}


def _shown(node: Node, source: bytes) -> str:
    text = source[node.start_byte : min(node.end_byte, node.start_byte + _TEXT_BYTES)]
    code = " ".join(text.decode("utf-8", "replace").split())
    return code if len(code) <= 80 else f"{code[:77]}..."
