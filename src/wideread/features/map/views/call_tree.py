"""Choosing where a diagram of calls starts, and which calls it shows: those that lead to the most code."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from math import log2, sqrt

from wideread.code.structure.calls import Call, Callee, Calls
from wideread.code.structure.definitions import Definition
from wideread.features.map.views.starts import Start

_MOST_STARTS = 6
_FARTHEST_REACH = 150
# Each further start is worth this share of the one before, so that a few are told well.
_NEXT_START = 0.7


@dataclass(eq=False)
class Step:
    """A call in the tree, with the calls chosen below it."""

    call: Call
    level: int
    caller: "Step | None" = None
    title: str = ""
    order: int = 0
    children: "list[Step]" = field(default_factory=list)

    @property
    def callee(self) -> Callee:
        return self.call.callee

    def walk(self) -> "Iterator[Step]":
        """Yield this step and those below it in the order in which they run. The depth is bounded."""
        yield self
        for child in sorted(self.children, key=lambda step: step.order):
            yield from child.walk()


def identity(callee: Callee) -> Definition | str:
    return callee.definition or callee.external


class CallTree:
    """The calls that are worth showing. Each function's are shown once, where it is first reached."""

    def __init__(self, calls: Calls, starts: list[Start], depth: int) -> None:
        self._calls, self._depth = calls, depth
        self._reach = cache(self._find_reach)
        self.starts = sorted(starts, key=lambda start: -(start.weight**2) * self._size(start.callee))
        self.pairs, self.goes_deeper = self._within_depth()
        self._callers = Counter(callee for _, callee in self.pairs)

    def grow(self, admit: Callable[[Step], bool]) -> list[Step]:
        """`admit` is offered each call, the best first, and says whether there is room for it."""
        heap: list[tuple[float, int, Step]] = []
        ties, opened = count(), set()
        for rank, start in enumerate(self.starts[:_MOST_STARTS]):
            root = Step(Call(start.callee, 0, False), 0, title=start.title)
            heap.append((-start.weight * _NEXT_START**rank * 100, next(ties), root))
        heapq.heapify(heap)
        shares = {step: -worth / 100 for worth, _, step in heap}
        roots = list(shares)
        while heap:
            _, _, step = heapq.heappop(heap)
            if step.caller:
                if not admit(step):
                    continue
                step.caller.children.append(step)
            if step.level < self._depth and identity(step.callee) not in opened:
                opened.add(identity(step.callee))
                for rank, (worth, child) in enumerate(self._offers(step)):
                    shares[child] = shares[step] * 0.93 ** (rank + 1)
                    heapq.heappush(heap, (-worth * shares[child], next(ties), child))
        return [root for root in roots if root.children]

    def _offers(self, step: Step) -> list[tuple[float, Step]]:
        first: dict[Definition | str, Step] = {}
        for order, call in enumerate(self._calls.made_by(step.callee)):
            child = first.setdefault(identity(call.callee), Step(call, step.level + 1, step, order=order))
            child.call = child.call._replace(conditional=child.call.conditional and call.conditional)
        return sorted(((self._worth(child), child) for child in first.values()), key=lambda offer: -offer[0])

    def _worth(self, step: Step) -> float:
        callee, caller = step.callee.definition, step.caller and step.caller.callee.definition
        worth = self._size(step.callee) * (0.75 if step.call.conditional else 1)
        if callee and caller and callee.path != caller.path:
            worth *= 1.2
        made = step.callee.receiver or callee
        if made and made.name.endswith(("Error", "Exception")):
            worth *= 0.3
        # What many call is a helper, and tells little about any one of them.
        return worth / sqrt(max(1, self._callers[identity(step.callee)] - 1))

    def _size(self, callee: Callee) -> float:
        return log2(1 + self._reach(callee))

    def _find_reach(self, start: Callee) -> int:
        seen, pending = {identity(start)}, [start]
        for callee in pending:
            for call in self._calls.made_by(callee):
                if identity(call.callee) not in seen:
                    seen.add(identity(call.callee))
                    pending.append(call.callee)
            if len(seen) >= _FARTHEST_REACH:
                return _FARTHEST_REACH
        return len(seen)

    def _within_depth(self) -> tuple[set[tuple[Definition | str, Definition | str]], bool]:
        """Every pair of caller and callee, and whether there are more beyond the depth."""
        level = [start.callee for start in self.starts]
        seen, pairs = set(level), set()
        for _ in range(self._depth):
            made = [(caller, call.callee) for caller in level for call in self._calls.made_by(caller)]
            pairs |= {(identity(caller), identity(callee)) for caller, callee in made}
            level = list({callee for _, callee in made} - seen)
            seen.update(level)
        return pairs, any(map(self._calls.made_by, level))
