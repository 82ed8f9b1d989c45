"""A hypothesis under which the machine always comes to rest at one end."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from symfm.families.balance import Cuts
from symfm.families.gamma import gamma_cases
from symfm.families.ladder import I, M, Rung
from symfm.families.law import Given, Law, Summed
from symfm.families.sheet import Sheet
from symfm.families.writing import equal, every, power
from symfm.proof.record import Step
from symfm.terms.tree import ONE, ZERO, And, Infinity, Rel, Sum, Term, number


class Sink:
    """Stands in for a `Law` wherever the errors are worked out."""

    def __init__(self, cuts: Cuts, h: int, given: Given) -> None:
        self.sheet, self.ladder, self.h, self.given = cuts.sheet, cuts.ladder, h, given
        sheet, mu, self.end = self.sheet, given.mu, self.ladder.sink(h)
        upwards = self.end == M
        move = given.u(I) if upwards else given.v(I + 1)
        moves = cuts.show(Rel(">", move, ZERO), "the end can be reached", [given.chances])
        lemma = sheet.lemma("rests-up" if upwards else "rests-down", given.named())
        first, last = (ONE, M - 1) if upwards else (number(2), M)
        law = sheet.d.theorem(
            f"The stationary law under $H{h}$",
            And((equal(mu(M if upwards else ONE), ONE), every(first, last, equal(mu(I), ZERO)))),
            by=[lemma, given.cuts, given.whole, given.chances, moves],
            name=f"law-{h}",
        )
        self.cases = [Summed([], False, law, [], law)]
        run = self.ladder.run
        others = Rung(first, last, run.u, run.v, is_run=True)
        end = Rung(M if upwards else ONE, M if upwards else ONE, run.u, run.v)
        for rung in (others, end) if upwards else (end, others):
            sheet.result(f"mu{h}", ZERO if rung.is_run else ONE, law, rung)

    def folded(self, *more: str) -> list[Step]:
        return []

    def mass(self, last: Term) -> Term:
        return Sum(I, ONE, last, self.given.mu(I))

    def part(self, rung: Rung, state: Term, level: bool, upper: bool) -> Term:
        return ONE if upper == (self.end == M) else ZERO

    def part_reasons(self, summed: Summed, rung: Rung, state: Term) -> list[Any]:
        d, mu, first = self.sheet.d, self.given.mu, ONE if self.end == M else number(2)
        empty = d.show(equal(Sum(I, first, state, mu(I)), ZERO), "term by term", by=summed.law)
        return [empty, summed.law, d.law("sum_split", {"f(i)": mu(I)}, a=1, b=state, c=first - 1)]


def show_spread(sheet: Sheet, laws: Sequence[Law | Sink]) -> None:
    """The spread is 1 if both hypotheses end in one state, and otherwise infinite."""
    d, ends = sheet.d, [law.end if isinstance(law, Sink) else None for law in laws]
    by = [law.cases[0].law for law in laws if isinstance(law, Sink)]
    if ends[0] == ends[1]:
        first, second = (law.given.mu(ends[0] or ONE) for law in laws)
        step = d.theorem("The spread", equal(first / second, ONE), "one state counts", by=by)
        sheet.result("spread", ONE, step)
        for each in gamma_cases(sheet):
            bound = power(each.gamma, M - 2)
            above = d.show(Rel(">=", each.gamma, ONE), ignore=each.folded)
            claim, folded = Rel("<=", ONE, bound), sheet.definitions("gamma")
            each.report(bound, d.theorem("The spread bound", claim, by=above, ignore=folded))
        return
    resting, other = laws if ends[0] else laws[::-1]
    state = ONE if (ends[0] or ends[1]) == M else M
    empty = And((equal(resting.given.mu(state), ZERO), Rel(">", other.given.mu(state), ZERO)))
    step = d.theorem("The spread is infinite", empty, "one hypothesis leaves a state empty", by=by)
    sheet.result("spread", Infinity(), step)
