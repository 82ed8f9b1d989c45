"""Rational points at which hypotheses hold, as theorems that Lean checks by computing."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from symfm.export.lean.points import rational_point, satisfies
from symfm.export.lean.statements import Statement
from symfm.export.lean.text import (
    Function,
    Names,
    Printer,
    functions,
    is_analytic,
    laid_out,
    symbols,
)
from symfm.proof.examples import point
from symfm.proof.record import Example, Table
from symfm.terms.evaluate import evaluate
from symfm.terms.tree import Term, number
from symfm.terms.walk import Lambda, free_symbols, substitute

_NO_EXP = "No witness covers exp, log and rpow, which the rationals lack."


@dataclass
class Witness:
    name: str
    example: Example
    claims: dict[Term, None] = field(default_factory=dict)
    roots: dict[Term, None] = field(default_factory=dict)

    def theorem(self) -> str:
        names = Names(claims := list(self.claims))
        printer = Printer("Rat", names, names.roots(self.roots))
        values, free = point(self.example), symbols(claims)
        scalars = [
            *(x for x in free if not x.integer),
            *self.roots,
            *(x for x in free if x.integer),
        ]
        chosen = [printer.formula(number(evaluate(x, values))) for x in scalars]
        chosen += map(self._function, functions(claims))
        binders = printer.binders(claims)
        opening = ["∃", *binders[:-1], f"{binders[-1]},"] if binders else []
        *first, last = map(printer.conjunct, claims)
        statement = [f"protected theorem {self.name} :", *opening, *(f"{x} ∧" for x in first), last]
        proof = f"⟨{', '.join([*chosen, 'by decide +kernel'])}⟩" if chosen else "by decide +kernel"
        return f"{laid_out(statement)} :=\n{laid_out([f'  {proof}'])}"

    def _function(self, function: Function) -> str:
        given, printer = self.example[function[0]], Printer("Rat", Names())
        if isinstance(given, Lambda):
            values = point(self.example)
            others = free_symbols(given.body) - set(given.parameters)
            body = substitute(given.body, {x: number(evaluate(x, values)) for x in others})
            return f"fun {' '.join(map(printer.name, given.parameters))} => {printer.formula(body)}"
        indices = [f"i{at}" for at in range(function[1])]
        table: Table = {} if isinstance(given, Fraction) else given
        cases = (
            f"if {' ∧ '.join(f'{i} = {k}' for i, k in zip(indices, key, strict=True))} "
            f"then {printer.formula(number(value))} else "
            for key, value in table.items()
            if value and len(key) == len(indices)
        )
        return f"fun {' '.join(indices)} => {''.join(cases)}0"


class Shown(NamedTuple):
    note: str
    found: bool


class Witnesses:
    """As few points as serve all the theorems of one derivation."""

    def __init__(self, prefix: str) -> None:
        self.found: list[Witness] = []
        self._prefix = prefix
        self._hopeless: list[set[Term]] = []

    def of(self, statement: Statement, hint: Example) -> Shown:
        """Adds the statement's hypotheses to a witness, if there is a point where they hold."""
        claims = [claim for claim in statement.hypotheses if not is_analytic(claim)]
        notes = [_NO_EXP] * statement.analytic
        if claims and (witness := self._witness(claims, hint)):
            witness.claims |= dict.fromkeys(claims)
            witness.roots |= {root: None for root in statement.roots if not is_analytic(root)}
            notes.insert(0, f"Witness: `{witness.name}`.")
        elif claims:
            return Shown("No witness: no rational point is known where the hypotheses hold.", False)
        return Shown(" ".join(notes), True)

    def _witness(self, claims: Sequence[Term], hint: Example) -> Witness | None:
        witness = next((each for each in self.found if satisfies(each.example, claims)), None)
        if not witness and not any(hopeless <= set(claims) for hopeless in self._hopeless):
            if (example := rational_point(claims, hint)) is None:
                self._hopeless.append(set(claims))
            else:
                witness = Witness(f"{self._prefix}.witness_{len(self.found) + 1}", example)
                self.found.append(witness)
        return witness
