"""A chain that is solved state by state: a few special states at each end, and a run between."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from symfm.algebra.field import RationalFunction
from symfm.proof.search.indices import standard
from symfm.terms.tree import ONE, Rel, Sym, Term, between, number

M, I = Sym("m", integer=True), Sym("i", integer=True)  # noqa: E741

Pair = tuple[RationalFunction, RationalFunction]
"""A value under each hypothesis."""


@dataclass(frozen=True)
class Rung:
    """The states `first` to `last`, which share the chances u and v."""

    first: Term
    last: Term
    u: Pair
    v: Pair
    is_run: bool = False

    @property
    def state(self) -> Term:
        return I if self.is_run else self.first

    @property
    def condition(self) -> Term:
        return between(self.first, I, self.last) if self.is_run else Rel("=", I, self.first)

    def __str__(self) -> str:
        return f"{self.first}..{self.last}" if self.is_run else str(self.first)


@dataclass(frozen=True)
class Ladder:
    """States 1 to `size`, with mu(i) u(i) = mu(i + 1) v(i + 1). There are at least `least`."""

    head: tuple[Rung, ...]
    run: Rung
    tail: tuple[Rung, ...]
    size: Term
    least: int

    @classmethod
    def of(cls, u: Sequence[Pair], v: Sequence[Pair], size: Term, least: int) -> Ladder:
        """From the chances of one long member, whose middle state is typical."""
        count, middle = len(u), len(u) // 2
        special = [
            at
            for at in range(count)
            if (at < count - 1 and u[at] != u[middle]) or (at > 0 and v[at] != v[middle])
        ]
        a = max((at + 1 for at in special if at < middle), default=0)
        b = max((count - at for at in special if at > middle), default=0)

        def lone(state: Term, at: int) -> Rung:
            return Rung(standard(state), standard(state), u[at], v[at])

        return cls(
            tuple(lone(number(at + 1), at) for at in range(a)),
            Rung(number(a + 1), standard(size - b), u[middle], v[middle], is_run=True),
            tuple(lone(size - back, count - 1 - back) for back in reversed(range(b))),
            size,
            least,
        )

    @property
    def rungs(self) -> tuple[Rung, ...]:
        return (*self.head, self.run, *self.tail)

    @property
    def last_cut(self) -> Term:
        return standard(self.size - ONE)

    @property
    def run_may_be_empty(self) -> bool:
        return self.least == len(self.head) + len(self.tail)

    @property
    def is_mirrored(self) -> bool:
        """Whether the weights under H1 are those under H0 in reverse, as the chances show."""
        pairs = zip(self.rungs, reversed(self.rungs), strict=True)
        return len(self.head) == len(self.tail) and all(
            rung.first == self.size or rung.u == other.v[::-1] for rung, other in pairs
        )

    def _crossings(self, h: int) -> tuple[list[bool], list[bool]]:
        """For each kind of cut from the bottom, whether it can be crossed up, and down."""
        pairs = [*pairwise([*self.head, self.run]), *pairwise([self.run, self.run, *self.tail])]
        return [bool(a.u[h]) for a, _ in pairs], [bool(b.v[h]) for _, b in pairs]

    def is_ergodic(self, h: int) -> bool:
        return all(map(all, self._crossings(h)))

    def sink(self, h: int) -> Term | None:
        """The end state to which every state leads, if it is never left."""
        up, down = self._crossings(h)
        if all(up) and not down[-1]:
            return self.size
        return ONE if all(down) and not up[0] else None

    def stops(self, h: int) -> bool:
        """Whether both ends absorb, and can be reached from every other state."""
        up, down = self._crossings(h)
        return len(up) > 2 and not (up[0] or down[-1]) and all(up[1:] + down[:-1])

    def ratio(self, h: int) -> RationalFunction:
        """The chance of a state of the run over that of the one before."""
        return self.run.u[h] / self.run.v[h]

    def scale(self, rung: Rung, h: int) -> RationalFunction:
        """A state's weight, with 1 for state 1. Past the head it is this times ratio^(i - 1)."""
        ratio = self.ratio(h)
        found = ratio.field.constant(1)
        for before, each in pairwise(self.rungs[: self.rungs.index(rung) + 1]):
            found *= before.u[h] / each.v[h]
            found /= ratio ** (len(self.head) if each.is_run else each in self.tail)
        return found

    def differences(self) -> Ladder:
        """If both ends absorb: the ladder of the differences of the chance of ending in state 1."""
        rungs, size = self.rungs, standard(self.size - 1)
        head = [
            Rung(rung.first, rung.first, following.v, rung.u)
            for rung, following in zip(self.head, rungs[1:], strict=False)
        ]
        tail = [
            Rung(standard(rung.first - 1), standard(rung.first - 1), rung.v, before.u)
            for before, rung in pairwise([self.run, *self.tail])
        ]
        # An end's own row plays no part, so one special state there is as good as none.
        head, tail = (each if len(each) > 1 else [] for each in (head, tail))
        first, last = number(len(head) + 1), standard(size - len(tail))
        run = Rung(first, last, self.run.v, self.run.u, is_run=True)
        return Ladder(tuple(head), run, tuple(tail), size, max(len(head) + len(tail) + 1, 2))

    def rung_at(self, state: int, size: int) -> Rung:
        if state <= len(self.head):
            return self.head[state - 1]
        return self.tail[state - size - 1] if size - state < len(self.tail) else self.run
