"""The range of a machine's parameters, with sample points and the signs that are evident on it."""

from __future__ import annotations

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations

from symfm.algebra.complements import MAX_SHORTENED_TERMS, with_complements
from symfm.algebra.field import Field, RationalFunction
from symfm.algebra.orthant import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    POSITIVE,
    Orthant,
    Point,
    Signs,
    is_small,
    times,
    value_at,
)
from symfm.errors import InputError
from symfm.terms.evaluate import evaluate, holds
from symfm.terms.tree import ZERO, Add, And, Neg, Rel, Term, number, total
from symfm.terms.walk import free_symbols

_SAMPLES = 12
_ATTEMPTS = 40
_MOST_SUMMED = 60
_MOST_PRUNED = 10
_SCALES = [Fraction(1, n) for n in (2, 3, 5, 10, 100, 1000)] + [Fraction(2, 3), Fraction(9, 10)]
_FLIPPED = {">": "<", ">=": "<="}


@dataclass(frozen=True)
class Condition:
    """A fact about the parameters. If it is an inequality, it says that `margin` is positive, or
    nonnegative unless `strict`. `place` tells the user where it comes from."""

    fact: Term
    margin: RationalFunction | None = None
    strict: bool = True
    place: str = ""

    @property
    def allowed(self) -> Signs:
        return POSITIVE if self.strict else NONNEGATIVE


class Region:
    """The points that satisfy some conditions. A part of it remembers in `when` how it was cut."""

    def __init__(
        self, field: Field, conditions: Iterable[Condition], whole: Region | None = None
    ) -> None:
        self.field, self._whole = field, whole
        self._orthant: Orthant = whole._orthant if whole else Orthant()
        self._known: dict[RationalFunction, Signs] = {}
        self._parts: dict[RationalFunction, tuple[Region, Region]] = {}
        self.violated: Condition | None = None
        given = list(conditions)
        own = self._absorb(given if whole else [*given, *_sums(given)])
        self.conditions: list[Condition] = [*whole.conditions, *own] if whole else own
        self.cuts: list[Condition] = [*whole.cuts, *own] if whole else []

    @cached_property
    def facts(self) -> tuple[Term, ...]:
        """The range as an author would state it."""
        return _stated(self.conditions, Region(self.field, ()))

    @cached_property
    def when(self) -> tuple[Term, ...]:
        root = self
        while root._whole:
            root = root._whole
        return _stated(self.cuts, root)

    @cached_property
    def points(self) -> list[Point]:
        """Some points of the region, which guide the search for a proof or refute a claim."""
        found = [x for x in self._whole.points if self._contains(x)] if self._whole else []
        choose, count = random.Random(0).choice, len(self.field.generators)
        for attempt in range(_ATTEMPTS):
            if len(found) >= _SAMPLES:
                break
            # A variable with no known bound is most likely a chance.
            powers = [choose((1, -1)) if at in self._orthant.strict else 1 for at in range(count)]
            point = self._orthant.image(
                [choose(_SCALES) ** power if attempt else Fraction(1, 2) for power in powers]
            )
            if point not in found and self._contains(point):
                found.append(point)
        return found

    def add_point(self, values: dict[str, Term]) -> bool:
        """Keep a solver's point as a sample, if it is rational and new."""
        try:
            point = [evaluate(values.get(str(name), number(0))) for name in self.field.generators]
        except InputError:
            return False
        if fits := point not in self.points and self._contains(point):
            self.points.append(point)
        return fits

    def named(self, point: Point) -> dict[str, Fraction]:
        return {str(name): x for name, x in zip(self.field.generators, point, strict=True)}

    def signs(self, factor: RationalFunction) -> Signs:
        """Every sign that a polynomial takes here, and perhaps others."""
        if factor not in self._known:
            inherited = self._whole.signs(factor) if self._whole else ANY
            settled = not {-1, 1} <= inherited
            self._known[factor] = inherited if settled else self._orthant.signs(factor)
        return self._known[factor]

    def learn(self, factor: RationalFunction, signs: Signs) -> None:
        self._known[factor] = self.signs(factor) & signs

    def split(self, factor: RationalFunction) -> tuple[Region, Region]:
        """The parts where a polynomial is nonnegative and where it is negative."""
        if factor not in self._parts:
            left, right = sides_of(factor)
            above = Condition(Rel(">=", left, right), factor, strict=False)
            below = Condition(Rel("<", left, right), -factor, strict=True)
            parts = Region(self.field, [above], self), Region(self.field, [below], self)
            parts[0].learn(factor, NONNEGATIVE)
            parts[1].learn(factor, NEGATIVE)
            self._parts[factor] = parts
        return self._parts[factor]

    def _absorb(self, conditions: list[Condition]) -> list[Condition]:
        """Narrow the orthant by the conditions; return those that the others do not imply."""
        pending = sorted(conditions, key=_simplicity)
        implied, progress = set(), True
        while progress:
            waiting = []
            for condition in pending:
                if condition.margin is None:
                    continue
                margin = condition.margin
                below = self._orthant.signs(margin.bottom)
                signs = times(self._orthant.signs(margin.top), below)
                if 0 not in below and signs <= condition.allowed:
                    implied.add(id(condition))
                elif not signs & condition.allowed:
                    self.violated = self.violated or condition
                elif narrower := self._orthant.where(margin.top * margin.bottom, condition.strict):
                    self._orthant = narrower
                else:
                    waiting.append(condition)
            progress, pending = len(waiting) < len(pending), waiting
        for condition in () if self._whole else pending:
            self._learn_from(condition)
        needed = [condition for condition in conditions if id(condition) not in implied]
        return sorted(needed, key=lambda condition: _simplicity(condition)[0])

    def _learn_from(self, condition: Condition) -> None:
        """Note the sign of the one factor whose sign the condition leaves open."""
        if not (condition.margin and is_small(condition.margin)):
            return
        constant, factors = condition.margin.factors()
        signs, unsigned = times(condition.allowed, frozenset({1 if constant > 0 else -1})), []
        for factor, power in factors:
            known = self.signs(factor)
            if len(known) > 1:
                unsigned.append((factor, power))
            elif power % 2:
                signs = times(signs, known)
        if len(unsigned) == 1 and unsigned[0][1] % 2:
            self.learn(unsigned[0][0], signs)

    def _contains(self, point: Point) -> bool:
        try:
            return all(self._satisfied(condition, point) for condition in self.conditions)
        except InputError:
            return False

    def _satisfied(self, condition: Condition, point: Point) -> bool:
        if condition.margin is None:
            return holds(condition.fact, self.named(point))
        margin = value_at(condition.margin, point)
        return margin is not None and (margin > 0 if condition.strict else margin >= 0)


def _sums(conditions: Sequence[Condition]) -> list[Condition]:
    """Bounds on one parameter that two conditions add up to, as r*s > 0 and r*(1-s) > 0 do."""
    margins = [
        x.margin for x in conditions if x.margin and x.strict and len(x.margin.degrees()) > 1
    ]
    found = {}
    for first, second in combinations(margins[:_MOST_SUMMED], 2):
        margin = first + second
        if margin.is_polynomial and list(margin.degrees().values()) == [1]:
            rising = next(margin.monomials())[1] > 0
            fact = Rel(">" if rising else "<", *sides_of(margin if rising else -margin))
            found[fact] = Condition(fact, margin)
    return list(found.values())


def _simplicity(condition: Condition) -> tuple[int, int]:
    return len(free_symbols(condition.fact)), len(condition.fact.children[0].children)


def sides_of(polynomial: RationalFunction) -> tuple[Term, Term]:
    """Two sides without minus signs whose difference is a positive multiple of the polynomial."""
    if list(polynomial.degrees().values()) == [1]:
        (position,) = polynomial.degrees()
        offset, slope = polynomial.coefficients(position)
        return polynomial.field.generators[position], (-offset / slope).term()
    written = polynomial.term()
    if polynomial.size <= MAX_SHORTENED_TERMS:
        written = with_complements(written, polynomial.field)
    if isinstance(written, Neg):
        return ZERO, written.arg
    summands = written.terms if isinstance(written, Add) else (written,)
    left = total(x for x in summands if not isinstance(x, Neg))
    return left, total(x.arg for x in summands if isinstance(x, Neg))


def _stated(conditions: list[Condition], within: Region) -> tuple[Term, ...]:
    """The conditions' facts, without those that the rest make evident."""
    needed = conditions
    for condition in conditions if len(conditions) <= _MOST_PRUNED else ():
        others = [other for other in needed if other is not condition]
        if not Region(within.field, others, within)._absorb([condition]):
            needed = others
    return _chained(condition.fact for condition in needed)


def _chained(facts: Iterable[Term]) -> tuple[Term, ...]:
    """The facts, with `x > a` and `x < b` joined into `a < x < b`."""
    shown: list[Term] = []
    open_ends: dict[tuple[Term, bool], tuple[int, Rel]] = {}
    for fact in dict.fromkeys(facts):
        if isinstance(fact, Rel) and fact.op in ("<", "<=", ">", ">="):
            is_lower = fact.op in _FLIPPED
            link = Rel(_FLIPPED[fact.op], fact.right, fact.left) if is_lower else fact
            if other := open_ends.pop((fact.left, not is_lower), None):
                shown[other[0]] = And((link, other[1]) if is_lower else (other[1], link))
                continue
            open_ends[fact.left, is_lower] = len(shown), link
        shown.append(fact)
    return tuple(shown)
