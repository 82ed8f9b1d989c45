"""Limits and series in one parameter. They keep the graph, which substituting the value may not."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction

from symfm.algebra.field import RationalFunction
from symfm.algebra.series import series
from symfm.algebra.values import Value
from symfm.algebra.watch import Watch
from symfm.automata.cases import Answer, Case, answer_from, cases_of
from symfm.automata.constants import read_number
from symfm.automata.fields import at, unknown
from symfm.automata.judge import Judge
from symfm.automata.parameters import simplified
from symfm.automata.region import Condition, Region
from symfm.automata.results import Limit, Quantity, readable
from symfm.errors import InputError
from symfm.terms.parser import parse_name
from symfm.terms.tree import (
    ONE,
    ZERO,
    Div,
    Infinity,
    Mul,
    Neg,
    Rel,
    Sym,
    Term,
    number,
    product,
    total,
)

_NEAR = Fraction(1, 10**100)


class Approach:
    """A parameter on its way to a value, as `delta` (to 0) or `p=1/2` asks for."""

    def __init__(self, request: str, region: Region) -> None:
        name, _, target = request.replace("->", "=").replace("→", "=").partition("=")
        field, self._region = region.field, region
        with at(f"--limit {request}"):
            self.parameter, self.target = Sym(parse_name(name)), read_number(target or 0)
            if self.parameter not in field.generators:
                raise unknown("parameter", self.parameter.name, [*map(str, field.generators)])
            self._step = field.of(self.parameter) - self.target
            sides = [side for side in (1, -1) if self._can_come_from(side)]
            if not sides:
                raise InputError(f"the range does not let {self.parameter} come near {self.target}")
        self._side = sides[0]
        self._two_sided = len(sides) == 2
        self._provided: dict[Term, None] = {}

    def compare(self, left: Value, right: Value, judge: Judge, region: Region) -> int:
        """As `Judge.compare`, for values of the parameter close enough to the target."""
        gap = region.field.constant(0) + left - right
        if not gap:
            return 0
        (top, above), (bottom, below) = self._leading(gap.top), self._leading(gap.bottom)
        odd = (above + below) % 2
        if odd and self._two_sided:
            self._provided[Rel(">", self.parameter, number(self.target))] = None
        lead = simplified(top / bottom * (self._side if odd else 1))
        return judge.compare(lead, Fraction(0), region)

    def limit(self, quantities: Mapping[str, Answer[Value]], order: int, watch: Watch) -> Limit:
        """The limits of some nonnegative quantities."""
        values: dict[str, Answer[Quantity]] = {}
        expansions: dict[str, Answer[Term]] = {}
        for label, answer in quantities.items():
            watch.tick("taking limits", len(values), len(quantities), symbolic=True)
            cases: list[Case[Value]] = cases_of(answer)
            found = [(case.when, self._series(case.value, order)) for case in cases]
            values[label] = answer_from([Case(when, _first(terms)) for when, terms in found])
            if order:
                expansions[label] = answer_from([Case(when, self._sum(x)) for when, x in found])
        provided, self._provided = tuple(self._provided), {}
        return Limit(self.parameter.name, self.target, order, provided, values, expansions)

    def _can_come_from(self, side: int) -> bool:
        margins = side * self._step, _NEAR - side * self._step
        near = [Condition(Rel(">", margin.term(), ZERO), margin) for margin in margins]
        part = Region(self._region.field, near, self._region)
        return not part.violated

    def _series(self, value: Value, order: int) -> dict[int, Value]:
        if isinstance(value, RationalFunction):
            self._leading(value.bottom)
        return series(value, self.parameter.name, order, self.target)

    def _leading(self, polynomial: RationalFunction) -> tuple[RationalFunction, int]:
        """The first nonzero coefficient around the target and its power. It must not vanish."""
        field = polynomial.field
        if self.target:
            moved = field.of(self.parameter) + self.target
            polynomial = polynomial.substitute({self.parameter: moved})
        coefficients = polynomial.coefficients(field.generators.index(self.parameter))
        power, lead = next((power, x) for power, x in enumerate(coefficients) if x)
        for factor, _ in lead.factors()[1]:
            if 0 in self._region.signs(factor):
                self._provided[Rel("!=", factor.term(), ZERO)] = None
        return lead, power

    def _sum(self, coefficients: Mapping[int, Value]) -> Term:
        step = self.parameter - self.target if self.target else self.parameter
        terms: list[Term] = []
        for power, coefficient in sorted(coefficients.items()):
            term = readable(coefficient)
            size = term.arg if isinstance(term, Neg) else term
            if power:
                monomial = step if power == 1 else step**power
                top, bottom = size.children if isinstance(size, Div) else (size, None)
                factors = top.factors if isinstance(top, Mul) else [] if top == ONE else [top]
                size = product([*factors, monomial])
                size = size if bottom is None else size / bottom
            terms.append(Neg(size) if isinstance(term, Neg) else size)
        return total(terms)


def _first(coefficients: Mapping[int, Value]) -> Quantity:
    if any(power < 0 for power in coefficients):
        return Infinity()
    return coefficients.get(0, Fraction(0))
