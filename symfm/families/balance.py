"""The hypotheses of a family's proof: its chances, state by state, and its balance equations."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any

from symfm.algebra.field import RationalFunction
from symfm.families.ladder import I, Ladder, M, Rung
from symfm.families.law import Function, Given
from symfm.families.shape import Point
from symfm.families.sheet import Sheet
from symfm.families.writing import equal, every
from symfm.proof.record import Step
from symfm.proof.search.indices import standard
from symfm.terms.evaluate import evaluate
from symfm.terms.tree import (
    ONE,
    ZERO,
    Rel,
    Sum,
    Term,
    conjunction,
    number,
)

_MEANINGS = {
    "adjacent": ("a step up", "a step down"),
    "absorbing": ("a step up", "a step down"),
    "reset to 1": ("a step up", "leaving a state"),
    "reset to m": ("leaving a state", "a step down"),
}


@dataclass(frozen=True)
class Cut:
    """The cuts after the states `first` to `last`, which lead from one rung to another."""

    first: Term
    last: Term
    below: Rung
    above: Rung

    @property
    def growth(self) -> RationalFunction:
        """The factor by which the likelihood ratio changes across the cut."""
        (u0, u1), (v0, v1) = self.below.u, self.above.v
        return u0 * v1 / (u1 * v0)


class Cuts:
    """The kinds of cut, and proofs that take them one by one."""

    def __init__(self, sheet: Sheet, ladder: Ladder) -> None:
        self.sheet, self.ladder = sheet, ladder
        head, run, tail = ladder.head, ladder.run, ladder.tail
        self.path = [
            *_between([*head, run]),
            Cut(run.first, standard(run.last - 1), run, run),
            *_between([run, *tail]),
        ]
        self.shortcut = _between([*head, *tail]) if ladder.run_may_be_empty else []
        """The cuts of the smallest member, if it has no run."""
        self.all = list(dict.fromkeys(self.path + self.shortcut))
        self.kinds = self.kinds_up_to(ladder.last_cut)

    def kinds_up_to(self, last: Term) -> list[Any]:
        """Alternatives on i, from 1 to `last`, that set the special places at each end apart."""
        at = self.sheet.lemma
        low = [at("next", a=k + 1, b=I) for k in range(len(self.ladder.head))]
        return low + [at("next", a=I, b=standard(last - k)) for k in range(len(self.ladder.tail))]

    def show(self, claim: Term, reason: str, by: Sequence[Any], **options: Any) -> Step:
        """Prove a claim on u(i) and v(i + 1) for every cut."""
        return self.sheet.d.show(
            every(ONE, self.ladder.last_cut, claim), reason, by=[*by, *self.kinds], **options
        )


def _between(rungs: Sequence[Rung]) -> list[Cut]:
    return [Cut(below.last, below.last, below, above) for below, above in pairwise(rungs)]


def functions(sheet: Sheet, h: int) -> tuple[Function, Function]:
    up, down = _MEANINGS[sheet.shape.kind]
    return (
        sheet.function(f"u{h}", f"the chance of {up} under $H{h}$"),
        sheet.function(f"v{h}", f"the chance of {down} under $H{h}$"),
    )


def assume_chances(sheet: Sheet, h: int, u: Function, v: Function) -> Step:
    """The values of u in all states but the last, and of v in all but the first."""
    ladder = sheet.shape.ladder

    def values(function: Function, side: str, first: Term, last: Term) -> Iterator[Term]:
        for rung in ladder.rungs:
            claim = equal(function(rung.state), sheet.shape.term(getattr(rung, side)[h]))
            if rung.is_run:
                ends = rung.first if ladder.head else first, rung.last if ladder.tail else last
                yield every(*ends, claim)
            elif rung.first != (M if side == "u" else ONE):
                yield claim

    claims = [*values(u, "u", ONE, M - 1), *values(v, "v", number(2), M)]
    return sheet.d.assume(conjunction(claims), f"the machine under $H{h}$", name=f"chances-{h}")


def assume_balance(sheet: Sheet, h: int) -> Callable[[], Given]:
    """State the hypotheses. What comes back proves that neighbouring states are tied."""
    d, kind = sheet.d, sheet.shape.kind
    u, v = functions(sheet, h)
    mu = sheet.function(f"mu{h}", f"a state's long-run chance under $H{h}$")
    chances = assume_chances(sheet, h, u, v)
    from_below, from_above = mu(I - 1) * u(I - 1), mu(I + 1) * v(I + 1)
    if kind == "adjacent":
        equations = [
            equal(mu(ONE) * u(ONE), mu(number(2)) * v(number(2))),
            every(number(2), M - 1, equal(mu(I) * (u(I) + v(I)), from_below + from_above)),
            equal(mu(M) * v(M), mu(M - 1) * u(M - 1)),
        ]
    elif kind == "reset to 1":
        equations = [every(number(2), M, equal(mu(I) * v(I), from_below))]
    else:
        equations = [every(ONE, M - 1, equal(mu(I) * u(I), from_above))]
    balance = d.assume(conjunction(equations), "outflow equals inflow", name=f"balance-{h}")
    whole = d.assume(equal(Sum(I, ONE, M, mu(I)), ONE), "the chances sum to 1")

    def tie() -> Given:
        by: list[Any] = [balance]
        if kind == "adjacent":
            by.append(sheet.lemma("cuts", {"mu(i)": mu(I), "u(i)": u(I), "v(i)": v(I)}))
        claim = every(ONE, M - 1, equal(mu(I) * u(I), from_above))
        return Given(mu, u, v, chances, d.show(claim, "neighbours are tied", by=by), whole)

    return tie


def show_positive(cuts: Cuts, h: int, given: Given) -> list[Step]:
    """That every move across a cut has a chance, and so every state has."""
    sheet, size = cuts.sheet, cuts.ladder.size
    claim = conjunction(Rel(">", chance, ZERO) for chance in (given.u(I), given.v(I + 1)))
    moves = cuts.show(claim, "every cut is crossed both ways", [given.chances], keep=True)
    visited = sheet.d.show(
        every(ONE, size, Rel(">", given.mu(I), ZERO)),
        "so no weight is zero",
        by=[
            sheet.lemma("positive", given.named(), m=size),
            given.cuts,
            given.whole,
            moves,
        ],
        keep=True,
        name=f"positive-{h}",
    )
    return [moves, visited]


def example_chances(
    sheet: Sheet, ladder: Ladder, h: int, point: Point
) -> tuple[list[Fraction], list[Fraction]]:
    size = int(evaluate(ladder.size, point))
    values = {
        rung: [evaluate(sheet.shape.term(side[h]), point) for side in (rung.u, rung.v)]
        for rung in ladder.rungs
    }
    rows = [values[ladder.rung_at(state, size)] for state in range(1, size + 1)]
    return [row[0] for row in rows], [row[1] for row in rows]


def example_law(u: Sequence[Fraction], v: Sequence[Fraction]) -> list[Fraction]:
    weights = [Fraction(1)]
    for up, down in zip(u, v[1:], strict=False):
        weights.append(weights[-1] * up / down)
    whole = sum(weights)
    return [weight / whole for weight in weights]
