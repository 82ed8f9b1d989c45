"""The order in which to eliminate the unknowns of a sparse system."""

from collections.abc import Collection, Iterator, Mapping
from heapq import heapify, heappop, heappush
from typing import NamedTuple


class Pivot(NamedTuple):
    """Eliminate `unknown`, whose own equation also holds `others`, from the equations `users`."""

    unknown: int
    others: set[int]
    users: set[int]

    @property
    def cost(self) -> int:
        return len(self.others) * len(self.users)


def pivots(pattern: Mapping[int, Collection[int]]) -> Iterator[Pivot]:
    """Markowitz's order: always the pivot that changes the fewest entries.

    `pattern[j]` lists the unknowns in equation j, which is the one that eliminates unknown j.
    """
    others = {own: set(unknowns) - {own} for own, unknowns in pattern.items()}
    users: dict[int, set[int]] = {own: set() for own in others}
    for own, unknowns in others.items():
        for unknown in unknowns:
            if unknown in users:
                users[unknown].add(own)
    queue = [(len(others[own]) * len(users[own]), own) for own in others]
    heapify(queue)
    while others:
        cost, own = heappop(queue)
        if own not in others or cost != len(others[own]) * len(users[own]):
            continue
        pivot = Pivot(own, others.pop(own), users.pop(own))
        yield pivot
        for user in pivot.users:
            others[user] |= pivot.others
            others[user] -= {own, user}
        for unknown in pivot.others:
            if unknown in users:
                users[unknown] |= pivot.users
                users[unknown] -= {own, unknown}
        for changed in pivot.users | pivot.others:
            if changed in others:
                heappush(queue, (len(others[changed]) * len(users[changed]), changed))
