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

    An equation that has been through many rounds has long entries, and waits. So a ring is halved
    again and again, rather than rolled up from one end.

    `pattern[j]` lists the unknowns in equation j, which is the one that eliminates unknown j.
    """
    others = {own: set(unknowns) - {own} for own, unknowns in pattern.items()}
    users: dict[int, set[int]] = {own: set() for own in others}
    for own, unknowns in others.items():
        for unknown in unknowns:
            if unknown in users:
                users[unknown].add(own)
    rounds = dict.fromkeys(others, 0)

    def rank(own: int) -> tuple[int, int, int]:
        wait = min(rounds[own] // 4, 3) if len(others[own]) > 1 else 0
        return len(others[own]) * len(users[own]) + wait, rounds[own], own

    queue = list(map(rank, others))
    heapify(queue)
    while others:
        own = (best := heappop(queue))[-1]
        if own not in others or best != rank(own):
            continue
        pivot = Pivot(own, others.pop(own), users.pop(own))
        yield pivot
        for user in pivot.users:
            others[user] |= pivot.others
            others[user] -= {own, user}
            rounds[user] = max(rounds[user], rounds[own] + 1)
        for unknown in pivot.others:
            if unknown in users:
                users[unknown] |= pivot.users
                users[unknown] -= {own, unknown}
        for changed in pivot.users | pivot.others:
            if changed in others:
                heappush(queue, rank(changed))
