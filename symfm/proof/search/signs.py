"""Finding the sign of a rational function from the signs that are known."""

from fractions import Fraction
from math import ceil, floor
from typing import Any

from symfm import kernel
from symfm.algebra.field import RationalFunction
from symfm.kernel import Theorem
from symfm.proof.search import expansion
from symfm.proof.search.cone import Cone, Equation, Refutation
from symfm.proof.search.deadline import check_time
from symfm.proof.search.deduction import Missing, by_contradiction, by_sign, instance, only
from symfm.proof.search.ledger import Ledger, Memo, Sign, Summand, combination
from symfm.proof.search.samples import samples
from symfm.terms.tree import FALSE, ZERO, Pow, Rel, Term, number
from symfm.terms.walk import is_integer


class Contradiction(Exception):
    """The facts contradict each other, which proves any goal."""

    def __init__(self, falsity: Theorem) -> None:
        self.falsity = falsity


class Signs(Ledger):
    """Effort 0 is the quick tests; efforts 1 to 3 search ever larger cones."""

    def __init__(self, memo: Memo, hypotheses: frozenset[Term], room: int) -> None:
        super().__init__(memo, hypotheses, room)
        self.known: list[Sign] = []
        self.apart: list[Theorem] = []
        self.relations: list[Theorem] = []
        self.roots: dict[int, Theorem] = {}
        self.divisors: dict[Term, Theorem] = {}
        self._dividing: set[Term] = set()
        self.forget_searches()

    def forget_searches(self) -> None:
        self._box: expansion.Box | None = None
        self._samples: list[Any] | None = None
        self._searched: dict[tuple[RationalFunction, bool, int], Sign | None] = {}

    @property
    def box(self) -> expansion.Box:
        self._box = self._box or expansion.box(self.known)
        return self._box

    def absorb(self, sign: Sign) -> None:
        """Learn a sign, as a polynomial without the factors whose signs are known already."""
        if (constant := sign.value.constant) is not None:
            if constant < 0 or (constant == 0 and sign.strict):
                raise self.contradiction(
                    Refutation([Summand(Fraction(1), (sign,)), Summand(-constant)], [])
                )
            return
        factors = sign.value.factors()[1]
        value, times, over = sign.value, [sign], []
        for factor, power in factors if len(factors) > 1 or factors[0][1] < 0 else ():
            found = self.either(factor, True, 1 if power < 0 else 0)
            if not found and power < 0:
                found, power = self.square(factor, strict=True), power // 2
            if found:
                value /= found.value**power
                times += [found] * -power
                over += [found] * power
        scale = 1 / abs(value.lead)
        if value * scale != sign.value:
            sign = combination(value * scale, [Summand(scale, tuple(times), tuple(over))])
            if value.constant is not None:
                return self.absorb(sign)
        self.known.append(self._rounded(sign))
        self.forget_searches()

    def _rounded(self, sign: Sign) -> Sign:
        """The sharper bound that holds because the unknowns are integers."""
        whole = all(is_integer(self.generators[at]) for at in sign.value.degrees())
        if not whole or sign.value.total_degree > 1:
            return sign
        offset = sign.value.offset
        scale = (sign.value - offset).content
        part, bound = (sign.value - offset) / scale, -offset / scale
        least = floor(bound) + 1 if sign.strict else ceil(bound)
        if least == bound:
            return sign

        def prove() -> Theorem:
            below, term = number(least - 1), part.term()
            summands = [Summand(1 / scale, (sign,)), Summand(bound - least + 1)]
            above = self.certify(Rel("<", below, term), map(self.product, summands))
            return kernel.modus_ponens(instance("discrete", a=below, b=term), above)

        return Sign(part - least, False, source=prove)

    def find(self, value: RationalFunction, strict: bool, effort: int) -> Sign | None:
        """A plan to show that the value is positive, or nonnegative."""
        if (constant := value.constant) is not None:
            holds = constant > 0 or (constant == 0 and not strict)
            return combination(value, [Summand(constant)]) if holds else None
        check_time()
        key = value, strict, effort
        if key not in self._searched:
            found = self.find(value, strict, effort - 1) if effort else None
            self._searched[key] = found or self._by_factors(value, strict, effort)
        return self._searched[key]

    def either(self, value: RationalFunction, strict: bool, effort: int) -> Sign | None:
        """The sign of the value or of its negative."""
        for level in range(effort + 1):
            if found := self.find(value, strict, level) or self.find(-value, strict, level):
                return found
        return None

    def _by_factors(self, value: RationalFunction, strict: bool, effort: int) -> Sign | None:
        factors = value.factors()[1]
        if len(factors) == 1 and factors[0][1] == 1:
            return self._polynomial(value, strict, effort)
        rest, times, over = value, [], []
        factors.sort(key=lambda pair: (pair[1] > 0, len(pair[0].numerator)))
        for factor, power in factors:
            needs_strict = strict or power < 0
            if (factor, power) == factors[-1] and power == 1:
                break  # Only one of its signs will do, so it is sought with the rest.
            if power % 2 == 0 and not needs_strict:
                found, power = self.square(factor), power // 2
            elif signed := self.either(factor, needs_strict, min(effort, 1) or int(power < 0)):
                found = signed
            elif self._is_apart(factor) and (power % 2 == 0 or power < 0):
                found, power = self.square(factor, strict=True), power // 2
            else:
                continue
            rest /= found.value**power
            times += [found] * power
            over += [found] * -power
        if not rest.is_polynomial:
            return None
        last = (self._polynomial if rest == value else self.find)(rest, strict, effort)
        if not last:
            return (
                self._polynomial(value, strict, effort)
                if value.is_polynomial and rest != value
                else None
            )
        if rest.constant is not None:
            return combination(value, [Summand(rest.constant, tuple(times), tuple(over))])
        return combination(value, [Summand(Fraction(1), (*times, last), tuple(over))])

    def _polynomial(self, value: RationalFunction, strict: bool, effort: int) -> Sign | None:
        reduced, multiples = self.reduce(value)
        if multiples and (found := self.find(reduced, strict, effort)):
            return combination(value, [Summand(Fraction(1), (found,))], multiples)
        if effort:
            return (
                None
                if self._is_negative_somewhere(value)
                else self._by_refutation(value, strict, effort)
            )
        for summands in expansion.from_known(value, self.known):
            if (found := combination(value, summands)).strict or not strict:
                return found
        for both_ends in False, True:
            expanded = expansion.expand(value, self.box, self.known, both_ends)
            if expanded is not None and (
                (found := combination(value, expanded)).strict or not strict
            ):
                return found
            if not any(at in self.box.lower and at in self.box.upper for at in value.degrees()):
                break
        return None

    def _is_negative_somewhere(self, value: RationalFunction) -> bool:
        if self._samples is None:
            on_curves = self.relations or self.roots
            self._samples = [] if on_curves else samples(self, self.box, self.known)
        return any(value.sign_at(point) < 0 for point in self._samples)

    def _by_refutation(self, value: RationalFunction, strict: bool, effort: int) -> Sign | None:
        claim = Rel(">", value.term(), ZERO) if strict else Rel("<=", ZERO, value.term())
        denied = Rel("<=" if strict else ">", claim.left, claim.right)
        denial = self._rounded(Sign(-value, not strict, source=lambda: kernel.assume(denied)))
        found = self.refute(denial, effort)
        if found is None:
            return None
        uses = [summand for summand in found.summands if denial in summand.factors]
        if [each.factors for each in uses] == [(denial,)] and denial.value == -value:
            # The denial enters once and unmultiplied, so the other summands add up to the value.
            scale = uses[0].coefficient
            others = [each for each in found.summands if each not in uses]
            summands = [Summand(each.coefficient / scale, each.factors) for each in others]
            return combination(value, summands, [(m / scale, eq) for m, eq in found.multiples])
        return Sign(
            value,
            strict,
            source=lambda: by_contradiction(claim, lambda _: self.contradiction(found).falsity),
        )

    def refute(self, denial: Sign | None, effort: int) -> Refutation | None:
        gaps = [(self.gap(each.claim), each) for each in [*self.relations, *self.roots.values()]]
        equations = [(gap.top, (gap.bottom, each)) for gap, each in gaps if gap]
        return Cone(self, self.box, self.square, effort).refute(denial, self.known, equations)

    def contradiction(self, found: Refutation) -> Contradiction:
        return Contradiction(
            self.certify(FALSE, map(self.product, found.summands), found.multiples)
        )

    def reduce(self, value: RationalFunction) -> tuple[RationalFunction, list[Equation]]:
        """The value with no square of a root in its numerator, and the multiples taken off it."""
        multiples = []
        for at, square in reversed(self.roots.items()):
            if value.degrees().get(at, 0) > 1:
                root, gap = self.generator(at), self.gap(square.claim)
                parts = enumerate(value.coefficients(at))
                lowered = (c * (root * root - gap) ** (k // 2) * root ** (k % 2) for k, c in parts)
                reduced = sum(lowered, self.constant(0)) / value.bottom
                multiples.append(((value - reduced) / gap, square))
                value = reduced
        return value, multiples

    def square(self, base: RationalFunction, strict: bool = False) -> Sign:
        def prove() -> Theorem:
            if not strict:
                return instance("square", x=base.term())
            claim = Rel(">", Pow(base.term(), number(2)), ZERO)
            nonzero = self.nonzero(base.term())
            return by_sign(claim, nonzero, lambda case: self.certify(claim, [only(case, case)]))

        return Sign(base * base, strict, source=prove)

    def nonzero(self, divisor: Term) -> Theorem:
        if divisor not in self.divisors:
            self.of(divisor)  # Its atoms must be met now, not in the middle of some later search.
            claims = [Rel(op, divisor, ZERO) for op in (">", "<", "!=")]
            found = next(filter(None, map(self.recall, claims)), None)
            if not found and divisor not in self._dividing:
                self._dividing.add(divisor)
                try:
                    found = self._nonzero(claims)
                finally:
                    self._dividing.remove(divisor)
            if not found:
                raise Missing(claims[2])
            self.divisors[divisor] = self.remember(found)
        return self.divisors[divisor]

    def _nonzero(self, claims: list[Rel]) -> Theorem | None:
        value = self.of(claims[0].left)
        for effort in 0, 1, 2:
            if found := self.either(value, True, effort):
                return self.conclude(claims[found.value != value], found)
            if unequal := self.unequal(claims[2], min(effort, 1)):
                return unequal
        return None

    def unequal(self, claim: Rel, effort: int) -> Theorem | None:
        """Prove `a != b` from the factors of `a - b`."""
        value = self.gap(claim)
        if not value:
            return None
        factors = [factor for factor, _ in value.top.factors()[1]]
        if (
            len(factors) == 1
            and (found := self._is_apart(factors[0]))
            and value.top.factors()[1][0][1] == 1
        ):
            fact = found

            def refute(equal: Theorem) -> Theorem:
                return by_sign(FALSE, fact, lambda case: self.clash(case, equal))

            return by_contradiction(claim, refute)
        if all(self.is_nonzero(factor, effort) for factor in factors):
            return by_contradiction(
                claim, lambda equal: self.certify(FALSE, [only()], [(-1 / value, equal)])
            )
        return None

    def clash(self, strict: Theorem, equal: Theorem) -> Theorem:
        """Falsity, from a strict inequality whose gap is a multiple of an equation's."""
        multiplier = -self.gap(strict.claim) / self.gap(equal.claim)
        return self.certify(FALSE, [only(strict)], [(multiplier, equal)])

    def is_nonzero(self, factor: RationalFunction, effort: int = 0) -> bool:
        return bool(self.either(factor, True, effort) or self._is_apart(factor))

    def _is_apart(self, factor: RationalFunction) -> Theorem | None:
        """A fact that shows an irreducible polynomial to be nonzero, being a multiple of it."""
        for fact in [*self.apart, *self.divisors.values()]:
            if (self.gap(fact.claim).top / factor).is_polynomial:
                return fact
        return None
