"""The search for a sum of products of known signs that comes to zero although it is positive.

Each bounded unknown is measured from its bound, so that its powers have a sign for free.
Products are then added only where they could cancel a monomial that is already in play.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations, combinations_with_replacement
from math import prod
from operator import add, sub

from symfm.algebra.field import Field, Monomial, RationalFunction
from symfm.kernel import Theorem
from symfm.proof.search.expansion import Box
from symfm.proof.search.ledger import Sign, Summand
from symfm.proof.search.linear import Column, Rational, cancel

MOST_EFFORT = 3
_COLUMNS = {1: 250, 2: 1200, 3: 5000}
_PRODUCTS = 600

Equation = tuple[RationalFunction, Theorem]
"""A theorem, and the multiplier that turns its gap into a polynomial."""


@dataclass(frozen=True)
class Refutation:
    summands: list[Summand]
    multiples: list[Equation]


@dataclass(frozen=True, eq=False)
class _Block:
    """A product of signs, or an equation, in the shifted unknowns."""

    value: RationalFunction
    entries: dict[Monomial, Rational]
    signs: tuple[Sign, ...] = ()
    equation: Equation | None = None

    @cached_property
    def degree(self) -> int:
        return self.value.total_degree


class Cone:
    def __init__(
        self, field: Field, bounds: Box, square: Callable[[RationalFunction], Sign], effort: int
    ) -> None:
        self.field, self.square, self.effort = field, square, effort
        self.bounds = {**bounds.upper, **bounds.lower}
        self.shift = {
            at: bound.at + field.generator(at) * (1 if at in bounds.lower else -1)
            for at, bound in self.bounds.items()
        }
        self.unbounded = [at for at in range(len(field.generators)) if at not in self.bounds]
        self.one = (0,) * len(field.generators)

    def refute(
        self,
        denial: Sign | None,
        known: Sequence[Sign],
        equations: Sequence[tuple[RationalFunction, Equation]],
    ) -> Refutation | None:
        """Contradict the denial of a goal, or without one the known facts themselves."""
        goal = [denial.value] if denial else [*(s.value for s in known), *(v for v, _ in equations)]
        unknowns = _connected(goal, [*(s.value for s in known), *(v for v, _ in equations)])
        known = [sign for sign in known if unknowns.issuperset(sign.value.degrees())]
        equations = [pair for pair in equations if unknowns.issuperset(pair[0].degrees())]
        only_bounds = all(sum(sign.value.degrees().values()) == 1 for sign in known)
        if (
            denial
            and self.effort == 1
            and only_bounds
            and not equations
            and unknowns <= set(self.bounds)
        ):
            return None  # The expansion about the bounds has done all that this could.
        facts = [self._block(sign.value, (sign,)) for sign in known]
        facts = [block for block in facts if not self._is_plain(block)]
        zeros = [self._block(value, equation=equation) for value, equation in equations]
        seeds = [self._block(denial.value, (denial,))] if denial else facts + zeros
        degree = max((block.degree for block in facts + zeros + seeds), default=0)
        if self.effort > 1:
            degree = max(degree + self.effort - 1, 2)
        if denial:
            facts = seeds + facts
        blocks = facts + zeros + list(self._products(facts, sorted(unknowns), degree))
        starts = [(seed, self.one) for seed in seeds]
        if self.effort > 1:
            steps = [
                self._monomial([at] * (1 if at in self.bounds else 2)) for at in sorted(unknowns)
            ]
            starts += [(seed, step) for seed in seeds for step in steps]
            starts += [(block, self.one) for block in blocks if denial in block.signs]
        return self._solve(self._grow(starts, blocks, degree))

    def _block(
        self,
        value: RationalFunction,
        signs: tuple[Sign, ...] = (),
        equation: Equation | None = None,
    ) -> _Block:
        shifted = value.composed(self.shift)
        return _Block(shifted, _entries(shifted), signs, equation)

    def _monomial(self, positions: Sequence[int]) -> Monomial:
        return tuple(positions.count(at) for at in range(len(self.one)))

    def _has_sign(self, monomial: Monomial) -> bool:
        return not any(monomial[at] % 2 for at in self.unbounded)

    def _is_strict(self, monomial: Monomial) -> bool:
        used = (self.bounds.get(at) for at, power in enumerate(monomial) if power)
        return all(bound and bound.distance.strict for bound in used)

    def _is_plain(self, block: _Block) -> bool:
        """Whether the bounds alone already give this sign."""
        weak = all(value > 0 and self._has_sign(key) for key, value in block.entries.items())
        return weak and (not block.signs[0].strict or any(map(self._is_strict, block.entries)))

    def _products(self, facts: list[_Block], unknowns: list[int], degree: int) -> Iterator[_Block]:
        if self.effort == MOST_EFFORT:
            roots = [self.field.generator(at) for at in unknowns] + [self.field.constant(1)]
            for x, y in combinations(roots[-9:], 2):
                for base in x - y, x + y:
                    square = self.square(base)
                    if not self._is_plain(block := self._block(square.value, (square,))):
                        yield block
        groups = (
            group
            for size in range(2, self.effort + 1)
            for group in combinations_with_replacement(facts, size)
            if sum(block.degree for block in group) <= degree
        )
        for _, (first, *rest) in zip(range(_PRODUCTS), groups, strict=False):
            value = prod((block.value for block in rest), start=first.value)
            signs = tuple(sign for block in (first, *rest) for sign in block.signs)
            yield _Block(value, _entries(value), signs)

    def _grow(
        self, starts: list[tuple[_Block, Monomial]], blocks: list[_Block], degree: int
    ) -> list[tuple[_Block, Monomial]]:
        holders: dict[Monomial, list[tuple[_Block, bool, int]]] = defaultdict(list)
        for block in blocks:
            room = degree - block.degree
            for key, value in block.entries.items():
                holders[key].append((block, value > 0, room))
        chosen, taken, seen = list(starts), set(starts), set()
        for block, factor in chosen:  # Breadth first: the list grows.
            for key, value in block.entries.items():
                monomial = tuple(map(add, key, factor))
                for positive in (True, False) if block.equation else (value > 0,):
                    if (monomial, positive) in seen or (not positive and self._has_sign(monomial)):
                        continue
                    seen.add((monomial, positive))
                    for found in self._cancellers(monomial, positive, holders):
                        if found not in taken:
                            taken.add(found)
                            chosen.append(found)
            if len(chosen) > _COLUMNS[self.effort]:
                break
        return chosen

    def _cancellers(
        self,
        monomial: Monomial,
        positive: bool,
        holders: dict[Monomial, list[tuple[_Block, bool, int]]],
    ) -> Iterator[tuple[_Block, Monomial]]:
        absent = ~_support(monomial)
        for key, blocks in holders.items():
            if _support(key) & absent:
                continue
            factor = tuple(map(sub, monomial, key))
            if min(factor, default=0) >= 0:
                signed, size = self._has_sign(factor), sum(factor)
                for block, same_side, room in blocks:
                    if size <= room and (block.equation or (signed and same_side != positive)):
                        yield block, factor

    def _solve(self, chosen: list[tuple[_Block, Monomial]]) -> Refutation | None:
        entries = [
            {tuple(map(add, key, factor)): value for key, value in block.entries.items()}
            for block, factor in chosen
        ]
        unit = _Block(self.field.constant(1), {self.one: 1})
        slack = list(filter(self._has_sign, dict.fromkeys(key for each in entries for key in each)))
        chosen += [(unit, key) for key in slack]
        entries += [{key: 1} for key in slack]
        columns = [
            Column(each, signed=False)
            if block.equation
            else Column(each, counts=self._is_strict(factor) and all(s.strict for s in block.signs))
            for each, (block, factor) in zip(entries, chosen, strict=True)
        ]
        weights = cancel(columns)
        if weights is None:
            return None
        found = Refutation([], [])
        for at, weight in weights.items():
            block, factor = chosen[at]
            if block.equation:
                scale, theorem = block.equation
                found.multiples.append((self._value(factor) * scale * weight, theorem))
            else:
                found.summands.append(Summand(weight, block.signs + self._signs(factor)))
        return found

    def _unknown(self, at: int) -> RationalFunction:
        return self.bounds[at].distance.value if at in self.bounds else self.field.generator(at)

    def _value(self, monomial: Monomial) -> RationalFunction:
        powers = (self._unknown(at) ** power for at, power in enumerate(monomial) if power)
        return prod(powers, start=self.field.constant(1))

    def _signs(self, monomial: Monomial) -> tuple[Sign, ...]:
        signs: list[Sign] = []
        for at, power in enumerate(monomial):
            if at in self.bounds:
                signs += [self.bounds[at].distance] * power
            elif power:
                signs += [self.square(self._unknown(at))] * (power // 2)
        return tuple(signs)


@lru_cache(maxsize=1 << 14)
def _support(monomial: Monomial) -> int:
    """One bit for each unknown in the monomial."""
    return sum(1 << at for at, power in enumerate(monomial) if power)


def _entries(value: RationalFunction) -> dict[Monomial, Rational]:
    """Whole coefficients are kept as integers, which compare many times faster."""
    return {key: c.numerator if c.denominator == 1 else c for key, c in value.monomials()}


def _connected(seeds: list[RationalFunction], values: list[RationalFunction]) -> set[int]:
    unknowns = {at for seed in seeds for at in seed.degrees()}
    others = [set(value.degrees()) for value in values]
    while linked := [each for each in others if each & unknowns and each - unknowns]:
        unknowns.update(*linked)
    return unknowns
