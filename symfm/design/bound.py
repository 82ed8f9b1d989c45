"""What a problem allows: the least error for a memory, or the memory for an error."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from symfm.algebra.reals import compare
from symfm.algebra.surds import lowest_terms
from symfm.automata.constants import Number, read_number, whole_number
from symfm.automata.extremes import Extreme, Extremes, Span, extremes
from symfm.automata.observations import Named
from symfm.automata.optimum import (
    Optimum,
    least_beta,
    matching_factor,
    optimum,
    optimum_formulas,
)
from symfm.automata.problem import Problem
from symfm.design.quantity import Quantity, counted
from symfm.display import Displayed
from symfm.errors import InputError
from symfm.terms.tree import ONE, Infinity, Sym, Term, number

MAX_STATES = 10**9
MAX_STATES_FOUND = 2**60


@dataclass(frozen=True, repr=False)
class Bound(Displayed):
    """The limit on every machine with so many states, in the long run."""

    problem: Problem
    extremes: Extremes
    states: int
    optimum: Optimum
    k_star: Term | None
    target_error: Fraction | None = None
    alpha: Fraction | None = None

    @property
    def gamma(self) -> Term:
        return self.extremes.gamma

    @property
    def P_star(self) -> Term:
        return self.optimum.error

    @property
    def alpha_star(self) -> Term:
        return self.optimum.alpha

    @property
    def beta_star(self) -> Term:
        return self.optimum.beta

    @property
    def bits(self) -> int:
        return (self.states - 1).bit_length()

    @property
    def attained(self) -> bool:
        """Whether some machine errs exactly P*."""
        return _attainment(self.extremes, self.states, self.optimum)[0]

    @property
    def least_beta(self) -> Term | None:
        """No machine whose α is at most `alpha` has a smaller β."""
        return None if self.alpha is None else least_beta(self.gamma, self.states, self.alpha)

    def quantities(self) -> list[Quantity]:
        brief = optimum_formulas(self.gamma, self.states, number(self.problem.prior))
        ends = (
            ("l_max", "largest", self.extremes.largest),
            ("l_min", "least", self.extremes.smallest),
        )
        found = [
            Quantity(Sym(name), f"{side} likelihood ratio, {self._place(end)}", end.value)
            for name, side, end in ends
            if end
        ]
        found += [
            Quantity(Sym("gamma"), "largest likelihood ratio over the least", self.gamma),
            Quantity(Sym("P_star"), "least error", self.P_star, brief.error),
            Quantity(
                Sym("alpha_star"), "error under H₀ at the optimum", self.alpha_star, brief.alpha
            ),
            Quantity(Sym("beta_star"), "error under H₁ at the optimum", self.beta_star, brief.beta),
        ]
        if self.k_star is not None:
            found.append(Quantity(Sym("k_star"), "the counter's matching factor", self.k_star))
        if self.alpha is not None and (beta := self.least_beta) is not None:
            found.append(Quantity(Sym("beta"), f"least β with α ≤ {number(self.alpha)}", beta))
        return found

    def notes(self) -> list[str]:
        """What the numbers mean, in sentences."""
        notes = [_attainment(self.extremes, self.states, self.optimum)[1]]
        if self.target_error is not None:
            target = number(self.target_error)
            needs = f"An error of at most {target} needs {self.memory()}."
            if self.states > 1:
                fewer = optimum_formulas(self.gamma, self.states - 1, number(self.problem.prior))
                if compare(fewer.error, target) == 0:
                    needs += f" With {self.states - 1:,}, it is approached but never reached."
            notes.insert(0, needs)
        if self.extremes.largest is None or self.extremes.smallest is None:
            notes.append(
                "The other extreme of the ratio has no short formula, and does not affect γ."
            )
        if self.k_star is None and not isinstance(self.gamma, Infinity):
            notes.append("k* depends on the sets of observations that move the counter.")
        return notes

    def memory(self) -> str:
        return f"{counted(self.states, 'state')} ({counted(self.bits, 'bit')})"

    def to_json(self) -> dict[str, Any]:
        largest, smallest = self.extremes.largest, self.extremes.smallest
        result: dict[str, Any] = {
            "problem": self.problem.to_json(),
            "gamma": str(self.gamma),
            "states": self.states,
            "bits": self.bits,
            "P_star": str(self.P_star),
            "alpha_star": str(self.alpha_star),
            "beta_star": str(self.beta_star),
            "k_star": self.k_star and str(self.k_star),
            "attained": self.attained,
            "largest_ratio": largest and str(largest.value),
            "smallest_ratio": smallest and str(smallest.value),
        }
        if self.alpha is not None:
            result |= {"alpha": str(number(self.alpha)), "least_beta": str(self.least_beta)}
        return result

    def __repr__(self) -> str:
        return f"Bound(states={self.states}, gamma={self.gamma}, P_star={self.P_star})"

    def _place(self, end: Extreme) -> str:
        if isinstance(end.place, Span):
            counts = isinstance(self.problem.h0, Named) and self.problem.h0.counts
            return f"{'on' if end.has_chance else 'as'} {end.place.describe(counts)}"
        more = f" and {len(end.place) - 3:,} more" if len(end.place) > 3 else ""
        return f"on {', '.join(end.place[:3])}{more}"


def bound(
    problem: Problem,
    states: Number | None = None,
    *,
    error: Number | None = None,
    alpha: Number | None = None,
) -> Bound:
    """The bound for so many `states`, or for the fewest states that allow the given `error`."""
    if (states is None) == (error is None):
        raise InputError("give either a number of states (--states) or an error (--error)")
    count = None if states is None else whole_number(states, "the number of states", 1, MAX_STATES)
    target, level = _chance(error, "the error"), _chance(alpha, "alpha")
    ends = extremes(problem)
    prior = number(problem.prior)
    states = count or _fewest_states(ends, prior, number(target or 0))
    best = optimum(ends.gamma, states, prior)
    found = Bound(problem, ends, states, best, None, target, level)
    if not best.regular:
        return replace(found, k_star=matching_factor(ends.gamma, states, prior, ONE))
    if isinstance(ends.gamma, Infinity) or not ends.both_occur:
        return found
    return replace(found, k_star=matching_factor(ends.gamma, states, prior, _drift(problem, ends)))


def _chance(source: Number | None, name: str) -> Fraction | None:
    if source is None:
        return None
    value = read_number(source, name)
    if not 0 <= value <= 1:
        raise InputError(f"{name} is a chance, and {number(value)} is not between 0 and 1")
    return value


def _fewest_states(ends: Extremes, prior: Term, target: Term) -> int:
    def enough(states: int) -> bool:
        best = optimum_formulas(ends.gamma, states, prior)
        order = compare(best.error, target)
        return order < 0 or (order == 0 and _attainment(ends, states, best)[0])

    if enough(1):
        return 1
    if ends.gamma == ONE:
        raise InputError(f"no memory gives an error of {target}: the two laws are the same")
    if target == number(0) and not ends.decisive:
        raise InputError("no memory gives an error of 0: no observation rules a hypothesis out")
    states = 2
    while not enough(states):
        states *= 2
        if states > MAX_STATES_FOUND:
            raise InputError(f"an error of {target} needs over 10^18 states, past the limit")
    return bisect_left(range(states), True, states // 2 + 1, key=enough)


def _attainment(ends: Extremes, states: int, best: Optimum) -> tuple[bool, str]:
    if not best.regular:
        if states == 1:
            why = "one state remembers nothing"
        elif ends.gamma == ONE:
            why = "the two laws are the same"
        else:
            why = "no state can outweigh the prior odds"
        return (
            True,
            f"P* is attained by always deciding {'H₁' if best.alpha == ONE else 'H₀'}: {why}.",
        )
    if ends.decisive:
        return True, "P* is attained by waiting for an observation that rules a hypothesis out."
    if isinstance(ends.gamma, Infinity):
        return False, "P* is approached but not attained: no observation rules a hypothesis out."
    if states > 2:
        return False, "P* is approached by a counter with ever deeper traps, but not attained."
    if ends.both_occur:
        return True, "P* is attained: there are two states, and both extreme ratios do occur."
    return False, "P* is approached but not attained: an extreme ratio occurs with chance 0."


def _drift(problem: Problem, ends: Extremes) -> Term:
    """Under H0, the chance of the largest ratio over that of the smallest."""
    up, down = (end.chance(problem)[0] for end in (ends.largest, ends.smallest) if end)
    return lowest_terms(up / down)
