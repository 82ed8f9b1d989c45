"""The law of a ladder under one hypothesis: its weights, their sum, and the mass up to a state."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from symfm.families.ladder import I, Ladder, Rung
from symfm.families.sheet import Sheet
from symfm.families.writing import equal, every, power, times
from symfm.proof.arranging import tidy
from symfm.proof.record import Step
from symfm.proof.search.indices import standard
from symfm.terms.tree import ONE, ZERO, Rel, Sum, Sym, Term, conjunction, number, total
from symfm.terms.walk import atoms, free_symbols, subterms

Function = Callable[[Term], Term]

# A factor with more nodes than this gets a name, which spares both the reader and the prover.
_LONGEST_FACTOR = 12


@dataclass(frozen=True)
class Given:
    """The functions of one hypothesis, and the steps that tie them together."""

    mu: Function
    u: Function
    v: Function
    chances: Step
    """The values of u and v."""
    cuts: Step
    """mu(i) u(i) = mu(i + 1) v(i + 1)."""
    whole: Step
    """mu sums to 1."""

    def named(self, suffix: str = "") -> dict[str, Term]:
        """For an instance of a lemma."""
        functions = {"mu": self.mu, "u": self.u, "v": self.v}
        return {f"{name}{suffix}(i)": function(I) for name, function in functions.items()}


@dataclass(frozen=True)
class Summed:
    """The steps of one case, in which the ratio is 1 (`level`) or is not."""

    conditions: list[Term]
    level: bool
    partial: Step
    signs: list[Step]
    law: Step


def _has_powers(term: Term) -> bool:
    return any(not isinstance(atom, Sym) for atom in atoms(term))


def _is_long(factor: Term) -> bool:
    return _has_powers(factor) or len(list(subterms(factor))) > _LONGEST_FACTOR


class Law:
    """Writes the weights, relative to state 1, when it is made.

    A weight is a factor times a power of the ratio r, and the weights add up to Z.
    """

    def __init__(self, sheet: Sheet, ladder: Ladder, h: int, given: Given) -> None:
        self.sheet, self.d, self.ladder, self.h, self.given = sheet, sheet.d, ladder, h, given
        self.ratio, self.normaliser = ladder.ratio(h), Sym(sheet.name(f"Z{h}"))
        self.base, self._names = sheet.shape.term(self.ratio), list[str]()
        self._is_tower = _has_powers(self.base)
        """Whether the ratio is itself a power of m, whose powers must not be multiplied out."""
        self._falls = sheet.is_usually(Rel("<", self.base, ONE))
        if free_symbols(self.base):
            self.base = self._named(
                f"r{h}", self.base, "the ratio of one inner weight to the one before"
            )
        self._factors: dict[Rung, tuple[Term, int]] = {}
        for at, rung in enumerate(ladder.rungs, 1):
            scale, shift = ladder.scale(rung, h), 0
            if rung in ladder.tail and self._is_tower:
                shift = self._factors[ladder.run][1] - ladder.tail.index(rung) - 1
                scale /= self.ratio**shift
            elif rung not in ladder.head:
                scale, shift = sheet.shifted(scale, self.ratio)
            if _is_long(factor := sheet.shape.term(scale)):
                where = (
                    f"states ${rung.first}$ to ${rung.last}$" if rung.is_run else f"state ${rung}$"
                )
                factor = self._named(f"c{h}_{at}", factor, f"a factor of the weight of {where}")
            self._factors[rung] = factor, shift
        self._start = number(max(len(ladder.head), 1))
        self.weights = self._prove_weights()
        self.cases: list[Summed] = []
        self._find_options()

    def _named(self, name: str, formula: Term, meaning: str) -> Sym:
        symbol = self.sheet.define(name, formula, f"{meaning}, under $H{self.h}$")
        self._names.append(name)
        self.d.show(Rel(">", symbol, ZERO), keep=True)
        return symbol

    def folded(self, *more: str) -> list[Step]:
        """The definitions of the ratio and the factors, which most steps are quicker without."""
        return self.sheet.definitions(*self._names, *(f"{name}{self.h}" for name in more))

    def weight(self, rung: Rung, level: bool = False) -> Term:
        return times(self._factors[rung][0], ONE if level else self._growth(rung, rung.state))

    def _growth(self, rung: Rung, state: Term) -> Term:
        if self.ratio == 1 or rung in self.ladder.head:
            return ONE
        return power(self.base, state - 1 + self._factors[rung][1])

    @property
    def run_factor(self) -> Term:
        """What multiplies r^(i - 1) in the run."""
        factor, shift = self._factors[self.ladder.run]
        scale = power(self.base, number(abs(shift)))
        return times(factor, scale if shift >= 0 else 1 / scale)

    def chance(self, rung: Rung, level: bool) -> Term:
        return times(self.weight(rung, level), 1 / self.normaliser)

    def mass(self, last: Term) -> Term:
        return Sum(I, ONE, last, self.given.mu(I))

    def _about(self, rung: Rung, value: Term) -> Term:
        claim = equal(self.given.mu(rung.state), value)
        return every(rung.first, rung.last, claim) if rung.is_run else claim

    def _relative(self, rung: Rung, level: bool = False) -> Term:
        return self._about(rung, times(self.weight(rung, level), self.given.mu(ONE)))

    def _prove_weights(self) -> dict[Rung, Step]:
        d, ladder, given, run = self.d, self.ladder, self.given, self.ladder.run
        mu, u, v, found = given.mu, given.u, given.v, dict[Rung, Step]()
        before: list[Any] = []

        tower = self.sheet.definitions(f"r{self.h}") if self._is_tower else []

        def cross(rung: Rung) -> None:
            by = [*before, d.at(given.cuts, i=standard(rung.first - 1)), given.chances]
            found[rung] = d.show(
                self._relative(rung),
                "the next state",
                by=by,
                ignore=tower if rung in ladder.tail else (),
            )
            before[:] = [found[rung]]

        def induct(first: Term, side: Function, factor: Term, ratio: Term, *entry: Any) -> Step:
            scale = tidy(factor * self._factors[run][0])

            def claim(state: Term) -> Term:
                return equal(side(state), times(times(scale, self._growth(run, state)), mu(ONE)))

            by = [d.show(claim(first), "the base", by=[*before, *entry, given.chances])]
            by += [d.show(ratio, by=given.chances), given.cuts]
            whole = every(first, run.last, claim(I))
            ignored = [*self.folded(), given.chances]
            return d.show(whole, "induction", by=by, induction=True, ignore=ignored)

        for rung in ladder.head[1:]:
            cross(rung)
        if not ladder.tail:
            ratio = every(run.first, run.last - 1, equal(u(I), times(self.base, v(I + 1))))
            entry = [d.at(given.cuts, i=len(ladder.head))] if ladder.head else []
            return found | {run: induct(run.first, mu, ONE, ratio, *entry)}
        # The flow out of the last special state fits the same formula, even if the run is empty.
        ratio = every(self._start + 1, run.last, equal(u(I), times(self.base, v(I))))
        if _is_long(up := self.sheet.shape.term(run.u[self.h])):
            up = self._named(f"a{self.h}", up, f"the value of ${u(I)}$ in the inner states")
        flow = induct(self._start, lambda state: mu(state) * u(state), up, ratio)
        folded = [step for step in self.folded() if step.claim.children[0] != up]
        found[run] = d.show(self._relative(run), by=[flow, given.chances], ignore=folded)
        before[:] = [d.at(flow, i=run.last)]
        for rung in ladder.tail:
            cross(rung)
        return found

    def _run_between(self, after: Term, last: Term, level: bool) -> list[Term]:
        """The weight of the run's states from after + 1 to `last`, as a summand if any."""
        factor, shift = self._factors[self.ladder.run]
        if (count := standard(last - after)) == ZERO:
            return []
        if level:
            return [times(factor, count)]
        high, low = (power(self.base, end + shift) for end in (last, after))
        top, bottom = (low - high, 1 - self.base) if self._falls else (high - low, self.base - 1)
        if not free_symbols(self.base):
            return [times(tidy(factor / bottom), top)]
        return [times(factor, top / bottom)]

    def _split(self, rung: Rung, state: Term, level: bool) -> tuple[Term, Term]:
        """The weights up to and past a state, which is the rung's or just before the run."""
        rungs, after = self.ladder.rungs, number(len(self.ladder.head))

        def whole(some: Sequence[Rung]) -> Iterator[Term]:
            for each in some:
                if each.is_run:
                    yield from self._run_between(after, each.last, level)
                else:
                    yield self.weight(each, level)

        below, above = whole(rungs[: rungs.index(rung)]), whole(rungs[rungs.index(rung) + 1 :])
        if not rung.is_run:
            return total([*below, *whole([rung])]), total(above)
        return (
            total([*below, *self._run_between(after, state, level)]),
            total([*self._run_between(state, rung.last, level), *above]),
        )

    def part(self, rung: Rung, state: Term, level: bool, upper: bool) -> Term:
        """The chance of the states up to one, or of those past it."""
        return times(self._split(rung, state, level)[upper], 1 / self.normaliser)

    def part_reasons(self, summed: Summed, rung: Rung, state: Term) -> list[Any]:
        if rung in self.ladder.head:
            return [summed.law]
        index, last = (
            summed.partial.claim.children[0],
            state if rung.is_run else self.ladder.run.last,
        )
        return [self.d.at(summed.partial, {str(index): last}), summed.law]

    def define_normaliser(self, level: bool) -> None:
        last, meaning = self.ladder.rungs[-1], f"the sum of the weights under $H{self.h}$"
        self.sheet.define(f"Z{self.h}", self._split(last, last.last, level)[0], meaning)

    def _find_options(self) -> None:
        """Find which of r != 1 and r = 1 can occur. If only one can, define Z for good."""
        sheet, run = self.sheet, self.ladder.run
        gap = run.u[self.h] - run.v[self.h]
        self._options = sheet.alternatives([sheet.comparison(op, gap)] for op in ("!=", "="))
        for level, conditions in self._options:
            if not conditions:
                self.define_normaliser(bool(level))

    def solve(self, title: str, result: str = "") -> None:
        for level, conditions in self._options:
            with self.sheet.case(conditions):
                summed = self._sum_up(
                    conditions, bool(level), title, "law" if result else "differences"
                )
                self.cases.append(summed)
                for rung in self.ladder.rungs if result else ():
                    self.sheet.result(result, self.chance(rung, summed.level), summed.law, rung)

    def _sum_up(self, conditions: list[Term], level: bool, title: str, kind: str) -> Summed:
        sheet, d, ladder, mu = self.sheet, self.d, self.ladder, self.given.mu
        n, weights, signs = Sym(sheet.name("n"), integer=True), dict(self.weights), []
        if free_symbols(self.base):
            signs.append(d.show(Rel("=" if level else "!=", self.base, ONE), keep=True))
            for rung in (ladder.run, *ladder.tail) if level else ():
                claim = self._relative(rung, level)
                weights[rung] = d.show(claim, by=weights[rung], ignore=self.folded())
        below = times(self._split(ladder.run, n, level)[0], mu(ONE))
        partial = d.show(
            every(self._start, ladder.run.last, equal(self.mass(n), below), n),
            "induction",
            by=[*(weights[rung] for rung in ladder.head[1:]), d.at(weights[ladder.run], i=n + 1)],
            induction=True,
            ignore=self.folded(),
        )
        if conditions:
            self.define_normaliser(level)
        inner = d.at(partial, {n.name: ladder.run.last})
        one = d.show(
            equal(self.normaliser * mu(ONE), ONE),
            "the chances sum to 1",
            by=[self.given.whole, inner, *(weights[rung] for rung in ladder.tail)],
            ignore=self.folded(),
        )
        folded = self.folded("Z")
        claim, name = Rel(">", self.normaliser, ZERO), sheet.step_name(f"normaliser-{self.h}")
        signs.append(d.show(claim, by=one, keep=True, ignore=folded, name=name))
        law = d.theorem(
            title,
            conjunction(self._about(rung, self.chance(rung, level)) for rung in ladder.rungs),
            by=[one, *weights.values()],
            name=sheet.step_name(f"{kind}-{self.h}"),
            ignore=folded,
        )
        return Summed(conditions, level, partial, signs, law)
