"""Where to draw each derivation, in columns from what is used to what uses it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from statistics import fmean

from symfm.proof.record import Derivation, with_dependencies

# A slot holds a derivation, or lets the arrow between two of them pass through a column.
_Slot = tuple[Derivation, ...] | tuple[Derivation, Derivation, int]
_SWEEPS = 4


@dataclass(frozen=True)
class Point:
    column: int
    row: float


@dataclass(frozen=True)
class Graph:
    nodes: dict[Derivation, Point]
    arrows: list[tuple[Derivation, list[Point], Derivation]]
    """Each runs from a derivation, through these points, to one that uses it directly."""


def dependency_graph(derivations: Sequence[Derivation]) -> Graph:
    """Lay out derivations that each come after what they depend on. Implied arrows are left out."""
    column: dict[_Slot, int] = {}
    paths: dict[tuple[Derivation, Derivation], list[_Slot]] = {}
    for user in derivations:
        implied = with_dependencies([deeper for used in user.depends for deeper in used.depends])
        direct = [used for used in user.depends if used not in implied]
        column[user,] = last = max((column[used,] + 1 for used in direct), default=0)
        for used in direct:
            passes: dict[_Slot, int] = {
                (used, user, at): at for at in range(column[used,] + 1, last)
            }
            column |= passes
            paths[used, user] = [(used,), *passes, (user,)]
    row = _rows(column, [link for path in paths.values() for link in pairwise(path)])
    point = {slot: Point(column[slot], round(row[slot], 2)) for slot in column}
    return Graph(
        {derivation: point[derivation,] for derivation in derivations},
        [(a, [point[slot] for slot in path[1:-1]], b) for (a, b), path in paths.items()],
    )


def _rows(column: dict[_Slot, int], links: list[tuple[_Slot, _Slot]]) -> dict[_Slot, float]:
    """Sort each column by where its neighbours are, and keep the order with fewest crossings."""
    columns = [[slot for slot in column if column[slot] == at] for at in sorted({*column.values()})]
    row: dict[_Slot, float] = {}

    def stack(slots: list[_Slot]) -> None:
        row.update({slot: place - (len(slots) - 1) / 2 for place, slot in enumerate(slots)})

    def crossings(row: dict[_Slot, float]) -> int:
        return sum(
            column[a] == column[c] and (row[a] - row[c]) * (row[b] - row[d]) < 0
            for (a, b), (c, d) in combinations(links, 2)
        )

    for slots in columns:
        stack(slots)
    tried = [dict(row)]
    backward = [(b, a) for a, b in links]
    for order, toward in [(columns, backward), (columns[::-1], links)] * _SWEEPS:
        for slots in order:
            pull = {s: fmean([row[b] for a, b in toward if a == s] or [row[s]]) for s in slots}
            stack(sorted(slots, key=pull.__getitem__))
        tried.append(dict(row))
    return min(tried, key=crossings)
