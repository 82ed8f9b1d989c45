"""A machine whose long-run error is proved to be within ε of P*."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, cast

from symfm.algebra.reals import compare, decimal_text, rounded
from symfm.algebra.surds import lowest_terms
from symfm.automata.analysis import analyze
from symfm.automata.constants import Number, read_number
from symfm.automata.machine import Machine
from symfm.automata.observations import Named
from symfm.automata.problem import Alphabet, Problem
from symfm.automata.results import Analysis
from symfm.automata.writing import machine_mapping
from symfm.design.bound import Bound, bound
from symfm.design.counter import Counter, Steps, tuned_counter
from symfm.design.observation_sets import ObservationSets, decisive_set, observation_sets
from symfm.design.quantity import Quantity
from symfm.display import Displayed
from symfm.errors import InputError, Undecided
from symfm.terms.evaluate import evaluate
from symfm.terms.pretty import pretty
from symfm.terms.tree import ONE, ZERO, Sym, Term, number

MAX_STATES = 2_000
MAX_LAW_DIGITS = 20_000_000  # In all the states' stationary chances together.
LEAST_EPSILON_EXPONENT = -300


@dataclass(frozen=True, repr=False)
class EpsilonDesign(Displayed):
    """`counter` is None where the prior, or one decisive observation, gives P* without one."""

    bound: Bound
    epsilon: Fraction
    analysis: Analysis
    counter: Counter | None
    sets: ObservationSets | None
    up: tuple[str, ...]
    down: tuple[str, ...]
    escape_times: tuple[Fraction | None, Fraction | None]

    @property
    def problem(self) -> Problem:
        return self.bound.problem

    @property
    def machine(self) -> Machine:
        return self.analysis.machine

    @property
    def error(self) -> Term:
        """The machine's error; for laws on the line, an upper bound on it."""
        return number(cast(Fraction, self.analysis.error))

    @property
    def excess(self) -> Term:
        return lowest_terms(self.error - self.bound.P_star)

    @property
    def title(self) -> str:
        return f"An ε-optimal machine with {self.bound.memory()}"

    def quantities(self) -> list[Quantity]:
        found = [q for q in self.bound.quantities() if str(q.symbol) in ("gamma", "P_star")]
        if self.counter:
            found += [
                Quantity(Sym("delta"), "chance of leaving state 1", number(self.counter.delta)),
                Quantity(Sym("k"), "the last state is left with chance kδ", number(self.counter.k)),
            ]
        meaning = "upper bound on its error" if self.sets and self.counter else "its error"
        found += [
            Quantity(Sym("P_e"), f"{meaning} in the long run", self.error),
            Quantity(Sym("epsilon"), "allowed excess over P*", number(self.epsilon)),
        ]
        for i, time in enumerate(self.escape_times):
            if time is not None:
                meaning = f"mean time to escape the wrong end under H{'₀₁'[i]}"
                found.append(Quantity(Sym(f"T{i}"), meaning, number(time)))
        return found

    def notes(self) -> list[str]:
        """How the machine works and what is proved about it, in sentences."""
        notes = [*self._sets(), self._rule()]
        if self.excess == ZERO:
            return [*notes, "Proved: its error is exactly P*."]
        excess = decimal_text(self.excess, 3)
        return [*notes, f"Proved: its error is at most P* + ε. The excess is about {excess}."]

    def to_json(self) -> dict[str, Any]:
        result = {
            "machine": machine_mapping(self.machine),
            **self.analysis.to_json(),
            "bound": self.bound.to_json(),
            "epsilon": str(number(self.epsilon)),
            "excess": str(self.excess),
            "within_epsilon": "proved",
            "delta": self.counter and str(number(self.counter.delta)),
            "k": self.counter and str(number(self.counter.k)),
            "escape_time": {
                f"H{i}": time and str(number(time)) for i, time in enumerate(self.escape_times)
            },
        }
        if self.sets:
            result["observation_sets"] = {
                symbol: {"above": str(span.lower), "up_to": str(span.upper)}
                for symbol, span in self.sets.spans.items()
            }
        return result

    def __repr__(self) -> str:
        return f"EpsilonDesign(states={self.bound.states}, error≈{decimal_text(self.error)})"

    def _sets(self) -> list[str]:
        if not self.sets:
            return []
        counts = isinstance(self.problem.h0, Named) and self.problem.h0.counts
        parts = [f"{name} if {span.describe(counts)}" for name, span in self.sets.spans.items()]
        if "S" in self.sets.alphabet().symbols:
            parts.append("S otherwise")
        return [
            f"An observation x counts as {', '.join(parts)}. The machine's file has these symbols' "
            "chances, rounded so that the true error is no larger; the times are for that file."
        ]

    def _rule(self) -> str:
        last, up, down = self.bound.states, _listed(self.up), _listed(self.down)
        if self.counter:
            return (
                f"The counter moves up on {up} and down on {down}. It starts in state "
                f"{(last + 1) // 2}, and decides H₁ up to state {self.counter.threshold} "
                "and H₀ above it."
            )
        if not self.bound.optimum.regular:
            return self.bound.notes()[0]
        unused = " It needs no state but the first and the last." if last > 2 else ""
        first, then, sign = ("H₁", "H₀", up) if self.up else ("H₀", "H₁", down)
        return f"The machine decides {first} until it sees {sign}, and {then} ever after.{unused}"


def epsilon_design(
    problem: Problem, states: Number, epsilon: Number | None = None
) -> EpsilonDesign:
    """By default ε is about a hundredth of P*, or of P*'s lead over the prior if that is less."""
    if read_number(states, "the number of states") > MAX_STATES:
        raise InputError(f"the states are past the limit of {MAX_STATES:,} for this design")
    limit = bound(problem, states)
    gain = min(problem.prior, 1 - problem.prior) - limit.P_star
    allowed = _default(limit.P_star, gain) if epsilon is None else read_number(epsilon, "epsilon")
    if allowed < Fraction(10) ** LEAST_EPSILON_EXPONENT:
        raise InputError(f"epsilon must be positive, and at least 1e{LEAST_EPSILON_EXPONENT}")
    if not limit.optimum.regular:
        design = _prior_alone(limit, allowed)
    elif limit.extremes.decisive:
        design = _waiting(limit, allowed)
    else:
        design = _counting(limit, allowed, gain)
    # The error here comes from solving the machine's chains, not from the formula that tuned it.
    if compare(design.error, limit.P_star + allowed) > 0:
        raise Undecided(f"the machine that was built errs {pretty(design.error)}, over P* + ε")
    return design


def _default(least: Term, gain: Term) -> Fraction:
    sizes = [size for term in (least, gain) if (size := rounded(term, 1))]
    return Fraction(10) ** max(min(sizes).adjusted() - 2, LEAST_EPSILON_EXPONENT)


def _prior_alone(limit: Bound, epsilon: Fraction) -> EpsilonDesign:
    problem, whole = limit.problem, (Fraction(1),)
    alphabet = problem.alphabet() if problem.is_finite else Alphabet(("S",), whole, whole)
    threshold = limit.states if limit.alpha_star == ONE else 0
    analysis = _analysis(limit, alphabet, {}, 1, threshold)
    return EpsilonDesign(limit, epsilon, analysis, None, None, (), (), (None, None))


def _waiting(limit: Bound, epsilon: Fraction) -> EpsilonDesign:
    sets = None if limit.problem.is_finite else decisive_set(limit, digits=15)
    alphabet = sets.alphabet() if sets else limit.problem.alphabet()
    rows = list(zip(alphabet.symbols, alphabet.h0, alphabet.h1, strict=True))
    only_h0 = {symbol: p0 for symbol, p0, p1 in rows if p0 and not p1}
    only_h1 = {} if only_h0 else {symbol: p1 for symbol, p0, p1 in rows if p1 and not p0}
    last = limit.states
    start, end, threshold = (1, last, last - 1) if only_h0 else (last, 1, 1)
    moves = {str(state): str(end) for state in range(1, last + 1) if state != end}
    analysis = _analysis(limit, alphabet, dict.fromkeys(only_h0 | only_h1, moves), start, threshold)
    t0, t1 = (1 / sum(only.values(), Fraction(0)) if only else None for only in (only_h0, only_h1))
    return EpsilonDesign(limit, epsilon, analysis, None, sets, (*only_h0,), (*only_h1,), (t0, t1))


def _counting(limit: Bound, epsilon: Fraction, gain: Term) -> EpsilonDesign:
    problem, last = limit.problem, limit.states
    if problem.is_finite:
        sets, alphabet = None, problem.alphabet()
        ends = [end for end in (limit.extremes.largest, limit.extremes.smallest) if end]
        up, down = (end.place for end in ends if isinstance(end.place, tuple))
        ups, downs = ((evaluate(h0), evaluate(h1)) for h0, h1 in (e.chance(problem) for e in ends))
        steps = Steps(ups, downs)
    else:
        # The sets take half of the allowance, and must leave something to gain over the prior.
        sets = observation_sets(limit, min(epsilon, Fraction(rounded(gain, 2))) / 2)
        alphabet, steps, up, down = sets.alphabet(), sets.steps, ("H",), ("T",)
    _require_modest(steps, last)
    counter = tuned_counter(steps, problem.prior, last, limit.P_star + epsilon)
    rises: dict[str, Any] = {str(state): str(state + 1) for state in range(1, last)}
    falls: dict[str, Any] = {str(state): str(state - 1) for state in range(2, last + 1)}
    rises["1"] = {"2": counter.delta}
    falls[str(last)] = {str(last - 1): counter.k * counter.delta}
    moves = dict.fromkeys(up, rises) | dict.fromkeys(down, falls)
    analysis = _analysis(limit, alphabet, moves, (last + 1) // 2, counter.threshold)
    times = counter.escape_time(0), counter.escape_time(1)
    return EpsilonDesign(limit, epsilon, analysis, counter, sets, up, down, times)


def _require_modest(steps: Steps, states: int) -> None:
    size = max(max(steps.drift(i).as_integer_ratio()) for i in (0, 1))
    if states**2 * (rounded(number(size), 1).adjusted() + 1) > MAX_LAW_DIGITS:
        raise InputError(
            f"the machine's exact laws would be past the limit of {MAX_LAW_DIGITS:,} digits: "
            "use fewer states or shorter chances"
        )


def _analysis(
    limit: Bound, alphabet: Alphabet, moves: dict[str, Any], start: int, threshold: int
) -> Analysis:
    names = [str(state) for state in range(1, limit.states + 1)]
    machine = {
        "states": limit.states,
        "prior": limit.problem.prior,
        "start": str(start),
        "decide": {"H1": names[:threshold], "H0": names[threshold:]},
        "H0": dict(zip(alphabet.symbols, alphabet.h0, strict=True)),
        "H1": dict(zip(alphabet.symbols, alphabet.h1, strict=True)),
        "on": {symbol: moves.get(symbol, {}) for symbol in alphabet.symbols},
    }
    analysis: Analysis = analyze(machine)
    return analysis


def _listed(symbols: Sequence[str]) -> str:
    return " or ".join(symbols) if len(symbols) < 5 else f"{len(symbols):,} of the symbols"
