"""Stationary laws, absorption chances and the long-run law, exactly."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from symfm.algebra.linear import null_vector
from symfm.algebra.ring import Element, Ring, Value
from symfm.algebra.shares import Shares
from symfm.algebra.watch import Watch
from symfm.markov.chain import Chain, Row
from symfm.markov.classes import Classes, classify
from symfm.markov.passage import expected_rewards

ZERO, ONE = Fraction(0), Fraction(1)
_SOURCE = -1


class Law(Mapping[int, Value]):
    """The chance of each of some states, in lowest terms."""

    def __init__(self, states: Iterable[int], parts: Sequence[Shares]) -> None:
        self.parts = parts
        self._part_of: dict[int, Shares | None] = dict.fromkeys(states)
        for part in parts:
            self._part_of.update(dict.fromkeys(part.numerators, part))
        self._values: dict[int, Value] = {}

    def __getitem__(self, state: int) -> Value:
        if state not in self._values:
            part = self._part_of[state]
            self._values[state] = ZERO if part is None else part[state]
        return self._values[state]

    def __contains__(self, state: object) -> bool:
        return state in self._part_of

    def __iter__(self) -> Iterator[int]:
        return iter(self._part_of)

    def __len__(self) -> int:
        return len(self._part_of)

    def __repr__(self) -> str:
        return f"Law({self.formulas()})"

    @property
    def support(self) -> list[int]:
        """The states whose chance is not zero."""
        return [state for state, part in self._part_of.items() if part is not None]

    def mass(self, states: Iterable[int]) -> Value:
        """The chance of a set of states. This is much faster than adding their chances."""
        chosen = set(states)
        return _sum(part.total(part.numerators.keys() & chosen) for part in self.parts)

    def formulas(self, watch: Watch | None = None) -> dict[int, str]:
        """Each chance as a formula. This is much faster than printing them one by one."""
        formulas, watch = dict.fromkeys(self, "0"), watch or Watch()
        for part in self.parts:
            formulas.update(part.formulas(watch))
        return formulas


@dataclass(frozen=True)
class Solution:
    """A stationary law for each recurrent class, the chance of ending in it, and the time average.

    The last two are None when they depend on a start that the chain lacks.
    """

    classes: Classes
    stationary: list[Law]
    absorption: list[Value] | None
    long_run: Law | None


def solve(chain: Chain, watch: Watch | None = None, classes: Classes | None = None) -> Solution:
    """Solve a chain. Pass `classes` if they are already known."""
    watch, classes, ring = watch or Watch(), classes or classify(chain), Ring(chain.field)
    parts = [_stationary(chain, ring, states, watch) for states in classes.recurrent]
    stationary = [Law(states, [p]) for states, p in zip(classes.recurrent, parts, strict=True)]
    if len(parts) == 1:
        absorption: list[Value] = [ONE]
    elif chain.start is None:
        return Solution(classes, stationary, None, None)
    else:
        absorption = _absorption(chain, ring, classes, chain.start, watch)
    reached = [part.scaled(x) for part, x in zip(parts, absorption, strict=True) if x]
    return Solution(classes, stationary, absorption, Law(range(chain.size), reached))


def absorption_chances(chain: Chain, watch: Watch | None = None) -> dict[int, list[Value]]:
    """For each transient state, the chance of ending in each recurrent class."""
    classes = classify(chain)
    chances: dict[int, list[Value]] = {state: [] for state in classes.transient}
    for states in map(set, classes.recurrent):
        entering = {
            state: _sum(x for to, x in chain.rows[state].items() if to in states)
            for state in classes.transient
        }
        for state, chance in expected_rewards(chain, entering, watch or Watch()).items():
            chances[state].append(chance)
    return chances


def flow_across(chain: Chain, law: Law, inside: Iterable[int]) -> tuple[Value, Value]:
    """The chance, in one step under `law`, of leaving the states `inside`, and of entering them."""
    cut = set(inside)

    def flow(part: Shares, outward: bool) -> Value:
        states = [state for state in part.numerators if (state in cut) == outward]
        rates, denominator = part.ring.clear(
            _sum(x for to, x in chain.rows[state].items() if (to in cut) != outward)
            for state in states
        )
        top = part.ring.total(
            part.numerators[state] * rate for state, rate in zip(states, rates, strict=True)
        )
        return part.ring.quotient(top, part.denominator * denominator)

    out, back = (_sum(flow(part, outward) for part in law.parts) for outward in (True, False))
    return out, back


def _sum(values: Iterable[Value]) -> Value:
    total: Value = ZERO
    for value in values:
        if value:
            total = total + value if total else value
    return total


def _balance(
    ring: Ring, rows: Mapping[int, tuple[dict[int, Element], Element]]
) -> dict[int, dict[int, Element]]:
    """Flow out equals flow in, at each state. An unknown is a mass over its row's denominator."""
    equations = {
        state: {state: bottom - row.get(state, ring.zero)} for state, (row, bottom) in rows.items()
    }
    for state, (row, _) in rows.items():
        for to, rate in row.items():
            if to != state and to in equations:
                equations[to][state] = -rate
    return equations


def _stationary(chain: Chain, ring: Ring, states: list[int], watch: Watch) -> Shares:
    if len(states) == 1:
        return Shares(ring, {states[0]: ring.one}, ring.one)
    rows = chain.cleared(ring, states)
    equations = _balance(ring, rows)
    # Any one balance follows from the rest, so the longest is left for the check.
    longest = max(states, key=lambda state: len(equations[state]))
    solution = null_vector(ring, equations, longest, watch)
    weights = {state: solution[state] * rows[state][1] for state in states}
    return Shares(ring, weights, ring.total(weights.values()))


def _absorption(
    chain: Chain, ring: Ring, classes: Classes, start: Row, watch: Watch
) -> list[Value]:
    """Feed the start from a source, and see how the flow divides among the classes."""
    rows = chain.cleared(ring, sorted(set(classes.transient).difference(classes.unreachable)))
    equations = _balance(ring, rows)
    rates, denominator = ring.clear(start.values())
    rows[_SOURCE] = dict(zip(start, rates, strict=True)), denominator
    for state, rate in rows[_SOURCE][0].items():
        if state in equations:
            equations[state][_SOURCE] = -rate
    visits = null_vector(ring, equations, _SOURCE, watch)
    class_of = {state: at for at, states in enumerate(classes.recurrent) for state in states}
    inflows = [ring.zero] * len(classes.recurrent)
    for state, (row, _) in rows.items():
        for to, rate in row.items():
            if to in class_of:
                inflows[class_of[to]] = inflows[class_of[to]] + visits[state] * rate
    supply = visits[_SOURCE] * denominator
    if ring.total(inflows) != supply:
        raise ArithmeticError("the absorption chances failed to sum to 1")
    return [ring.quotient(inflow, supply) for inflow in inflows]
