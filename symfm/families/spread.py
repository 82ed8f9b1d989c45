"""The spread of a family's likelihood ratios, and its check against gamma^(m-1)."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise, permutations
from typing import Any

from symfm.algebra.field import RationalFunction
from symfm.families.balance import Cut, Cuts
from symfm.families.ladder import I, Rung
from symfm.families.law import Function, Law
from symfm.families.lemmas import lemmas
from symfm.families.sheet import Sheet
from symfm.families.writing import equal, every, extreme, power, times
from symfm.proof.record import Step
from symfm.proof.search.indices import standard
from symfm.terms.tree import ONE, ZERO, And, Rel, Sym, Term, between, conjunction, number
from symfm.terms.walk import free_symbols

MAX_SPLITS = 2

_Node = tuple[Term, Rung]
"""A state at which the likelihood ratio may turn, and its rung."""


def observed_ratios(sheet: Sheet) -> list[RationalFunction] | None:
    """The observations' likelihood ratios, or None if one is 0 or infinite."""
    first, second = sheet.shape.model.laws
    pairs = [(first[x], second[x]) for x in first if first[x] or second[x]]
    if not all(a and b for a, b in pairs):
        return None
    return list(dict.fromkeys(sheet.shape.value(a) / sheet.shape.value(b) for a, b in pairs))


class Spread:
    def __init__(self, cuts: Cuts, laws: Sequence[Law], positive: Sequence[Step]) -> None:
        self.sheet, self.cuts, self.laws = cuts.sheet, cuts, laws
        self.ladder, self.d = cuts.ladder, cuts.sheet.d
        self.ratio: Function = self.sheet.function("L", "a state's likelihood ratio")
        mu0, mu1 = (law.given.mu for law in laws)
        self.defined = self.d.assume(
            every(ONE, self.ladder.size, equal(mu0(I), self.ratio(I) * mu1(I))),
            "this defines the likelihood ratios",
        )
        self.known = [*positive, *(law.given.cuts for law in laws), self.defined]
        self.chances = [law.given.chances for law in laws]

        claim = every(ONE, self.ladder.size, Rel(">", self.ratio(I), ZERO))
        self.d.show(claim, by=self.defined, keep=True)

    def functions(self) -> dict[str, Term]:
        return {"L(i)": self.ratio(I)} | {f"mu{x.h}(i)": x.given.mu(I) for x in self.laws}

    def lemma(self, name: str, **values: Term) -> list[Any]:
        functions = self.functions()
        for law in self.laws:
            functions |= law.given.named(str(law.h))
        return [self.d.at(lemmas()[name], functions, m=self.ladder.size, **values), *self.known]

    def _direction(self, value: RationalFunction) -> int | None:
        """1 if the value is never negative, -1 if it is never positive, and 0 if it is zero."""
        if not value:
            return 0
        signs = (1, ">="), (-1, "<=")
        return next(
            (s for s, op in signs if self.sheet.holds(self.sheet.comparison(op, value))), None
        )

    def _cases(self, value: RationalFunction) -> list[list[Term]]:
        options = [[self.sheet.comparison(op, value)] for op in (">=", "<")]
        return [conditions for _, conditions in self.sheet.alternatives(options)]

    def show_spread(self, splits: int = MAX_SPLITS) -> None:
        cuts = sorted(self.cuts.all, key=lambda cut: cut.below != cut.above)
        directions = {cut: self._direction(cut.growth - 1) for cut in cuts}
        if (unsettled := [cut for cut in cuts if directions[cut] is None]) and splits:
            for conditions in self._cases(unsettled[0].growth - 1):
                with self.sheet.case(conditions):
                    self.show_spread(splits - 1)
        elif any(set(directions.values()) <= {0, sign} for sign in (1, -1)):
            self._monotone(-1 not in directions.values())
        elif not self.cuts.shortcut:
            self._turning(self.cuts.path, directions)
        else:
            paths = self.cuts.path, self.cuts.shortcut
            sizes = ([Rel(op, self.ladder.size, number(self.ladder.least))] for op in ">=")
            for at, conditions in self.sheet.alternatives(sizes):
                with self.sheet.case(conditions):
                    self._turning(paths[at], directions)

    def _slope(self, rises: bool) -> Term:
        first, second = (law.given for law in self.laws)
        sides = second.u(I) * first.v(I + 1), first.u(I) * second.v(I + 1)
        return Rel("<=" if rises else ">=", *sides)

    def _monotone(self, rises: bool) -> None:
        word, rungs, size = "rising" if rises else "falling", self.ladder.rungs, self.ladder.size
        slope = self.cuts.show(self._slope(rises), f"the ratios are {word}", self.chances)
        ends = [(ONE, rungs[0]), (size, rungs[-1])][:: 1 if rises else -1]
        self._conclude(ends[:1], ends[1:], [*self.lemma(word, a=ONE, b=size), slope])

    def _turning(self, path: Sequence[Cut], directions: dict[Cut, int | None]) -> None:
        d, ratio = self.d, self.ratio
        nodes = [(ONE, path[0].below), *((standard(cut.last + 1), cut.above) for cut in path)]
        steps, signs = [], [directions[cut] for cut in path]
        for cut, sign, ((a, _), (b, _)) in zip(path, signs, pairwise(nodes), strict=True):
            if sign is None:
                continue
            word, op = ("rising", "<=") if sign >= 0 else ("falling", ">=")
            slope = d.show(
                every(a, cut.last, self._slope(sign >= 0)),
                by=[*self.chances, *self.cuts.kinds],
            )
            if cut.below == cut.above:
                claim = every(a, b, And((Rel(op, ratio(a), ratio(I)), Rel(op, ratio(I), ratio(b)))))
                by = self.lemma(word, a=a, b=b)
            else:
                claim, by = Rel(op, ratio(a), ratio(b)), self.lemma(word, a=a, b=b, i=b)
            steps.append(stretch := d.show(claim, f"a {word} stretch", by=[*by, slope]))
            steps += [d.at(stretch, i=b)] if cut.below == cut.above else []
        rises = [None if sign is None else sign >= 0 for sign in signs]
        around = list(zip(nodes, [None, *rises], [*rises, None], strict=True))
        lows = [node for node, before, after in around if before is not True and after is not False]
        highs = [
            node for node, before, after in around if before is not False and after is not True
        ]
        self._conclude(lows, highs, [*steps, *self.cuts.kinds_up_to(self.ladder.size)])

    def _conclude(self, lows: Sequence[_Node], highs: Sequence[_Node], by: Sequence[Any]) -> None:
        d, ratio = self.d, self.ratio
        low, high = (
            extreme(name, [ratio(state) for state, _ in nodes])
            for name, nodes in (("min", lows), ("max", highs))
        )
        extremes = d.show(
            every(ONE, self.ladder.size, between(low, ratio(I), high)),
            "the extreme ratios",
            by=by,
        )
        first = (ONE, self.ladder.rungs[0])
        values = [
            d.show(
                equal(ratio(node[0]), times(self._quotient(node, first), ratio(ONE))),
                "divide the weights",
                by=[*self._weights(node), d.at(self.defined, i=node[0]), d.at(self.defined, i=1)],
            )
            for node in dict.fromkeys([*lows, *highs])
            if node != first
        ]
        if len(lows) == len(highs) == 1:
            formula = self._quotient(highs[0], lows[0])
        else:
            top, bottom = (
                extreme(name, [self._quotient(node, first) for node in nodes])
                for name, nodes in (("max", highs), ("min", lows))
            )
            formula = top if bottom == ONE else top / bottom
        spread = d.theorem(
            "The spread",
            equal(high / low, formula),
            by=[extremes, *values],
            name=self.sheet.step_name("spread"),
        )
        self.sheet.result("spread", formula, spread)

    def _weights(self, node: _Node) -> list[Any]:
        state, rung = node
        steps = [law.weights[rung] for law in self.laws]
        return [self.d.at(step, i=state) if rung.is_run else step for step in steps]

    def _quotient(self, top: _Node, bottom: _Node) -> Term:
        """One state's likelihood ratio over another's."""
        scales, exponents = [], []
        for state, rung in top, bottom:
            first, second = self.ladder.scales[rung]
            scales.append(first / second)
            exponents.append(ZERO if rung in self.ladder.head else state - 1)
        growth, exponent = self.ladder.ratio(0) / self.ladder.ratio(1), exponents[0] - exponents[1]
        if not free_symbols(exponents[0]):
            growth, exponent = 1 / growth, -exponent
        base = self.sheet.shape.term(growth)
        return self.sheet.geometric(scales[0] / scales[1], growth, base, exponent)

    def show_bound(self, exponent: Term, then: Callable[[Term, Step], None] | None = None) -> None:
        """The cases of gamma, and in each that no ratio exceeds another by more than its power."""
        if not (ratios := observed_ratios(self.sheet)):
            return
        gap = ratios[0] - ratios[-1]
        unsettled = len(ratios) == 2 and self._direction(gap) is None
        for conditions in self._cases(gap) if unsettled else [[]]:
            with self.sheet.case(conditions, "The bound"):
                found = self._bound_in_case(ratios, exponent)
                if then:
                    then(*found)

    def _bound_in_case(
        self, ratios: Sequence[RationalFunction], exponent: Term
    ) -> tuple[Term, Step]:
        sheet, d, term = self.sheet, self.d, self.sheet.shape.term
        least, most = self._outermost(ratios, -1), self._outermost(ratios, 1)
        folded, ends = [], []
        if len(least) == len(most) == 1:
            low, high, quotient = term(least[0]), term(most[0]), term(most[0] / least[0])
        else:
            low, high, ends = self._unordered(ratios, least, most)
            folded, quotient = sheet.definitions("l_min", "l_max"), high / low
        gamma = sheet.define("gamma", quotient, "the quotient of the extreme likelihood ratios")
        first, second = (law.given for law in self.laws)
        moves = [
            self.cuts.show(
                between(low * b, a, high * b),
                "each is a mixture of the observations' chances",
                [*self.chances, *ends],
                ignore=folded,
            )
            for a, b in ((first.u(I), second.u(I)), (first.v(I + 1), second.v(I + 1)))
        ]
        j, bound = Sym(sheet.name("j"), integer=True), power(gamma, exponent)
        within = Rel("<=", self.ratio(I), bound * self.ratio(j))
        step = d.theorem(
            "The spread bound",
            every(ONE, self.ladder.size, every(ONE, self.ladder.size, within, j)),
            by=[*self.lemma("bound", l_min=low, l_max=high, gamma=gamma), *moves],
            ignore=folded,
            name=self.sheet.step_name("spread-bound"),
        )
        sheet.result("gamma", gamma, step)
        sheet.result("spread_bound", bound, step)
        return bound, step

    def _unordered(
        self,
        ratios: Sequence[RationalFunction],
        least: Sequence[RationalFunction],
        most: Sequence[RationalFunction],
    ) -> tuple[Term, Term, list[Step]]:
        """The extremes of ratios whose order is not known, and that each lies between them."""
        sheet, d, term = self.sheet, self.d, self.sheet.shape.term
        names = {
            ratio: sheet.define(f"l{at}", term(ratio), "the likelihood ratio of an observation")
            for at, ratio in enumerate(ratios, 1)
        }
        low, high = (
            sheet.define(f"l_{end}", extreme(end, [names[x] for x in among]), f"the {word} ratio")
            for end, word, among in (("min", "least", least), ("max", "greatest", most))
        )
        known = [Rel(">", name, ZERO) for name in names.values()]
        known += [
            Rel("<=", names[a], names[b])
            for a, b in permutations(ratios, 2)
            if self._direction(b - a) == 1
        ]
        inside = d.show(
            conjunction(
                [Rel(">", low, ZERO), *(between(low, name, high) for name in names.values())]
            ),
            by=d.show(conjunction(known)),
            ignore=sheet.definitions(*(f"l{at + 1}" for at in range(len(ratios)))),
        )
        folded = sheet.definitions("l_min", "l_max")
        d.show(
            And((Rel("<", ZERO, low), Rel("<=", low, high))), by=inside, keep=True, ignore=folded
        )
        first, second = sheet.shape.model.laws
        pairs = ((term(first[x]), term(second[x])) for x in first if first[x])
        claim = conjunction(between(low * b, a, high * b) for a, b in pairs)
        return low, high, [d.show(claim, by=inside, ignore=folded)]

    def _outermost(self, ratios: Sequence[RationalFunction], sign: int) -> list[RationalFunction]:
        """The ratios that no other is known to pass."""
        found = list(ratios)
        for ratio in ratios:
            if any(other != ratio and self._direction(other - ratio) == sign for other in found):
                found.remove(ratio)
        return found
