"""Gamma, the quotient of the extreme likelihood ratios of an observation, case by case."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

from symfm.algebra.field import RationalFunction
from symfm.families.extremes import show_extremes
from symfm.families.sheet import Sheet
from symfm.proof.record import Step
from symfm.terms.tree import ZERO, Rel, Term, between, conjunction

Ratios = Sequence[RationalFunction]


@dataclass(frozen=True)
class Gamma:
    """If the extremes are symbols, `facts` says what they bound, and `folded` defines them."""

    sheet: Sheet
    low: Term
    high: Term
    gamma: Term
    facts: list[Step]
    folded: list[Step]

    def report(self, bound: Term, by: Step) -> None:
        self.sheet.result("gamma", self.gamma, by)
        self.sheet.result("spread_bound", bound, by)


def observed_ratios(sheet: Sheet) -> list[RationalFunction] | None:
    """The observations' likelihood ratios, or None if one is 0 or infinite."""
    first, second = sheet.shape.model.laws
    pairs = [(first[x], second[x]) for x in first if first[x] or second[x]]
    if not all(a and b for a, b in pairs):
        return None
    return list(dict.fromkeys(sheet.shape.value(a) / sheet.shape.value(b) for a, b in pairs))


def gamma_cases(sheet: Sheet) -> Iterator[Gamma]:
    """Enter each case in turn, with gamma defined. There is none if gamma is infinite."""
    if not (ratios := observed_ratios(sheet)):
        return
    gap, term = ratios[0] - ratios[-1], sheet.shape.term
    unsettled = len(ratios) == 2 and sheet.direction(gap) is None
    for conditions in sheet.sign_cases(gap) if unsettled else [[]]:
        with sheet.case(conditions, "The bound"):
            least, most = _outermost(sheet, ratios, -1), _outermost(sheet, ratios, 1)
            facts, folded = list[Step](), list[Step]()
            if len(least) == len(most) == 1:
                low, high, quotient = term(least[0]), term(most[0]), term(most[0] / least[0])
            else:
                low, high, facts = _unordered(sheet, ratios, least, most)
                folded, quotient = sheet.definitions("l_min", "l_max"), high / low
            gamma = sheet.define("gamma", quotient, "the quotient of the extreme likelihood ratios")
            yield Gamma(sheet, low, high, gamma, facts, folded)


def _outermost(sheet: Sheet, ratios: Ratios, sign: int) -> Ratios:
    """The ratios that no other is known to pass."""
    found = list(ratios)
    for ratio in ratios:
        if any(other != ratio and sheet.direction(other - ratio) == sign for other in found):
            found.remove(ratio)
    return found


def _unordered(
    sheet: Sheet, ratios: Ratios, least: Ratios, most: Ratios
) -> tuple[Term, Term, list[Step]]:
    """The extremes of ratios whose order is not known, and that each lies between them."""
    d, term = sheet.d, sheet.shape.term
    names = {
        ratio: sheet.define(f"l{at}", term(ratio), "the likelihood ratio of an observation")
        for at, ratio in enumerate(ratios, 1)
    }
    folded = sheet.definitions(*(f"l{at + 1}" for at in range(len(ratios))))
    positive = d.show(conjunction(Rel(">", name, ZERO) for name in names.values()))
    lows, highs = ([names[ratio] for ratio in some] for some in (least, most))
    low, high, extremes = show_extremes(sheet, "l", lows, highs, [positive], folded)
    order = [
        d.show(Rel("<=", names[a], names[b]))
        for a, b in permutations(ratios, 2)
        if sheet.direction(b - a) == 1
    ]
    ends = sheet.definitions("l_min", "l_max")
    claim = conjunction(between(low, name, high) for name in names.values())
    inside = d.show(claim, by=[extremes, *order], ignore=folded + ends)
    d.show(Rel("<=", low, high), by=inside, keep=True, ignore=folded + ends)
    first, second = sheet.shape.model.laws
    pairs = ((term(first[x]), term(second[x])) for x in first if first[x])
    claim = conjunction(between(low * b, a, high * b) for a, b in pairs)
    return low, high, [d.show(claim, by=inside, ignore=ends)]
