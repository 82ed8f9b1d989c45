"""Walks a proof, whose parts are shared and which may be too deep for recursion."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")


def postorder(roots: Sequence[T], parts: Callable[[T], Sequence[T]], seen: set[T]) -> Iterator[T]:
    """Everything not yet `seen`, each after its parts."""
    stack = [(root, False) for root in reversed(roots)]
    while stack:
        item, opened = stack.pop()
        if opened:
            yield item
        elif item not in seen:
            seen.add(item)
            stack += [(item, True), *((part, False) for part in reversed(parts(item)))]
