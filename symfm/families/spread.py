"""The spread of a family's likelihood ratios, and its check against gamma^(m-1)."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from symfm.families.balance import Cut, Cuts
from symfm.families.extremes import show_extremes
from symfm.families.gamma import gamma_cases
from symfm.families.ladder import I, Rung
from symfm.families.law import Function, Law
from symfm.families.writing import equal, every, power, times
from symfm.proof.record import Step, unfolded
from symfm.proof.search.indices import standard
from symfm.terms.tree import ONE, ZERO, And, Rel, Sym, Term, between, conjunction, number
from symfm.terms.walk import free_symbols

MAX_SPLITS = 2

_Node = tuple[Term, Rung]
"""A state at which the likelihood ratio may turn, and its rung."""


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
        return [self.sheet.lemma(name, functions, m=self.ladder.size, **values), *self.known]

    def show_spread(self, splits: int = MAX_SPLITS) -> None:
        cuts = sorted(self.cuts.all, key=lambda cut: cut.below != cut.above)
        directions = {cut: self.sheet.direction(cut.growth - 1) for cut in cuts}
        if (unsettled := [cut for cut in cuts if directions[cut] is None]) and splits:
            for conditions in self.sheet.sign_cases(unsettled[0].growth - 1):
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

    def _slope(self, rises: bool, state: Term = I) -> Term:
        first, second = (law.given for law in self.laws)
        sides = second.u(state) * first.v(state + 1), first.u(state) * second.v(state + 1)
        return Rel("<=" if rises else ">=", *sides)

    def _monotone(self, rises: bool) -> None:
        word, rungs, size = "rising" if rises else "falling", self.ladder.rungs, self.ladder.size
        slope = self.cuts.show(self._slope(rises), f"the ratios are {word}", self.chances)
        low, high = [(ONE, rungs[0]), (size, rungs[-1])][:: 1 if rises else -1]
        claim = every(ONE, size, between(self.ratio(low[0]), self.ratio(I), self.ratio(high[0])))
        by = [*self.lemma(word, a=ONE, b=size), slope]
        extremes = self.d.show(claim, "the extremes are at the ends", by=by)
        value, formula = self._value((size, rungs[-1]), self._quotient), self._quotient(high, low)
        claim = equal(self.ratio(high[0]) / self.ratio(low[0]), formula)
        name = self.sheet.step_name("spread")
        step = self.d.theorem("The spread", claim, by=[extremes, value], name=name)
        self.sheet.result("spread", formula, step)

    def _value(self, node: _Node, factor: Callable[[_Node, _Node], Term]) -> Step:
        d, state = self.d, node[0]
        claim = equal(self.ratio(state), times(factor(node, self._first), self.ratio(ONE)))
        by = [*self._weights(node), d.at(self.defined, i=state), d.at(self.defined, i=1)]
        return d.show(claim, "divide the weights", by=by)

    @property
    def _first(self) -> _Node:
        return ONE, self.ladder.rungs[0]

    def _stretch(self, cut: Cut, rises: bool) -> list[Any]:
        d, ratio, a, b = self.d, self.ratio, cut.first, standard(cut.last + 1)
        word, op = ("rising", "<=") if rises else ("falling", ">=")
        if cut.below != cut.above:
            by = [*self.lemma(f"{word}-once", n=a), d.show(self._slope(rises, a), by=self.chances)]
            return [d.show(Rel(op, ratio(a), ratio(b)), word, by=by)]
        slope = d.show(every(a, cut.last, self._slope(rises)), by=self.chances)
        claim = every(a, b, And((Rel(op, ratio(a), ratio(I)), Rel(op, ratio(I), ratio(b)))))
        stretch = d.show(claim, word, by=[*self.lemma(word, a=a, b=b), slope])
        return [d.show(Rel(op, ratio(a), ratio(b)), by=d.at(stretch, i=b)), stretch]

    def _turning(self, path: Sequence[Cut], directions: dict[Cut, int | None]) -> None:
        """The extremes lie among the states where the ratio may turn."""
        sheet, d, ratio = self.sheet, self.d, self.ratio
        nodes = [self._first, *((standard(cut.last + 1), cut.above) for cut in path)]
        signs = [directions[cut] for cut in path]
        rises = [None if sign is None else sign >= 0 for sign in signs]
        order = [
            step
            for cut, up in zip(path, rises, strict=True)
            for step in (self._stretch(cut, up) if up is not None else ())
        ]
        around = list(zip(nodes, [None, *rises], [*rises, None], strict=True))
        lows = [node for node, came, goes in around if came is not True and goes is not False]
        highs = [node for node, came, goes in around if came is not False and goes is not True]

        factors: dict[_Node, Term] = {}
        values: dict[_Node, list[Step]] = {}
        names = ["W_min", "W_max"]
        for node in (node for node in nodes if node in lows + highs):
            factors[node], values[node] = self._quotient(node, self._first), []
            if free_symbols(factors[node]):
                names.append(f"W{len(names) - 1}")
                meaning = "a turning state's likelihood ratio over that of state 1"
                factors[node] = sheet.define(names[-1], factors[node], meaning)
            if node != self._first:
                values[node] = [self._value(node, lambda node, _: factors[node])]
        folded = sheet.definitions(*names)
        positive = {
            node: d.show(Rel(">", factors[node], ZERO), by=values[node], ignore=folded)
            for node in lows
        }
        low, high, inside = show_extremes(
            sheet,
            "W",
            [factors[x] for x in lows],
            [factors[x] for x in highs],
            positive.values(),
            folded,
        )
        folded = sheet.definitions(*names)
        ends = low * ratio(ONE), high * ratio(ONE)
        turns = [
            d.show(Rel(op, end, ratio(node[0])), by=[inside, *values[node]], ignore=folded)
            for op, end, some in zip(("<=", ">="), ends, (lows, highs), strict=True)
            for node in some
        ]
        ground = [step for step in order if isinstance(step.claim, Rel)]
        claims = (between(ends[0], ratio(state), ends[1]) for state, _ in nodes)
        special = d.show(conjunction(claims), by=[*turns, *ground], ignore=folded)
        spread = sheet.define("S", high / low, "the spread")
        step = d.theorem(
            "The spread",
            every(ONE, self.ladder.size, between(ends[0], ratio(I), spread * ends[0])),
            "and both bounds are reached at turning states",
            by=d.show(
                every(ONE, self.ladder.size, between(ends[0], ratio(I), ends[1])),
                by=[
                    special,
                    *(x for x in order if x not in ground),
                    *self.cuts.kinds_up_to(self.ladder.size),
                ],
                ignore=folded,
            ),
            ignore=folded,
            name=sheet.step_name("spread"),
        )
        sheet.result("spread", spread, step)
        # Readers get the quotient itself, in terms of the turning states' factors.
        formulas, names = sheet.formulas["spread"], ["W_min", "W_max", "S"]
        own = [each for each in step.context if each in sheet.definitions(*names)]
        formulas[-1] = replace(formulas[-1], written=unfolded(spread, own))

    def _weights(self, node: _Node) -> list[Any]:
        state, rung = node
        steps = [law.weights[rung] for law in self.laws]
        return [self.d.at(step, i=state) if rung.is_run else step for step in steps]

    def _quotient(self, top: _Node, bottom: _Node) -> Term:
        """One state's likelihood ratio over another's."""
        scales, exponents = [], []
        for state, rung in top, bottom:
            scales.append(self.ladder.scale(rung, 0) / self.ladder.scale(rung, 1))
            exponents.append(ZERO if rung in self.ladder.head else state - 1)
        growth, exponent = self.ladder.ratio(0) / self.ladder.ratio(1), exponents[0] - exponents[1]
        if not free_symbols(exponents[0]):
            growth, exponent = 1 / growth, -exponent
        base = self.sheet.shape.term(growth)
        return self.sheet.geometric(scales[0] / scales[1], growth, base, exponent)

    def show_bound(self, exponent: Term, then: Callable[[Term, Step], None] | None = None) -> None:
        """That no state's ratio exceeds another's by more than that power of gamma."""
        sheet, size = self.sheet, self.ladder.size
        first, second = (law.given for law in self.laws)
        for each in gamma_cases(sheet):
            moves = [
                self.cuts.show(
                    between(each.low * b, a, each.high * b),
                    "each is a mixture of the observations' chances",
                    [*self.chances, *each.facts],
                    ignore=each.folded,
                )
                for a, b in ((first.u(I), second.u(I)), (first.v(I + 1), second.v(I + 1)))
            ]
            j, bound = Sym(sheet.name("j"), integer=True), power(each.gamma, exponent)
            within = Rel("<=", self.ratio(I), bound * self.ratio(j))
            step = self.d.theorem(
                "The spread bound",
                every(ONE, size, every(ONE, size, within, j)),
                by=[
                    *self.lemma("bound", l_min=each.low, l_max=each.high, gamma=each.gamma),
                    *moves,
                ],
                ignore=each.folded,
                name=sheet.step_name("spread-bound"),
            )
            each.report(bound, step)
            if then:
                then(bound, step)
