"""The process behind `Solver`: pickled questions on stdin, pickled verdicts on stdout."""

import os
import pickle
import queue
import sys
import threading
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, TypeAlias

import z3

from symfm.errors import InputError, SymfmError
from symfm.proof.solver import Verdict
from symfm.proof.z3_terms import Translation
from symfm.terms.evaluate import Undefined, holds
from symfm.terms.tree import ForAll, Num, Pow, Sqrt, Sym, Term, number
from symfm.terms.walk import free_symbols, fresh, substitute

MAX_MEGABYTES = 2_000

Question: TypeAlias = tuple[Any, ...]
"""The name of a function below, and its arguments."""


def decide(claim: Term, assumptions: tuple[Term, ...], effort: int | None) -> Verdict:
    while isinstance(claim, ForAll):
        taken = free_symbols(claim).union(*map(free_symbols, assumptions))
        claim = substitute(claim.body, {claim.index: fresh(claim.index, taken)})
    translation, solver = Translation(), z3.Solver()
    solver.add(*map(translation.truth, assumptions), z3.Not(translation.truth(claim)))
    solver.add(*translation.axioms)
    solver.set(rlimit=effort or 0)
    outcome = solver.check()
    if outcome == z3.unsat:
        return Verdict("proved")
    if outcome == z3.unknown:
        return Verdict("unknown", reason="z3 gave up")
    model = solver.model()
    values = {
        symbol.name: model.eval(variable, model_completion=True)
        for symbol, variable in sorted(translation.variables.items(), key=_by_name)
    }
    return _confirmed(claim, assumptions, values, translation.exact)


def certify(claim: Term, assumptions: tuple[Term, ...]) -> Verdict:
    from symfm import kernel
    from symfm.proof.search.cone import MOST_EFFORT
    from symfm.proof.search.facts import Fact
    from symfm.proof.search.prover import Prover

    theorem = Prover().attempt(claim, [Fact(kernel.assume(x)) for x in assumptions], MOST_EFFORT)
    if theorem and kernel.same(theorem.claim, claim) and theorem.hypotheses <= set(assumptions):
        return Verdict("proved")
    return Verdict("unknown", reason="no certificate was found")


def _by_name(pair: tuple[Sym, Any]) -> str:
    return pair[0].name


def _confirmed(
    claim: Term, assumptions: tuple[Term, ...], values: dict[str, Any], exact: bool
) -> Verdict:
    """A refutation from z3's model, checked in rational arithmetic wherever that can reach it."""
    for point in _rational_points(values):
        shown = {name: number(value) for name, value in point.items()}
        try:
            if all(holds(fact, point) for fact in assumptions):
                try:
                    if not holds(claim, point):
                        return Verdict("refuted", shown)
                except Undefined:
                    return Verdict("refuted", shown, undefined=True)
        except InputError:
            continue
    radicals = {name: term for name, value in values.items() if (term := _radical(value))}
    if exact and len(radicals) == len(values):
        return Verdict("refuted", radicals)
    if not exact:
        return Verdict("unknown", reason="z3 cannot decide sums, exp, log or symbolic powers")
    return Verdict("unknown", reason="z3 suspects a counterexample that could not be confirmed")


def _rational_points(values: dict[str, Any]) -> Iterator[dict[str, Fraction]]:
    for places in 1, 3, 12:
        yield {
            name: Fraction(str(value.approx(places) if z3.is_algebraic_value(value) else value))
            for name, value in values.items()
        }


def _radical(value: Any) -> Term | None:
    """An algebraic number as a formula, if it is rational, quadratic or a pure root."""
    if not z3.is_algebraic_value(value):
        return number(Fraction(str(value)))
    constant, *middle, lead = (Fraction(str(coefficient)) for coefficient in value.poly())
    centre = -middle[0] / (2 * lead) if len(middle) == 1 else Fraction(0)
    root: Term
    if len(middle) == 1:
        root = Sqrt(number(centre**2 - constant / lead))
    elif not any(middle):
        root = Pow(number(abs(constant / lead)), Num(1) / (len(middle) + 1))
    else:
        return None
    if z3.is_true(z3.simplify(value > z3.RealVal(str(centre)))):
        return centre + root if centre else root
    return centre - root if centre else -root


def _listen(questions: queue.SimpleQueue[Question]) -> None:
    """Pass questions on, and end the process, even in mid-search, once the parent has gone."""
    try:
        while True:
            questions.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _serve() -> None:
    sys.set_int_max_str_digits(0)
    z3.set_param("memory_max_size", MAX_MEGABYTES)
    questions: queue.SimpleQueue[Question] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(questions,), daemon=True).start()
    while True:
        try:
            name, *arguments = questions.get()
            verdict = (decide if name == "decide" else certify)(*arguments)
        except (z3.Z3Exception, SymfmError) as error:
            verdict = Verdict("unknown", reason=f"z3 failed: {error}")
        pickle.dump(verdict, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
