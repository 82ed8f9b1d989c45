"""A family that stops at either end. The differences of its absorption chances form a ladder."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from typing import Any

from symfm.families import balance
from symfm.families.error import all_folded, joint_cases, places, weighted
from symfm.families.ladder import I, M
from symfm.families.law import Function, Given, Law
from symfm.families.shape import Point
from symfm.families.sheet import Sheet
from symfm.families.spread import Spread
from symfm.families.writing import equal, every, extreme
from symfm.proof.record import Step
from symfm.proof.search.indices import standard
from symfm.terms.tree import ONE, ZERO, And, Rel, Sum, Term, conjunction, number


@dataclass(frozen=True)
class Walk:
    """w(i) is the chance of ending in state 1 from state i, and D(i) is w(i) - w(i + 1)."""

    h: int
    w: Function
    drop: Function
    u: Function
    v: Function
    chances: Step
    equations: list[Step]

    @classmethod
    def assume(cls, sheet: Sheet, h: int) -> Walk:
        d, (u, v) = sheet.d, balance.functions(sheet, h)
        w = sheet.function(f"w{h}", f"the chance of ending in state 1 from a state, under $H{h}$")
        drop = sheet.function(f"D{h}", f"the difference $w{h}(i) - w{h}(i + 1)$")
        chances = balance.assume_chances(sheet, h, u, v)
        first_step = equal((u(I) + v(I)) * w(I), u(I) * w(I + 1) + v(I) * w(I - 1))
        equations = [
            d.assume(And((equal(w(ONE), ONE), equal(w(M), ZERO))), "both ends absorb"),
            d.assume(every(number(2), M - 1, first_step), "the first step", name=f"balance-{h}"),
            d.assume(every(ONE, M - 1, equal(drop(I), w(I) - w(I + 1))), "the differences"),
        ]
        return cls(h, w, drop, u, v, chances, equations)

    def tie(self, sheet: Sheet, start: Term) -> tuple[Given, Step]:
        """The differences as a law, and their sum below the start."""
        d, drop, (ends, steps, drops) = sheet.d, self.drop, self.equations
        tied = equal(drop(I) * self.v(I + 1), drop(I + 1) * self.u(I + 1))
        cuts = d.show(every(ONE, M - 2, tied), "neighbours are tied", by=[steps, drops])
        functions = {"mu(i)": drop(I), "w(i)": self.w(I)}

        def up_to(state: Term, value: Term) -> Step:
            claim = equal(Sum(I, ONE, standard(state - 1), drop(I)), value)
            by: list[Any] = [sheet.lemma("telescope", functions, n=state), ends, drops]
            return d.show(claim, "the sum telescopes", by=by)

        whole, below = up_to(M, ONE), up_to(start, 1 - self.w(start))
        return Given(drop, lambda i: self.v(i + 1), self.u, self.chances, cuts, whole), below


def example_tables(sheet: Sheet, h: int, point: Point) -> dict[str, list[Fraction]]:
    u, v = balance.example_chances(sheet, sheet.shape.ladder, h, point)
    law = balance.example_law(v[1:], u[:-1])
    w = [1 - fallen for fallen in accumulate(law, initial=Fraction(0))]
    return {f"u{h}": u, f"v{h}": v, f"D{h}": law, f"w{h}": w}


class Endings:
    """The chances of the two ends from one start, and all that follows from them."""

    def __init__(
        self, walks: Sequence[Walk], laws: Sequence[Law], below: Sequence[Step], start: Term
    ) -> None:
        self.sheet, self.d, self.laws, self.below = laws[0].sheet, laws[0].d, laws, below
        self.cut, self.first = standard(start - 1), [walk.w(start) for walk in walks]
        for law, w, step in zip(laws, self.first, below, strict=True):
            functions = {"mu(i)": law.given.mu(I)}
            inside = self.sheet.lemma("both-sides", functions, m=M - 1, n=self.cut)
            claim = And((Rel("<", ZERO, w), Rel("<", w, ONE)))
            self.d.show(
                claim, "either end can be reached", by=[inside, law.given.whole, step], keep=True
            )

    def show_bound(self, spread: Spread, bound: Term, within: Step) -> None:
        (a, b), functions = self.first, spread.functions()
        sides = (ONE, self.cut), (standard(self.cut + 1), M - 1)
        sums = [
            self.sheet.lemma(
                "ranges", functions, m=M - 1, G=bound, **dict(zip("abce", x + y, strict=True))
            )
            for x, y in (sides, sides[::-1])
        ]
        sums += [
            self.d.law("sum_split", {"f(i)": law.given.mu(I)}, a=1, b=M - 1, c=self.cut)
            for law in self.laws
        ]
        ends = a * (1 - b), b * (1 - a)
        self.d.theorem(
            "The spread bound for the two ends",
            conjunction(Rel("<=", x, bound * y) for x, y in (ends, ends[::-1])),
            "add up the differences on each side of the start",
            by=[
                *sums,
                within,
                spread.defined,
                *self.below,
                *(law.given.whole for law in self.laws),
            ],
            ignore=self.sheet.definitions("gamma"),
            name=self.sheet.step_name("ends-bound"),
        )

    def show(self, low: str) -> None:
        """The long run, its spread, and the errors if state 1 decides `low`."""
        sheet, d, (a, b) = self.sheet, self.d, self.first
        wrong = (a, 1 - b) if low == "H1" else (1 - a, b)
        errors = [
            sheet.define(name, chance, f"the chance of ending in error under $H{h}$")
            for h, (name, chance) in enumerate(zip(("alpha", "beta"), wrong, strict=True))
        ]
        error = sheet.define("P_e", weighted(sheet, *errors), "the chance of ending in error")
        for case in joint_cases(sheet, self.laws):
            for rung, conditions in places(sheet, self.laws[0].ladder, self.cut):
                with sheet.case(conditions):
                    ends, values, steps = [], [], []
                    for law, summed, w in zip(self.laws, case, self.first, strict=True):
                        last, first = (
                            law.part(rung, self.cut, summed.level, x) for x in (False, True)
                        )
                        step = d.theorem(
                            f"The chance of each end under $H{law.h}$",
                            And((equal(w, first), equal(1 - w, last))),
                            by=[*law.part_reasons(summed, rung, self.cut), self.below[law.h]],
                            ignore=law.folded(),
                            name=sheet.step_name(f"law-{law.h}"),
                        )
                        rungs = sheet.shape.ladder.rungs
                        sheet.result(f"mu{law.h}", first, step, rungs[0])
                        sheet.result(f"mu{law.h}", last, step, rungs[-1])
                        values.append(first if f"H{law.h}" != low else last)
                        sheet.result(("alpha", "beta")[law.h], values[-1], step)
                        ends.append(first)
                        steps.append(step)
                    value = weighted(sheet, *values)
                    step = d.theorem(
                        "The error",
                        equal(error, value),
                        by=[*steps, *sheet.definitions("P_e", "alpha", "beta")],
                        ignore=all_folded(self.laws),
                        name=sheet.step_name("error"),
                    )
                    sheet.result("error", value, step)
                    self._show_spread(ends, steps)

    def _show_spread(self, ends: Sequence[Term], steps: Sequence[Step]) -> None:
        sheet, d, (a, b) = self.sheet, self.d, self.first
        x, y = (
            sheet.define(f"e{h}", end, f"the chance of ending in state 1 under $H{h}$")
            for h, end in enumerate(ends)
        )
        same = d.show(
            And((equal(a, x), equal(b, y))),
            by=[*steps, *sheet.definitions("e0", "e1")[-2:]],
            ignore=all_folded(self.laws),
        )
        ratios, odds = (a / b, (1 - a) / (1 - b)), (x * (1 - y), y * (1 - x))
        formula = extreme("max", [odds[0] / odds[1], odds[1] / odds[0]])
        step = d.theorem(
            "The spread",
            equal(extreme("max", ratios) / extreme("min", ratios), formula),
            by=same,
            ignore=[*all_folded(self.laws), *sheet.definitions("e0", "e1")],
            name=sheet.step_name("spread"),
        )
        sheet.result("spread", formula, step)
