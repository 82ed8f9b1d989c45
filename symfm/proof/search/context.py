"""The comparisons in force at one step. Equations eliminate unknowns; the rest become signs."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from symfm import kernel
from symfm.algebra.field import RationalFunction
from symfm.kernel import Theorem
from symfm.kernel.arithmetic import STRICT
from symfm.proof.search.deadline import check_time
from symfm.proof.search.deduction import (
    Missing,
    Stuck,
    by_sign,
    first_of,
    instance,
    only,
    premise,
    sides,
)
from symfm.proof.search.ledger import Memo, Sign, Summand, combination, formula
from symfm.proof.search.signs import Contradiction, Signs
from symfm.terms.tree import FALSE, And, Operand, Or, Rel, Sym, Term
from symfm.terms.walk import Lambda, canonical, divisors, is_integer

MAX_TERMS = 2_000
MAX_DEGREE = 400
_STATED = 4


def _is_strict(claim: Term) -> bool:
    return isinstance(claim, Rel) and claim.op in STRICT


@dataclass(frozen=True)
class AtomRules:
    """What is known about one kind of atom, such as powers or roots."""

    rewrite: Callable[[Context, Term], Theorem | None]
    """An equation from the atom to simpler ones, unless it is to be an unknown itself."""
    learn: Callable[[Context, Term], None]
    """Adds the facts that hold of the atom, once it has a value."""


class Context(Signs):
    def __init__(
        self, memo: Memo, hypotheses: frozenset[Term], room: int, rules: dict[type, AtomRules]
    ) -> None:
        super().__init__(memo, hypotheses, room)
        self.rules = rules
        self.positions: dict[Term, int] = {}
        self.definitions: Mapping[Term, Theorem] = {}
        self.waiting: list[Theorem] = []
        """Facts that cannot be added until their divisors are known to be nonzero."""
        self.whole: list[Theorem] = []
        """The longer inequalities as they were stated, before any factor was taken off."""
        self.offsets: dict[Term, int] = {}
        self.undecided: list[Rel] = []
        """Comparisons on which a minimum or maximum turns."""

    def fork(self, definitions: Mapping[Term, Theorem], hypotheses: frozenset[Term]) -> Context:
        """A copy that can learn more without changing this one."""
        twin = copy(self)
        for name, value in vars(self).items():
            if isinstance(value, list | dict | set) and name != "memo":
                setattr(twin, name, value.copy())
        twin.definitions, twin.hypotheses, twin.values = definitions, hypotheses, {}
        twin.known = [
            Sign(sign.value.within(twin), sign.strict, source=partial(self.realise, sign))
            for sign in self.known
        ]
        twin.forget_searches()
        return twin

    def suits(self, definitions: Mapping[Term, Theorem], hypotheses: frozenset[Term]) -> bool:
        """Whether all that this context has learnt also holds under those."""
        return self.relied_on <= hypotheses and self.positions.keys().isdisjoint(definitions)

    def add_waiting(self) -> None:
        progress = True
        while self.waiting and progress:
            facts, self.waiting = self.waiting, []
            for fact in facts:
                try:
                    self.add(fact)
                except Missing:
                    self.waiting.append(fact)
            progress = len(self.waiting) < len(facts)
        self.relied_on.update(*(fact.hypotheses for fact in self.waiting))

    def atom(self, term: Term) -> RationalFunction:
        key = canonical(term)
        if key not in self.substitutions and key not in self.positions:
            rules = self.rules.get(type(term))
            equation = rules.rewrite(self, term) if rules else self.definitions.get(term)
            if equation:
                self.relied_on |= equation.hypotheses
                self.require_divisors(equation.claim)
                self.of(sides(equation)[1])
                self.substitutions.setdefault(key, equation)
            elif key not in self.positions:
                self.positions[key] = len(self.generators)
                self.adjoin(term)
                self._samples = None
            if rules:
                rules.learn(self, term)
        if key in self.substitutions:
            return self.of(sides(self.substitutions[key])[1])
        return self.generator(self.positions[key])

    def of(self, term: Term) -> RationalFunction:
        # Meeting a root can eliminate an unknown from the parts of the term already computed.
        while term not in self.values:
            values = self.values
            check_time()
            value = super().of(term)
            if value.size > MAX_TERMS or value.total_degree > MAX_DEGREE:
                raise Stuck(f"{term} is too large to search for a certificate")
            if values is self.values:
                return value
            self.values = {}
        return self.values[term]

    def gap(self, claim: Term) -> RationalFunction:
        for side in claim.children:
            self.of(side)
        return super().gap(claim)

    def require_divisors(self, term: Term) -> None:
        for divisor in divisors(term):
            self.nonzero(divisor)

    def add(self, fact: Theorem) -> None:
        """Learn a comparison. Raises `Missing` if it may divide by zero."""
        self.relied_on |= fact.hypotheses
        self.require_divisors(fact.claim)
        gap = self.gap(fact.claim)
        match fact.claim:
            case Rel("="):
                if gap and not self.eliminate(fact):
                    self.relations.append(fact)
                    self.forget_searches()
            case Rel("!="):
                self._require_consistent(fact)
                self.apart.append(fact)
                self.forget_searches()
                self._retry_relations()
            case Rel():
                strict = _is_strict(fact.claim)
                self.absorb(Sign(gap, strict, source=fact))
                if len(gap.numerator) > 2:
                    self.whole.append(fact)
                if strict and gap.top.total_degree > 1:
                    self.apart.append(fact)

    def _require_consistent(self, nonzero: Theorem) -> None:
        if not self.gap(nonzero.claim):
            falsity = by_sign(FALSE, nonzero, lambda case: self.certify(FALSE, [only(case)]))
            raise Contradiction(falsity)

    def eliminate(self, equation: Theorem) -> bool:
        """Solve the equation for an unknown in which it is linear, if there is one."""
        gap = self.gap(equation.claim)
        if not gap:
            return True
        factors = gap.top.factors()[1]
        if len(factors) > 1 or (factors and factors[0][0].total_degree > 1):
            factors = [pair for pair in factors if not self.is_nonzero(pair[0])]
        if not factors:
            raise Contradiction(self.certify(FALSE, [only()], [(-1 / gap, equation)]))
        if len(factors) > 1 or factors[0][1] > 1:
            return False
        zero = factors[0][0]
        for at in self._pivots(zero, sides(equation)[0]):
            rest, slope = zero.coefficients(at)
            unknown, solution = self.generators[at], formula(-rest / slope)
            if is_integer(unknown) and not is_integer(solution):
                continue
            if all(self.is_nonzero(factor) for factor, _ in slope.factors()[1]):
                multiple = zero / slope / gap, equation
                self._substitute(at, self.certify(Rel("=", unknown, solution), [], [multiple]))
                return True
        return False

    def _pivots(self, zero: RationalFunction, preferred: Term) -> list[int]:
        """Compound atoms go first, as a symbol may also stand inside other atoms."""

        def merit(at: int) -> tuple[bool, ...]:
            unknown = self.generators[at]
            simple = zero.coefficients(at)[1].constant is not None
            return (
                not is_integer(unknown),
                unknown == preferred,
                not isinstance(unknown, Sym),
                simple,
            )

        linear = [
            at for at, degree in zero.degrees().items() if degree == 1 and at not in self.roots
        ]
        return sorted(linear, key=merit)[::-1]

    def _substitute(self, position: int, equation: Theorem) -> None:
        unknown, solution = sides(equation)
        value = self.of(solution)
        self.substitutions[canonical(unknown)] = equation
        self.values = {}
        for fact in [*self.divisors.values(), *self.apart]:
            self._require_consistent(fact)
        stale = [sign for sign in self.known if position in sign.value.degrees()]
        self.known = [sign for sign in self.known if sign not in stale]
        self.forget_searches()
        for sign in sorted(stale, key=lambda sign: len(sign.value.numerator)):
            moved = sign.value.substitute({unknown: value})
            self.absorb(Sign(moved, sign.strict, source=partial(self.realise, sign)))
        self._retry_relations()

    def _retry_relations(self) -> None:
        relations, self.relations = self.relations, []
        for relation in relations:
            self.add(relation)

    def check(self, claim: Term, effort: int = 0) -> Theorem | None:
        """Prove a comparison, or a conjunction or disjunction of them."""
        if found := self.recall(claim):
            return found
        match claim:
            case And(parts):
                proofs = []
                for part in parts:
                    if not (proof := self.check(part, effort)):
                        return None
                    proofs.append(proof)
                found = kernel.conjoin(proofs)
            case Or():
                found = first_of(claim, partial(self.check, effort=effort))
            case Rel():
                self.require_divisors(claim)
                found = self._compare(claim, effort or int(all(map(is_integer, claim.children))))
        return found and self.remember(found)

    def _compare(self, claim: Rel, effort: int) -> Theorem | None:
        gap = self.gap(claim)
        if claim.op == "!=":
            return self.unequal(claim, effort)
        if claim.op != "=":
            strict = _is_strict(claim)
            sign = self.find(gap, strict, 0)
            if effort:
                sign = sign or self._beyond_a_fact(gap, strict) or self.find(gap, strict, effort)
            return self.conclude(claim, sign) if sign else None
        reduced, multiples = self.reduce(gap)
        if not reduced:
            return self.certify(claim, [], multiples)
        for relation in self.relations:
            quotient = reduced / self.gap(relation.claim)
            if all(self.is_nonzero(factor) for factor, _ in quotient.bottom.factors()[1]):
                return self.certify(claim, [], [*multiples, (quotient, relation)])
        left, right = claim.children
        return self.apply("antisymmetry", effort, x=left, y=right) if effort else None

    def _beyond_a_fact(self, value: RationalFunction, strict: bool) -> Sign | None:
        """The value as the gap of a stated fact, plus something that plainly has a sign."""
        for fact in reversed(self.whole[-_STATED:]):
            used = Sign(self.gap(fact.claim), _is_strict(fact.claim), source=fact)
            if rest := self.find(value - used.value, strict and not used.strict, 0):
                return combination(value, [Summand(Fraction(1), (each,)) for each in (used, rest)])
        return None

    def apply(self, law: str, effort: int = 0, **values: Operand | Lambda) -> Theorem | None:
        """The conclusion of a law's instance, if its premise can be shown."""
        theorem = instance(law, **values)
        if (needed := premise(theorem)) is None:
            return theorem
        if found := self.recall(theorem.claim.children[1]):
            return found
        shown = self.check(needed, effort)
        return shown and self.remember(kernel.modus_ponens(theorem, shown))

    def equal(self, left: Term, right: Term) -> Theorem:
        """The equation between two formulas that have the same value."""
        claim = Rel("=", left, right)
        return self.recall(claim) or self.remember(self.certify(claim))

    def constant_gap(self, left: Term, right: Term) -> Fraction | None:
        return (self.of(left) - self.of(right)).constant
