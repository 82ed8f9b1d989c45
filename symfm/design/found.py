"""A machine that a search found, with its rigorous errors and what is known about its rank."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, cast

from symfm.algebra.enclosure import Enclosure
from symfm.algebra.reals import compare, decimal_text
from symfm.automata.analysis import analyze
from symfm.automata.decisions import deciding
from symfm.automata.machine import Machine
from symfm.automata.problem import Problem
from symfm.automata.results import Analysis, readable
from symfm.automata.writing import machine_mapping
from symfm.design.quantity import counted
from symfm.design.task import Task
from symfm.design.unlimited import unlimited_error
from symfm.display import Displayed
from symfm.markov.finite_time import MAX_STEPS, mass_after
from symfm.terms.tree import Term, number

Optimality = Literal["proved best", "best to 18 digits", "best found"]


@dataclass(frozen=True)
class Census:
    """How a machine without randomisation was found. `examined` is 0 after a heuristic search."""

    examined: int
    optimality: Optimality
    randomised: Design | None = None


@dataclass(frozen=True, repr=False)
class Design(Displayed):
    """`census` is None for a machine that may randomise."""

    task: Task
    machine: Machine
    census: Census | None = None

    @property
    def problem(self) -> Problem:
        return self.task.problem

    @cached_property
    def analysis(self) -> Analysis:
        return cast(Analysis, analyze(self.machine, samples=self.task.samples))

    @cached_property
    def error(self) -> Enclosure:
        """The error that was minimised: at N, or in the long run."""
        samples = self.task.samples
        return self.long_run_error if samples is None else self.error_after(samples)

    @property
    def long_run_error(self) -> Enclosure:
        return Enclosure.point(cast(Fraction, self.analysis.error))

    @property
    def P_star(self) -> Term:
        return readable(cast(Fraction | Term, self.analysis.P_star))

    @property
    def unlimited_error(self) -> Enclosure | None:
        """The least error at N with every observation remembered."""
        samples = self.task.samples
        return None if samples is None else unlimited_error(self.problem, samples)

    @cached_property
    def nearby_errors(self) -> dict[int, Enclosure]:
        """The same machine's errors at N/2 and 2N."""
        samples = self.task.samples or 0
        counts = (samples // 2, 2 * samples)
        return {count: self.error_after(count) for count in counts if 0 < count <= MAX_STEPS}

    def error_after(self, samples: int) -> Enclosure:
        rule, (h0, h1) = self.machine.decide or (), self.machine.chains
        alpha = mass_after(h0, samples, deciding(rule, "H1"))
        beta = mass_after(h1, samples, deciding(rule, "H0"))
        return alpha * self.task.priors[0] + beta * self.task.priors[1]

    @property
    def meets_limit(self) -> bool:
        """Whether the error is that of unlimited memory at N, or P* in the long run."""
        if limit := self.unlimited_error:
            return self.error.upper <= limit.lower
        return compare(number(self.error.upper), self.P_star) <= 0

    @property
    def optimality(self) -> Optimality:
        if self.task.states == 1 or self.meets_limit:
            return "proved best"
        return self.census.optimality if self.census else "best found"

    @property
    def tuned_to_N(self) -> bool:
        """Whether more observations would make the machine worse."""
        if not self.task.samples:
            return False
        later = (error for count, error in self.nearby_errors.items() if count > self.task.samples)
        return any(error.lower > self.error.upper for error in (*later, self.long_run_error))

    @property
    def standing(self) -> str:
        return self.optimality + (", tuned to N" if self.tuned_to_N else "")

    @property
    def absorbing(self) -> list[str]:
        """The states that the machine can reach and never leaves."""
        results = self.analysis.H0, self.analysis.H1
        moves = [self.machine.on[self.task.alphabet.symbols[at]] for at in self.task.ranked]
        return [
            name
            for state, name in enumerate(self.machine.states)
            if all(rows[state].keys() == {state} for rows in moves)
            and not all(name in result.unreachable for result in results)
        ]

    @property
    def title(self) -> str:
        task = self.task
        kind = f"deterministic {task.kind}" if self.census else task.kind
        when = (
            "in the long run" if task.samples is None else f"for {counted(task.samples, 'sample')}"
        )
        found = " found" if self.optimality == "best found" else ""
        return f"The best {kind}{found} with {counted(task.states, 'state')}, {when}"

    def notes(self) -> list[str]:
        """What is and is not proved, in sentences."""
        notes = self._rank(), self._class(), self._tuning(), self._saving(), self._floor()
        return [note for note in notes if note]

    def to_json(self) -> dict[str, Any]:
        result = {
            "machine": machine_mapping(self.machine),
            **self.analysis.to_json(),
            "problem": self.problem.to_json(),
            "optimality": self.optimality,
        }
        if limit := self.unlimited_error:
            result["unlimited_memory_error"] = limit.as_json()
            result["tuned_to_N"] = self.tuned_to_N
            result["error_at"] = {str(n): x.as_json() for n, x in self.nearby_errors.items()}
        if self.census:
            result["search"] = "complete" if self.is_complete else "heuristic"
            result["machines_examined"] = self.census.examined
            if self.census.randomised:
                result["randomised_error_at_N"] = self.census.randomised.error.as_json()
        return result

    @property
    def is_complete(self) -> bool:
        return bool(self.census and self.census.examined) or self.optimality == "proved best"

    def __repr__(self) -> str:
        return f"<{self.title}: error {about(self.error)}>"

    def _rank(self) -> str:
        if self.task.states == 1:
            return "Proved best: one state can only go by the prior."
        if self.meets_limit:
            rival = "no machine errs less than P*"
            if self.task.samples is not None:
                rival = "unlimited memory errs no less"
            return f"Proved best: {rival}."
        if not self.census:
            return "This is the best found, and is not proved best. Its errors are rigorous."
        if not self.census.examined:
            return (
                "There are too many machines for a complete search. This is the best found by a "
                "heuristic, and is not proved best. Its errors are rigorous."
            )
        search = f"a complete search of {counted(self.census.examined, 'machine')}"
        return {
            "proved best": f"Proved best by {search}, with near ties settled exactly.",
            "best to 18 digits": f"By {search}, none is better by 1 part in 10¹⁸.",
            "best found": f"This is the best found by {search}; its near ties were not settled.",
        }[self.optimality]

    def _class(self) -> str:
        if not self.task.middle:
            return ""
        symbols = [self.task.alphabet.symbols[at] for at in self.task.ranked]
        mirror = ", and are their own mirror image" if self.task.symmetric else ""
        return (
            "The search kept to Flower and Hellman's class: machines that start in the middle, "
            f"never move down on {symbols[0]} or up on {symbols[-1]}{mirror}."
        )

    def _tuning(self) -> str:
        if not self.tuned_to_N:
            return ""
        errors = (
            f"{about(x, 3)} after {counted(n, 'sample')}" for n, x in self.nearby_errors.items()
        )
        ends = self.absorbing
        trap = f" It never leaves state {' or '.join(ends)}." if ends else ""
        note = (
            f"This machine is tuned to N = {self.task.samples:,}.{trap} It errs "
            f"{', '.join(errors)}, and {about(self.long_run_error, 3)} in the long run."
        )
        if compare(number(self.error.upper), self.P_star) < 0:
            note += " That is how it beats P*, which bounds only the long run."
        return note

    def _saving(self) -> str:
        if not self.census or self.meets_limit:
            return ""
        if self.task.samples is None:
            least, source = self.P_star, "approach P* ≈"
        elif (other := self.census.randomised) and other.error.upper < self.error.lower:
            least, source = number(other.error.upper), "reach about"
        else:
            return "Randomisation saves nothing that the search could find."
        saved = decimal_text(100 * (1 - least / number(self.error.upper)), 3)
        return (
            f"Randomisation saves about {saved}% of this error: with it, "
            f"{self.task.states} states {source} {decimal_text(least)}."
        )

    def _floor(self) -> str:
        limit = self.unlimited_error
        if limit is None or self.meets_limit:
            return ""
        return f"With unlimited memory the error would be {about(limit)}."


def about(error: Enclosure, digits: int = 6) -> str:
    """An error in a few words, which say whether it is rounded."""
    lower, upper = error.bounds(2)
    if error.exact and len(lower) <= 12:
        return lower
    if not error.lower:
        return f"at most {upper}"
    if error.upper > error.lower * (1 + Fraction(1, 10**9)):
        return f"between {lower} and {upper}"
    return f"about {decimal_text(number(error.upper), digits)}"
