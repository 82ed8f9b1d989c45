"""A page that a program writes on: it keeps sample points, picks free names and takes cases."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice, product
from typing import Any

from symfm import kernel
from symfm.algebra.field import RationalFunction
from symfm.automata.region import sides_of
from symfm.errors import InputError
from symfm.families.ladder import M, Rung
from symfm.families.lemmas import lemma
from symfm.families.results import Formula
from symfm.families.shape import MAX_LEAST_SIZE, NotCovered, Point, Shape
from symfm.families.writing import power, times
from symfm.proof.arranging import field_of
from symfm.proof.citing import Instance
from symfm.proof.page import Page
from symfm.proof.reading import Written
from symfm.proof.record import Step
from symfm.proof.search.facts import Fact, on_integers
from symfm.proof.search.indices import standard
from symfm.proof.search.prover import Prover
from symfm.terms.evaluate import evaluate, holds
from symfm.terms.tree import (
    FALSE,
    ZERO,
    And,
    Call,
    Implies,
    Rel,
    Sym,
    Term,
    conjunction,
)
from symfm.terms.walk import free_symbols, literal

_TURNED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}
_SHIFTS = 0, -1, 1, -2, 2, -3, 3
_MOST_POINTS = 12
_GRID = 100


class Sheet:
    """Sample points only say what is not worth trying to prove, and serve as the examples."""

    def __init__(self, d: Page, shape: Shape) -> None:
        self.d, self.shape, self.points = d, shape, shape.points
        self.facts: list[Term] = []
        """The hypotheses in force on m and the parameters."""
        self.tables: Callable[[Point], dict[str, Any]] = lambda point: {}
        self._steps: Counter[str] = Counter()
        self._defined: list[tuple[str, Step]] = []
        self.general = 0
        """How many of them make up the range, on which every result rests."""
        self.formulas: dict[str, list[Formula]] = {}
        self._prover = Prover()
        self._taken = {s.name for fact in shape.facts for s in free_symbols(fact)}.union(
            *shape.points
        )

    def name(self, wanted: str) -> str:
        """The name, with a hat if the file has a use of its own for it."""
        while wanted in self._taken:
            wanted += "_hat"
        return wanted

    def step_name(self, wanted: str) -> str:
        """The name for the first step of its kind, and a numbered one for those of later cases."""
        self._steps[wanted] += 1
        return wanted if self._steps[wanted] == 1 else f"{wanted}-case-{self._steps[wanted]}"

    def lemma(
        self, name: str, functions: Mapping[str, Written] | None = None, /, **values: Written
    ) -> Instance:
        return self.d.at(lemma(self.d, name), functions, **values)

    def function(self, wanted: str, meaning: str) -> Callable[[Term], Term]:
        name = self.name(wanted)
        self.d.functions(name)
        self.d.symbol(name, meaning)
        return lambda state: Call(name, (standard(state),))

    def define(self, wanted: str, formula: Term, meaning: str, reason: str = "") -> Sym:
        self.d.symbol(name := self.name(wanted), meaning)
        self._defined.append((wanted, self.d.define(name, formula, reason)))
        return Sym(name)

    def definitions(self, *names: str) -> list[Step]:
        """The steps that define those symbols, for a proof that is quicker with them folded."""
        return [step for name, step in self._defined if name in names]

    def assume(self, fact: Term, reason: str = "") -> None:
        """Restrict m or the parameters, unless the fact follows from what is known."""
        if not self.holds(fact):
            self.points = self._points_with([fact])
            self.facts.append(fact)
            self.d.assume(fact, reason)
            self.give_example()

    def assume_range(self, facts: Sequence[Term]) -> None:
        """The strongest bound on m first, and then whatever does not follow from earlier facts."""
        points = [point for point in self.points if _true_at(facts, point)]
        self.points = points or self._points_with(facts)
        if not self.points:
            raise NotCovered(f"no point was found at which {', '.join(map(str, facts))}")
        on_m = [fact for fact in facts[1:] if free_symbols(fact) == {M}]
        for fact in dict.fromkeys([*filter(on_integers, on_m), *facts]):
            if not self.proves(fact, 1):
                self.facts.append(fact)
                self.d.assume(fact)
        self.general = len(self.facts)

    def result(
        self, name: str, value: Term, by: Step, states: Rung | None = None, note: str = ""
    ) -> None:
        """Report a formula, perhaps for some states only."""
        self.d.result(name, value, by)
        when = tuple(self.facts[self.general :])
        self.formulas.setdefault(name, []).append(Formula(when, value, by, states, note))
        if states:
            cases = self.d.derivation.results[name]
            cases[-1] = replace(cases[-1], when=And((cases[-1].when, states.condition)))

    def give_example(self) -> None:
        for point in self.points:
            with suppress(InputError):
                return self.d.example(self.tables(point), **point)

    def holds(self, claim: Term) -> bool:
        """Whether a claim on m and the parameters can be proved here."""
        return self.is_usually(claim) and self.proves(claim)

    def proves(self, claim: Term, effort: int = 2) -> bool:
        facts = [Fact(kernel.assume(fact), "standing") for fact in self.facts]
        return bool(self._prover.attempt(claim, facts, effort))

    def is_usually(self, claim: Term) -> bool:
        return all(_true_at([claim], point) for point in self.points)

    def is_possible(self, conditions: Sequence[Term]) -> bool:
        if any(_true_at(conditions, point) for point in self.points):
            return True
        if any(True for _ in self._solved(conditions)):
            return True
        return not self.proves(Implies(conjunction(conditions), FALSE))

    @contextmanager
    def case(self, conditions: Sequence[Term], title: str = "") -> Iterator[None]:
        """A block under the conditions. With none it is a section if it has a title."""
        if not conditions:
            with self.d.section(title) if title else nullcontext():
                yield
            return
        points, facts = self.points, self.facts
        with self.d.case(*conditions, title=title):
            self.points, self.facts = self._points_with(conditions), [*facts, *conditions]
            self.give_example()
            try:
                yield
            finally:
                self.points, self.facts = points, facts

    def alternatives(self, options: Iterable[Sequence[Term]]) -> list[tuple[int, list[Term]]]:
        """Those of some exhaustive cases that can occur, by position, less what is known."""
        found = []
        for at, conditions in enumerate(options):
            if self.is_possible(conditions):
                needed: list[Term] = []
                for condition in dict.fromkeys(conditions):
                    if not self._follows(condition, needed):
                        needed.append(condition)
                found.append((at, needed))
        return found

    def _follows(self, claim: Term, premises: Sequence[Term]) -> bool:
        return self.holds(Implies(conjunction(premises), claim) if premises else claim)

    def _points_with(self, conditions: Sequence[Term]) -> list[Point]:
        found = [point for point in self.points if _true_at(conditions, point)]
        return found or list(islice(self._varied(conditions), _MOST_POINTS))

    def _varied(self, conditions: Sequence[Term]) -> Iterator[Point]:
        yield from self._solved(conditions)
        real = {s.name for each in conditions for s in free_symbols(each) if not s.integer}
        for point, name, step in product(self.points[:1], sorted(real), range(1, 2 * _GRID)):
            if _true_at([*conditions, *self.facts], near := point | {name: Fraction(step, _GRID)}):
                yield near
        whole = [each for each in conditions if all(s.integer for s in free_symbols(each))]
        others = {s.name for each in whole for s in free_symbols(each)} - {M.name}
        for m in range(2, MAX_LEAST_SIZE + 2) if whole else ():
            for t in range(1, m) if others else [0]:
                moved = dict.fromkeys(others, Fraction(t)) | {M.name: Fraction(m)}
                if self.points and _true_at(whole, self.points[0] | moved):
                    points = (point | moved for point in self.points)
                    yield from (x for x in points if _true_at([*self.facts, *conditions], x))

    def _solved(self, conditions: Sequence[Term]) -> Iterator[Point]:
        """Sample points, moved along one parameter for each equation so as to satisfy it."""
        points = self.points
        for condition in conditions:
            if isinstance(condition, Rel) and condition.op == "=":
                points = [moved for point in points for moved in _onto(condition, point)]
        return (point for point in points if _true_at([*self.facts, *conditions], point))

    def comparison(self, op: str, value: RationalFunction) -> Term:
        """`value op 0`, without the factors whose signs are evident on the range."""
        constant, factors = value.factors()
        sign, rest = (constant > 0) - (constant < 0), value.field.constant(1)
        for factor, order in factors:
            if len(signs := self.shape.model.region.signs(factor)) == 1:
                sign *= min(signs) ** (order % 2)
            elif order > 0 or order % 2:
                rest *= factor ** (1 if op in ("=", "!=") else 2 - order % 2)
        if not sign or rest.constant is not None:
            return Rel(op, self.shape.term(value), ZERO)
        left, right = map(self.shape.spelled, sides_of(rest))
        return Rel(op if sign > 0 else _TURNED[op], left, right)

    def direction(self, value: RationalFunction) -> int | None:
        """1 if the value is never negative, -1 if it is never positive, and 0 if it is zero."""
        signs = (s for s, op in ((1, ">="), (-1, "<=")) if self.holds(self.comparison(op, value)))
        return next(signs, None) if value else 0

    def sign_cases(self, value: RationalFunction) -> list[list[Term]]:
        options = [[self.comparison(op, value)] for op in (">=", "<")]
        return [conditions for _, conditions in self.alternatives(options)]

    def shifted(
        self, scale: RationalFunction, ratio: RationalFunction
    ) -> tuple[RationalFunction, int]:
        """The simplest c and k with c ratio^k = scale."""
        forms = [(scale / ratio**shift, shift) for shift in _SHIFTS]
        return min(forms, key=lambda form: len(str(self.shape.term(form[0]))) + (form[0] != 1))

    def geometric(
        self, scale: RationalFunction, ratio: RationalFunction, base: Term, exponent: Term
    ) -> Term:
        """scale * ratio^exponent, where `base` is how the ratio is written."""
        if (fixed := literal(standard(exponent))) is not None or ratio == 1:
            return self.shape.term(scale * ratio ** (fixed or 0))
        scale, shift = self.shifted(scale, ratio)
        return times(self.shape.term(scale), power(base, exponent + shift))


def _true_at(claims: Iterable[Term], point: Point) -> bool:
    try:
        return all(holds(claim, point) for claim in claims)
    except InputError:
        return False


def _onto(equation: Rel, point: Point) -> Iterator[Point]:
    if _true_at([equation], point):
        yield point
        return
    field = field_of(equation)
    for factor, _ in field.of(equation.left - equation.right).top.factors()[1]:
        for at, degree in factor.degrees().items():
            if degree == 1 and isinstance(unknown := field.generators[at], Sym):
                offset, slope = factor.coefficients(at)
                with suppress(InputError):
                    root = evaluate((-offset / slope).term(), point)
                    if root.denominator == 1 or not unknown.integer:
                        yield point | {unknown.name: root}
