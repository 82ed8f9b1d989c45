"""The logic around the arithmetic: goals are taken apart, facts applied, and cases split."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

from symfm import kernel
from symfm.kernel import Theorem
from symfm.proof.search import sums
from symfm.proof.search.addition import by_addition
from symfm.proof.search.cone import MOST_EFFORT
from symfm.proof.search.context import Context
from symfm.proof.search.contexts import Contexts
from symfm.proof.search.deadline import check_time
from symfm.proof.search.deduction import (
    Missing,
    Stuck,
    absurd,
    by_cases,
    by_contradiction,
    excluded_middle,
    first_of,
    restate,
)
from symfm.proof.search.facts import Fact, Occurrences, Vocabulary, conjuncts, on_integers
from symfm.proof.search.ledger import Memo
from symfm.proof.search.signs import Contradiction
from symfm.terms import walk
from symfm.terms.evaluate import Undefined
from symfm.terms.tree import FALSE, And, ForAll, Implies, Or, Rel, Sym, Term
from symfm.terms.walk import (
    free_symbols,
    fresh,
    negation,
    substitute,
)

_DEEPEST_SPLIT = 8
_specialize = lru_cache(maxsize=1 << 12)(kernel.specialize)


@dataclass
class _Situation:
    """The facts at one goal, sorted by kind."""

    hypotheses: frozenset[Term]
    definitions: dict[Term, Theorem] = field(default_factory=dict)
    comparisons: list[Fact] = field(default_factory=list)
    general: list[Fact] = field(default_factory=list)
    conditional: list[Fact] = field(default_factory=list)
    alternatives: list[Fact] = field(default_factory=list)
    integers: Context | None = None
    """The context of the facts on integers alone, once it has been asked for."""

    def take(self, fact: Fact) -> None:
        for part in conjuncts(fact):
            if part.role == "definition" and isinstance(part.claim.children[0], Sym):
                self.definitions[part.claim.children[0]] = part.theorem
            elif part.claim == FALSE:
                raise Contradiction(part.theorem)
            else:
                kinds = {ForAll: self.general, Implies: self.conditional, Or: self.alternatives}
                kinds.get(type(part.claim), self.comparisons).append(part)
                if on_integers(part.claim):
                    self.integers = None

    @property
    def settled(self) -> list[Fact]:
        """The facts that are of use without proving a premise or splitting cases."""
        definitions = [Fact(each, "definition") for each in self.definitions.values()]
        return definitions + self.comparisons + self.general


class Prover:
    """Finds proofs, and remembers the side conditions that it has shown on the way."""

    def __init__(self) -> None:
        self.memo: Memo = {}
        self._contexts = Contexts(self.memo)

    def prove(
        self, goal: Term, facts: Sequence[Fact], effort: int = MOST_EFFORT, depth: int = 0
    ) -> Theorem:
        """A theorem of the goal whose hypotheses are among the facts'. Raises `Stuck`."""
        check_time()
        facts = [part for fact in facts for part in conjuncts(fact)]
        for fact in facts:
            if kernel.same(fact.claim, goal):
                return restate(goal, fact.theorem)
        hypotheses = frozenset[Term]().union(*(fact.theorem.hypotheses for fact in facts))
        for known in self.memo.get(goal, ()):
            if known.hypotheses <= hypotheses:
                return known
        match goal:
            case And(parts):
                return kernel.conjoin([self.prove(part, facts, effort, depth) for part in parts])
            case Implies(premise, conclusion):
                given = [*facts, Fact(kernel.assume(premise))]
                return kernel.discharge(premise, self.prove(conclusion, given, effort, depth))
            case ForAll(index, body):
                taken = free_symbols(goal).union(*map(free_symbols, hypotheses))
                name = fresh(index, taken)
                inner = self.prove(substitute(body, {index: name}), facts, effort, depth)
                theorem = restate(goal, kernel.generalize(name, inner))
            case Or(parts) if parts:
                theorem = self._alternative(goal, facts, effort, depth)
            case _:
                try:
                    theorem = self._comparison(goal, facts, _Situation(hypotheses), effort, depth)
                except Contradiction as found:
                    theorem = absurd(goal, found.falsity)
                except Undefined as error:
                    raise Stuck(str(error)) from None
        self.memo.setdefault(goal, []).append(theorem)
        return theorem

    def attempt(self, goal: Term, facts: Sequence[Fact], effort: int = 1) -> Theorem | None:
        with suppress(Stuck):
            return self.prove(goal, facts, effort, _DEEPEST_SPLIT)
        return None

    def _alternative(self, goal: Or, facts: list[Fact], effort: int, depth: int) -> Theorem:
        if all(isinstance(part, Rel) and part.op == "=" for part in goal.parts):
            return self._one_equation(goal, 0, facts, effort, depth)
        if found := first_of(goal, lambda part: self.attempt(part, facts)):
            return found
        parts = (part for each in goal.parts for part in _comparisons(each))
        if depth < _DEEPEST_SPLIT and (
            found := self._split(goal, self._open(parts, facts), facts, effort, depth)
        ):
            return found
        if found := first_of(goal, lambda part: self.attempt(part, facts, effort)):
            return found
        return absurd(goal, self.prove(FALSE, facts, effort, depth))

    def _one_equation(
        self, goal: Or, at: int, facts: list[Fact], effort: int, depth: int
    ) -> Theorem:
        """Each equation that fails makes a factor nonzero, until one is left."""
        equation = Rel("=", *goal.parts[at].children)
        if at == len(goal.parts) - 1:
            return kernel.disjoin(goal, at, self.prove(equation, facts, effort, depth))
        return by_cases(
            goal,
            excluded_middle(equation),
            lambda case: (
                kernel.disjoin(goal, at, case)
                if case.claim == equation
                else self._one_equation(goal, at + 1, [*facts, Fact(case)], effort, depth)
            ),
        )

    def _comparison(
        self, goal: Term, facts: list[Fact], situation: _Situation, effort: int, depth: int
    ) -> Theorem:
        for fact in facts:
            situation.take(fact)
        if on_integers(goal) and (found := self._integer_context(situation).check(goal, 1)):
            return found
        unmet = self._apply_facts(goal, situation)
        if given := next((f for f in situation.comparisons if f.claim == goal), None):
            return given.theorem
        if on_integers(goal) and (found := self._integer_context(situation).check(goal, 1)):
            return found
        if found := by_addition(goal, situation.comparisons, self.memo, situation.hypotheses):
            return found
        if found := self._from_nearest(goal, situation, min(effort, 2)):
            return found
        context, missing = self._context(goal, situation, situation.comparisons)
        if not missing and (found := self._check(context, goal, 1)):
            return found
        failure: Stuck | None = missing
        if isinstance(goal, Rel) and goal.op == "!=" and not missing:
            with suppress(Stuck):
                return by_contradiction(
                    goal, lambda equal: self.prove(FALSE, [*facts, Fact(equal)], effort, depth)
                )
        reductio = any(fact.claim.children[1] == FALSE for fact in unmet)
        summed = "#Sum" in Vocabulary(situation.definitions).words(goal)
        if isinstance(goal, Rel) and summed and not reductio:
            try:
                if found := self._termwise(goal, facts, situation, effort, depth):
                    return found
            except Stuck:
                failure = failure or Stuck(f"no proof of {goal} was found, not even term by term")
        if depth < _DEEPEST_SPLIT:
            if situation.alternatives:
                first = min(situation.alternatives, key=lambda fact: not fact.wanted)
                rest = [
                    fact
                    for fact in [*situation.settled, *unmet, *situation.alternatives]
                    if fact != first
                ]
                with suppress(Stuck):
                    return self._branch(goal, first.theorem, rest, effort, depth)
            premises = (each for fact in unmet for each in _comparisons(fact.claim.children[0]))
            turning = self._open([*context.undecided, *premises], situation.settled)
            try:
                if found := self._split(
                    goal,
                    turning,
                    [*situation.settled, *unmet, *situation.alternatives],
                    effort,
                    depth,
                ):
                    return found
            except Stuck as error:
                failure = failure or error
        for level in range(2, effort + 1):
            if not missing and (found := self._check(context, goal, level)):
                return found
        if unmet and not missing:
            needs = ", ".join(str(fact.claim.children[0]) for fact in unmet)
            failure = Stuck(f"no proof of {goal} was found; a cited fact needs {needs}")
        raise failure or Stuck(f"no proof of {goal} was found")

    def _from_nearest(self, goal: Term, situation: _Situation, effort: int) -> Theorem | None:
        """A quick try that unfolds no definition, with only the facts that add no new symbol."""
        plain, full = Vocabulary({}), Vocabulary(situation.definitions)
        if not isinstance(goal, Rel) or "#Sum" in plain.words(goal) or "#Sqrt" in full.words(goal):
            return None
        facts = situation.comparisons
        words = plain.words(goal).union(*(plain.words(fact.claim) for fact in facts if fact.wanted))
        near = [fact for fact in facts if plain.words(fact.claim) <= words]
        if words.isdisjoint(situation.definitions) and len(near) >= len(full.relevant(goal, facts)):
            return None
        context, missing = self._contexts.of_goal(goal, near, {}, situation.hypotheses)
        return None if missing else context.check(goal, effort)

    def _check(self, context: Context, goal: Term, effort: int) -> Theorem | None:
        if goal != FALSE and (found := context.check(goal, effort)):
            return found
        if (goal == FALSE or effort == 1) and (refutation := context.refute(None, effort)):
            raise context.contradiction(refutation)
        # Weak bounds can pin a value that another fact keeps apart.
        for fact in context.apart if goal == FALSE or effort > 1 else ():
            unequal = isinstance(fact.claim, Rel) and fact.claim.op == "!="
            if unequal and (equal := context.check(Rel("=", *fact.claim.children), 1)):
                context.add(equal)
        return None

    def _open(self, claims: Iterable[Rel], facts: Sequence[Fact]) -> Rel | None:
        """The first comparison that the facts do not decide."""
        for claim in claims:
            if not self.attempt(claim, facts) and not self.attempt(negation(claim), facts):
                return claim
        return None

    def _split(
        self, goal: Term, claim: Rel | None, facts: list[Fact], effort: int, depth: int
    ) -> Theorem | None:
        return self._branch(goal, excluded_middle(claim), facts, effort, depth) if claim else None

    def _branch(
        self, goal: Term, alternatives: Theorem, facts: list[Fact], effort: int, depth: int
    ) -> Theorem:
        return by_cases(
            goal,
            alternatives,
            lambda case: self.prove(goal, [*facts, Fact(case)], effort, depth + 1),
        )

    def _apply_facts(self, goal: Term, situation: _Situation) -> list[Fact]:
        """Add what conditional and general facts give. Returns those that wait on a premise."""
        unmet = self._apply_conditionals(situation)
        if situation.general:
            wanted = (fact.claim for fact in situation.comparisons if fact.wanted)
            seen = Occurrences()
            seen.add(*Vocabulary(situation.definitions).unfolded([goal, *wanted]))
            # A cited fact is used wherever it touches the goal, and again on what others bring in.
            cited = [fact for fact in situation.general if fact.wanted]
            idle = [fact for fact in cited if not self._use(fact, situation, seen, wholly=False)]
            seen.add(*(fact.claim for fact in situation.comparisons if fact.wanted))
            for fact in cited if len(cited) > 1 else ():
                self._use(fact, situation, seen, wholly=fact not in idle)
            seen.add(*(fact.claim for fact in situation.comparisons if fact.wanted))
            for fact in [fact for fact in situation.general if not fact.wanted]:
                if seen.may_cover(fact.claim):
                    self._use(fact, situation, seen, wholly=True)
        return unmet

    def _apply_conditionals(self, situation: _Situation) -> list[Fact]:
        unmet: list[Fact] = []
        while situation.conditional:
            fact = situation.conditional.pop(0)
            if met := self._premise(fact.claim.children[0], situation):
                situation.take(fact.giving(kernel.modus_ponens(fact.theorem, met)))
                if not isinstance(fact.claim.children[1], Implies):
                    situation.conditional += unmet
                    unmet = []
            else:
                unmet.append(fact)
        premises = ((fact, list(_comparisons(fact.claim.children[0]))) for fact in unmet)
        return [
            fact
            for fact, parts in premises
            if fact.role == "cited"
            and not any(self._premise(negation(p), situation) for p in parts)
        ]

    def _premise(self, claim: Term, situation: _Situation) -> Theorem | None:
        if on_integers(claim):
            return self._integer_context(situation).check(claim, 1)
        return self.attempt(claim, situation.settled)

    def _use(self, fact: Fact, situation: _Situation, seen: Occurrences, wholly: bool) -> bool:
        """Add the instances of a general fact whose atoms, or some of them, have been seen."""

        def instances(theorem: Theorem) -> Iterator[Theorem]:
            match claim := theorem.claim:
                case ForAll():
                    for value in seen.candidates(claim):
                        yield from instances(_specialize(theorem, value))
                case _ if not seen.mentions(claim, wholly):
                    pass
                case Implies(premise):
                    met = None
                    if on_integers(premise):
                        met = self._premise(premise, situation)
                    elif fact.wanted:
                        met = self.attempt(premise, [f for f in situation.settled if f != fact])
                    if met:
                        yield from instances(kernel.modus_ponens(theorem, met))
                case And(parts):
                    for at in range(len(parts)):
                        yield from instances(kernel.conjunct(theorem, at))
                case Rel("=") | Or() if not fact.wanted:
                    pass
                case _:
                    yield theorem

        present = {each.claim for each in situation.comparisons + situation.alternatives}
        found = [each for each in instances(fact.theorem) if each.claim not in present]
        for theorem in found:
            situation.take(fact.giving(theorem))
        return bool(found)

    def _integer_context(self, situation: _Situation) -> Context:
        if situation.integers is None:
            situation.integers = self._contexts.on_integers(
                situation.comparisons, situation.definitions, situation.hypotheses
            )
        return situation.integers

    def _context(
        self, goal: Term, situation: _Situation, facts: list[Fact]
    ) -> tuple[Context, Missing | None]:
        relevant = Vocabulary(situation.definitions).relevant(goal, facts)
        return self._contexts.of_goal(goal, relevant, situation.definitions, situation.hypotheses)

    def _termwise(
        self, goal: Rel, facts: list[Fact], situation: _Situation, effort: int, depth: int
    ) -> Theorem | None:
        vocabulary = Vocabulary(situation.definitions)
        plain = [
            fact
            for fact in situation.comparisons
            if not (
                "#Sum" in vocabulary.words(fact.claim)
                and isinstance(fact.claim, Rel)
                and fact.claim.op == "="
            )
        ]
        context, missing = self._context(goal, situation, plain)
        if missing:
            return None
        return sums.termwise(context, goal, lambda claim: self.prove(claim, facts, effort, depth))


def _comparisons(claim: Term) -> list[Rel]:
    """The comparisons of which the claim is the conjunction."""
    return [part for part in walk.conjuncts(claim) if isinstance(part, Rel)]
