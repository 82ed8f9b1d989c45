"""Values of formulas under the known equations, and the bookkeeping that a certificate needs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from symfm import kernel
from symfm.algebra.field import Field, RationalFunction
from symfm.kernel import Certificate, Multiple, Product, Theorem
from symfm.terms.tree import ZERO, Pow, Rel, Term, number
from symfm.terms.walk import atoms, canonical, divisors

Memo: TypeAlias = dict[Term, list[Theorem]]
"""Side conditions already proved, to be used wherever their hypotheses are in force."""


@dataclass(frozen=True)
class Summand:
    coefficient: Fraction
    factors: tuple[Sign, ...] = ()
    over: tuple[Sign, ...] = ()

    @property
    def strict(self) -> bool:
        return self.coefficient > 0 and all(factor.strict for factor in self.factors)


@dataclass(eq=False)
class Sign:
    """A plan for proving that `value` is positive, or nonnegative.

    Either `source` gives a theorem with that gap, or the value is the sum of `summands` and of
    multiples of equations. Most plans are never used, so the kernel sees them only when they are.
    """

    value: RationalFunction
    strict: bool
    summands: Sequence[Summand] = ()
    multiples: Sequence[tuple[RationalFunction, Theorem]] = ()
    source: Theorem | Callable[[], Theorem] | None = None


def combination(
    value: RationalFunction,
    summands: Sequence[Summand],
    multiples: Sequence[tuple[RationalFunction, Theorem]] = (),
) -> Sign:
    return Sign(value, any(summand.strict for summand in summands), summands, multiples)


def formula(value: RationalFunction) -> Term:
    """A formula for the value that divides only by irreducible polynomials."""
    if value.is_polynomial:
        return value.term()
    constant, factors = value.bottom.factors()
    top, turned = value.top / constant, []
    for factor, power in factors:
        flip = factor.reads_better_negated()
        top *= (-1) ** (power * flip)
        turned.append(((-factor if flip else factor).term(), power))
    result = top.term()
    for divisor, power in turned:
        result = result / divisor if power == 1 else result * Pow(divisor, number(-power))
    return result


class Ledger(Field):
    def __init__(self, memo: Memo, hypotheses: frozenset[Term], room: int) -> None:
        super().__init__(room=room)
        self.memo, self.hypotheses = memo, hypotheses
        self.substitutions: dict[Term, Theorem] = {}
        self.relied_on: set[Term] = set()
        """The hypotheses behind all that has been taken in so far."""

    def nonzero(self, divisor: Term) -> Theorem:
        """`divisor != 0`, `divisor > 0` or `divisor < 0`."""
        raise NotImplementedError

    def recall(self, claim: Term) -> Theorem | None:
        usable = (each for each in self.memo.get(claim, ()) if each.hypotheses <= self.hypotheses)
        if found := next(usable, None):
            self.relied_on |= found.hypotheses
        return found

    def remember(self, theorem: Theorem) -> Theorem:
        self.memo.setdefault(theorem.claim, []).append(theorem)
        return theorem

    def gap(self, claim: Term) -> RationalFunction:
        return kernel.gap(claim, self)

    def certify(
        self,
        goal: Term,
        products: Iterable[Product] = (),
        multiples: Iterable[tuple[RationalFunction, Theorem]] = (),
    ) -> Theorem:
        """Complete a certificate with its substitutions and nonzero divisors, and submit it."""
        zeros = tuple(Multiple(formula(value), fact) for value, fact in multiples if value)
        draft = Certificate(tuple(products), zeros)
        written = [goal, *(zero.multiplier for zero in zeros), *(f.claim for f in draft.facts)]
        used: dict[Theorem, None] = {}
        for term in written:  # The list grows as substitutions bring in further atoms.
            for atom in atoms(term):
                equation = self.substitutions.get(canonical(atom))
                if equation and equation not in used:
                    used[equation] = None
                    written.append(equation.claim)
        needed = dict.fromkeys(divisor for term in written for divisor in divisors(term))
        nonzero = tuple(map(self.nonzero, needed))
        return kernel.arithmetic(goal, Certificate(draft.products, zeros, tuple(used), nonzero))

    def conclude(self, goal: Term, sign: Sign) -> Theorem:
        """The inequality whose gap is the sign's value."""
        if sign.source is not None:
            theorem = self.realise(sign)
            if theorem.claim == goal:
                return theorem
            return self.certify(goal, [Product(Fraction(1), (theorem,))])
        return self.certify(goal, map(self.product, sign.summands), sign.multiples)

    def realise(self, sign: Sign) -> Theorem:
        if not isinstance(sign.source, Theorem):
            claim = Rel(">" if sign.strict else ">=", formula(sign.value), ZERO)
            sign.source = self.recall(claim) or (
                sign.source() if sign.source else self.remember(self.conclude(claim, sign))
            )
        return sign.source

    def product(self, summand: Summand) -> Product:
        factors, over = (tuple(map(self.realise, side)) for side in (summand.factors, summand.over))
        return Product(summand.coefficient, factors, over)
