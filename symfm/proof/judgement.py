"""Deciding one claim: a certificate, else an exact counterexample, else z3's word, else unknown."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice

from symfm import kernel
from symfm.algebra.alarm import finish_within
from symfm.errors import InputError, Undecided
from symfm.kernel import Theorem
from symfm.proof.defined import conditions
from symfm.proof.hints import hints
from symfm.proof.induction import by_any_induction
from symfm.proof.record import Status
from symfm.proof.refutation import Values, simple_points, solver_point, symbols_of, truth
from symfm.proof.search.deadline import OutOfTime, within
from symfm.proof.search.deduction import Stuck
from symfm.proof.search.facts import Fact
from symfm.proof.search.prover import Prover
from symfm.proof.solver import Solver
from symfm.terms.tree import FALSE, Term
from symfm.terms.walk import conjuncts

_POINTS_BEFORE_PROOF = 12


class Contradictory(InputError):
    """No point satisfies the assumptions."""


@dataclass
class Judgement:
    claim: Term
    assumptions: list[Term]
    status: Status = "unknown"
    theorem: Theorem | None = None
    counterexample: Values | None = None
    example: Values | None = None
    """A point at which the assumptions hold."""
    needs: list[Term] = field(default_factory=list)
    """Conditions for the claim to have a value that the assumptions were not shown to give."""
    reason: str = ""


def judge(claim: Term, assumptions: Sequence[Term], solver: Solver) -> Judgement:
    """Decide within the solver's time. An assumption also says that its own sides have values."""
    stated = [part for fact in assumptions for part in conjuncts(fact)]
    found = Judgement(claim, [])
    try:
        with within(solver.seconds_left):
            trial = _Trial(found, solver)
            finish_within(solver.seconds_left, lambda: trial.run(stated), "the time ran out")
    except Undecided as error:
        found.status, found.theorem, found.counterexample = "unknown", None, None
        found.reason = str(error)
    return found


class _Trial:
    def __init__(self, found: Judgement, solver: Solver) -> None:
        self.found, self.solver, self.prover = found, solver, Prover()
        self.facts: list[Fact] = []

    def run(self, stated: list[Term]) -> None:
        found = self.found
        self._assume(stated)
        points = simple_points(symbols_of([found.claim, *stated]), found.assumptions)
        first = list(islice(points, _POINTS_BEFORE_PROOF))
        found.example = first[0] if first else self._witness()
        if self._refuted_at(first):
            return
        # Half of the time is kept for the search for a counterexample.
        with suppress(Stuck, OutOfTime, kernel.Rejected), within(self.solver.seconds_left / 2):
            self._certify()
        if not found.theorem and not self._refuted_at(list(points)):
            self._ask_solver()
        if found.theorem and not found.needs:
            found.status = "proved"

    def _assume(self, stated: list[Term]) -> None:
        """In an order in which each assumption has a value, given the ones before it."""
        for claim in sorted(stated, key=lambda each: len(conditions(each))):
            for needed in conditions(claim):
                if not self.prover.attempt(needed, self.facts):
                    self._add(needed)
            self._add(claim)

    def _add(self, claim: Term) -> None:
        if claim not in self.found.assumptions:
            self.found.assumptions.append(claim)
            self.facts.append(Fact(kernel.assume(claim)))

    def _witness(self) -> Values | None:
        assumptions = self.found.assumptions
        if self.prover.attempt(FALSE, self.facts, 2):
            raise Contradictory("the assumptions contradict each other")
        if self.solver.witness(assumptions, self.solver.seconds_left / 4).status == "proved":
            raise Contradictory("the assumptions contradict each other")
        return solver_point(FALSE, assumptions, self.solver)

    def _refuted_at(self, points: Sequence[Values]) -> bool:
        found = self.found
        found.counterexample = next((at for at in points if truth(found.claim, at) is False), None)
        if found.counterexample is not None:
            found.status, found.needs = "refuted", []
        return found.counterexample is not None

    def _certify(self) -> None:
        found, facts = self.found, list(self.facts)
        for needed in conditions(found.claim):
            try:
                self.prover.prove(needed, facts)
            except Stuck:
                found.needs.append(needed)
                facts.append(Fact(kernel.assume(needed)))
        for laws in chain([[]], hints([found.claim, *found.assumptions])):
            with suppress(Stuck):
                found.theorem = self.prover.prove(found.claim, [*facts, *map(Fact, laws)])
                return
        found.theorem = by_any_induction(self.prover, found.claim, facts)

    def _ask_solver(self) -> None:
        found = self.found
        verdict = self.solver.decide(found.claim, found.assumptions, self.solver.seconds_left / 2)
        if verdict.status == "proved":
            premises = [fact.theorem for fact in self.facts]
            found.theorem, found.needs = kernel.trust(found.claim, "z3", premises), []
            return
        given = [*found.assumptions, *conditions(found.claim)]
        point = solver_point(found.claim, given, self.solver)
        if point is None or not self._refuted_at([point]):
            z3 = verdict.reason or "z3 could not decide"
            found.reason = f"no certificate or counterexample was found, and {z3}"
