"""The parts of a witness: facts checked by exact arithmetic or by the kernel, and machines."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from symfm import kernel
from symfm.algebra.reals import decimal_text
from symfm.algebra.values import as_term
from symfm.automata.results import Analysis
from symfm.kernel import Theorem
from symfm.proof.defined import require_defined
from symfm.proof.search.deduction import Stuck
from symfm.proof.search.facts import Fact as Known
from symfm.proof.search.prover import Prover
from symfm.terms.evaluate import holds
from symfm.terms.parser import parse_claim
from symfm.terms.tree import Sym, Term
from symfm.terms.walk import substitute

Chance = str | int | Fraction


@dataclass(frozen=True)
class Fact:
    """A sentence, and the claim that was checked for it. `models` gave the claim its numbers."""

    text: str
    claim: Term
    checked: bool
    theorem: Theorem | None = None
    models: tuple[Analysis, ...] = ()
    enclosed: str = ""
    """A further sentence, checked by enclosures alone, which `claim` does not state."""

    @property
    def sentences(self) -> str:
        return f"{self.text} {self.enclosed}".strip()


def computed(text: str, claim: str, *models: Analysis, **values: Any) -> Fact:
    """A claim about rational numbers, checked exactly."""
    closed = _with_values(claim, values)
    return Fact(text, closed, holds(closed), models=models)


def proved(text: str, claim: str, squares: Sequence[str] = (), **values: Any) -> Fact:
    """A claim for all values of its symbols, which the kernel must accept."""
    goal, prover = _with_values(claim, values), Prover()
    hints = [
        Known(kernel.instantiate(kernel.law("square"), {Sym("x"): each.children[0]}, {}))
        for each in (parse_claim(f"{square} = 0") for square in squares)
    ]
    try:
        require_defined(prover, goal, [])
        return Fact(text, goal, True, prover.prove(goal, hints))
    except Stuck:
        return Fact(text, goal, False)


def _with_values(claim: str, values: Mapping[str, Any]) -> Term:
    return substitute(
        parse_claim(claim), {Sym(name): term(value) for name, value in values.items()}
    )


def term(value: Any) -> Term:
    if isinstance(value, Term):
        return value
    return as_term(Fraction(value) if isinstance(value, int) else value)


def about(value: Any) -> str:
    return f"about {decimal_text(term(value))}"


def machine(states: int, heads: Any, tails: Any, **keys: Any) -> dict[str, Any]:
    """A machine for the coins 3/4 and 1/4."""
    coins = {"H0": {"H": "3/4", "T": "1/4"}, "H1": {"H": "1/4", "T": "3/4"}}
    return {"states": states, **coins, "on": {"H": heads, "T": tails}, **keys}


def counter(ups: Sequence[Chance], downs: Sequence[Chance], **keys: Any) -> dict[str, Any]:
    """A counter with these chances of heeding heads and tails, started in the middle."""
    m = len(ups) + 1
    middle = {(m + 1) // 2: 1} if m % 2 else {m // 2: "1/2", m // 2 + 1: "1/2"}
    heads = {at: {at + 1: chance} for at, chance in enumerate(ups, 1)}
    tails = {at: {at - 1: chance} for at, chance in enumerate(downs, 2)}
    return machine(m, heads, tails, **{"start": middle, **keys})


def trapped(states: int, delta: Chance, **keys: Any) -> dict[str, Any]:
    """The symmetric counter with traps at its ends. Its upper half decides H0."""
    inner, upper = [1] * (states - 2), list(range(states // 2 + 1, states + 1))
    return counter([delta, *inner], [*inner, delta], **{"decide": {"H0": upper}, **keys})
