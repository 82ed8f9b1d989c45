"""What an analysis finds. States go by name, in the file's order."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeAlias

from symfm.algebra.complements import MAX_SHORTENED_TERMS, with_complements
from symfm.algebra.enclosure import Enclosure
from symfm.algebra.field import RationalFunction
from symfm.algebra.values import Value, as_term, formula
from symfm.algebra.watch import Watch
from symfm.automata.cases import Answer
from symfm.automata.judge import Check, Status
from symfm.automata.machine import Machine, PlainChain
from symfm.automata.region import Region
from symfm.display import Displayed
from symfm.errors import Undecided
from symfm.markov.chain import Chain
from symfm.markov.laws import Law
from symfm.terms.tree import Term

Quantity: TypeAlias = Value | Term
"""A fraction or rational function if it can be; else a term, such as a root or `Infinity()`."""


def is_factored(value: object) -> bool:
    """Whether the value is a formula short enough to be worth factoring."""
    if not isinstance(value, RationalFunction) or value.size > MAX_SHORTENED_TERMS:
        return False
    degrees = *value.degrees().values(), *value.bottom.degrees().values()
    return max(degrees, default=0) <= MAX_SHORTENED_TERMS


def readable(value: Quantity) -> Term:
    """The value as a formula for people."""
    if isinstance(value, Term):
        return value
    if isinstance(value, RationalFunction) and is_factored(value):
        return with_complements(value.tidy(), value.field)
    return as_term(value)


def spelled(value: Quantity) -> str:
    """The value as JSON and files give it: factored if it is short, and always valid as input."""
    return str(readable(value)) if isinstance(value, Term) or is_factored(value) else formula(value)


class NamedLaw(Mapping[str, Value]):
    """The chance of each state. A value is reduced to lowest terms when it is first asked for."""

    def __init__(self, law: Law, chain: Chain) -> None:
        self.law, self._chain = law, chain

    def __getitem__(self, state: str | int) -> Value:
        try:
            return self.law[self._chain.index(str(state))]
        except (KeyError, ValueError):
            raise KeyError(state) from None

    def __iter__(self) -> Iterator[str]:
        return (self._chain.names[state] for state in self.law)

    def __len__(self) -> int:
        return len(self.law)

    def __repr__(self) -> str:
        return "{" + ", ".join(f"{name!r}: {x}" for name, x in self.formulas().items()) + "}"

    def formulas(self, watch: Watch | None = None) -> dict[str, str]:
        names = self._chain.names
        return {names[state]: text for state, text in self.law.formulas(watch).items()}

    def _sympy_(self) -> Any:
        from sympy import ImmutableMatrix

        return ImmutableMatrix([[as_term(value)._sympy_() for value in self.values()]])


@dataclass(frozen=True)
class Cut:
    """The long-run chance, per step, of leaving some states and of entering them."""

    inside: list[str]
    out: Value
    back: Value


@dataclass(frozen=True)
class Passage:
    """From each state, the expected number of steps until one of the targets is reached."""

    targets: list[str]
    times: dict[str, Quantity]


@dataclass(frozen=True)
class Limit:
    """Limits as `parameter` tends to `at` from within its range, and series up to `order`.

    Both hold where the facts in `provided` do. `series` is empty if the order is 0.
    """

    parameter: str
    at: Fraction
    order: int
    provided: tuple[Term, ...]
    values: dict[str, Answer[Quantity]]
    series: dict[str, Answer[Term]]


@dataclass(frozen=True, repr=False)
class ChainAnalysis(Displayed):
    """`absorption` is the chance of ending in each recurrent class. It and `long_run` are None if
    they depend on a start that is not given; `absorption_from` then lists it by transient state.
    """

    model: PlainChain
    recurrent: list[list[str]]
    periods: list[int]
    transient: list[str]
    unreachable: list[str]
    stationary: list[NamedLaw]
    absorption: list[Value] | None
    long_run: NamedLaw | None
    absorption_from: dict[str, list[Value]] = field(default_factory=dict)
    cuts: list[Cut] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)
    limits: list[Limit] = field(default_factory=list)
    samples: int | None = None
    law_at_N: dict[str, Enclosure | Value] | None = None
    time_constant: Enclosure | None = None
    undecided: dict[str, str] = field(default_factory=dict)

    @property
    def states(self) -> tuple[str, ...]:
        return self.model.states

    @property
    def region(self) -> Region:
        return self.model.region

    @property
    def irreducible(self) -> bool:
        return len(self.recurrent) == 1 and not self.transient

    @property
    def status(self) -> Status:
        return "unknown" if "law_at_N" in self.undecided else "proved"

    def to_json(self, watch: Watch | None = None) -> dict[str, Any]:
        from symfm.automata.json_form import chain_json

        return chain_json(self, watch)

    def __repr__(self) -> str:
        return f"<ChainAnalysis of {len(self.states)} states, {len(self.transient)} transient>"


class Unsolved(Undecided):
    """The solving stopped, with only the classes known.

    `chains` holds them under "H0" and "H1" or, for a plain chain, under "".
    """

    def __init__(self, reason: str, chains: Mapping[str, ChainAnalysis] | None = None) -> None:
        super().__init__(reason)
        self.chains = dict(chains or {})

    def to_json(self) -> dict[str, Any]:
        from symfm.automata.json_form import unsolved_json

        return unsolved_json(self)


@dataclass(frozen=True, repr=False)
class Analysis(Displayed):
    """Everything about a machine. An `Answer` is a plain value, or `Cases` where the formula
    depends on the parameters' values, or None where that could not be settled.

    `case` is "ergodic", a case of the thesis's Appendix II ("I", "II", "III"), or None if the
    hypotheses disagree on it. `tight` says whether the spread equals its bound on the whole range.
    `trusts` names what the statuses rest on beyond exact arithmetic.
    """

    machine: Machine
    H0: ChainAnalysis
    H1: ChainAnalysis
    gamma: Answer[Quantity]
    ergodic: bool
    case: str | None
    ratios: dict[str, Quantity]
    spread: Answer[Quantity]
    spread_exponent: int
    spread_bound: Answer[Quantity]
    spread_verdict: Check
    tight: bool | None
    lemma1: Check
    lemma2: Check
    decide: Answer[dict[str, str]]
    bayes: Answer[dict[str, str]]
    alpha: Answer[Value]
    beta: Answer[Value]
    error: Answer[Quantity]
    bayes_error: Answer[Quantity]
    P_star: Answer[Quantity]
    gap: Answer[Quantity]
    limits: list[Limit]
    samples: int | None
    error_at_N: Answer[Enclosure | Value]
    trusts: tuple[str, ...]
    undecided: dict[str, str]

    @property
    def region(self) -> Region:
        return self.machine.region

    @property
    def spread_check(self) -> Status:
        return self.spread_verdict.status

    @property
    def status(self) -> Status:
        """Refuted if any check is; unknown if the spread's check or a wanted error is missing."""
        if "refuted" in (self.spread_check, self.lemma1.status, self.lemma2.status):
            return "refuted"
        missing = self.error is None or "error_at_N" in self.undecided
        return "unknown" if missing else self.spread_check

    def to_json(self, watch: Watch | None = None) -> dict[str, Any]:
        from symfm.automata.json_form import machine_json

        return machine_json(self, watch)

    def __repr__(self) -> str:
        return f"<Analysis of {len(self.machine.states)} states, spread bound {self.spread_check}>"
