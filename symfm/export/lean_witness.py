"""Rational points at which hypotheses hold, as theorems that Lean checks by computing."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations, islice, product
from typing import NamedTuple

from symfm.errors import InputError
from symfm.export.lean_statements import Statement
from symfm.export.lean_text import (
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
from symfm.terms.evaluate import evaluate, holds
from symfm.terms.tree import Rel, Sym, Term, number
from symfm.terms.walk import Lambda, free_symbols, substitute

MAX_POINTS_TRIED = 3_000
# Squares, and chances whose odds or whose products with their complements are squares.
_REALS = tuple(
    map(
        Fraction,
        [
            "4",
            "1/2",
            "4/5",
            "1/5",
            "1",
            "9",
            "1/4",
            "9/10",
            "1/10",
            "16/25",
            "9/25",
            "1/9",
            "25",
            "0",
            "2",
            "-1",
            "100",
            "-4",
        ],
    )
)
_INTEGERS = tuple(map(Fraction, (3, 2, 5, 1, 4, 0, 7, -1)))


@dataclass
class Witness:
    name: str
    example: Example
    claims: dict[Term, None] = field(default_factory=dict)
    roots: dict[Term, None] = field(default_factory=dict)

    def theorem(self) -> str:
        names, claims = Names(), list(self.claims)
        for thing in *symbols(claims), *functions(claims):
            Printer("Rat", names).name(thing)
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
        notes = [
            "No witness covers exp, log and rpow, which the rationals lack."
        ] * statement.analytic
        if claims and (witness := self._witness(claims, hint)):
            witness.claims |= dict.fromkeys(claims)
            witness.roots |= {root: None for root in statement.roots if not is_analytic(root)}
            notes.insert(0, f"Witness: `{witness.name}`.")
        elif claims:
            return Shown("No witness: no rational point is known where the hypotheses hold.", False)
        return Shown(" ".join(notes), True)

    def _witness(self, claims: Sequence[Term], hint: Example) -> Witness | None:
        witness = next((each for each in self.found if _satisfies(each.example, claims)), None)
        if not witness and not any(hopeless <= set(claims) for hopeless in self._hopeless):
            if (example := _search(claims, hint)) is None:
                self._hopeless.append(set(claims))
            else:
                witness = Witness(f"{self._prefix}.witness_{len(self.found) + 1}", example)
                self.found.append(witness)
        return witness


def _satisfies(example: Example, claims: Sequence[Term]) -> bool:
    """A symbol that the claims never come to evaluate still needs a value of its kind."""
    values = point(example)
    try:
        return (
            all(evaluate(x, values).denominator == 1 or not x.integer for x in symbols(claims))
            and all(callable(values.get(name)) for name, _ in functions(claims))
            and all(holds(claim, values) for claim in claims)
        )
    except (InputError, TypeError, ValueError):
        return False


def _search(claims: Sequence[Term], hint: Example) -> Example | None:
    """The hint, or failing that a point near it, as one whose roots are rational may be."""
    start: dict[str, Fraction | Table | Lambda] = {name: {} for name, _ in functions(claims)}
    start |= {x.name: _pool(x)[0] for x in symbols(claims)} | dict(hint)
    if _satisfies(start, claims):
        return start
    solved = _solved(claims)
    free = [x for x in symbols(claims) if x not in solved]
    for change in islice(_changes(free), MAX_POINTS_TRIED):
        example = start | change
        with suppress(InputError):
            for symbol, meaning in solved.items():
                example[symbol.name] = evaluate(meaning, point(example))
            if _satisfies(example, claims):
                return example
    return None


def _solved(claims: Sequence[Term]) -> Mapping[Sym, Term]:
    """Equations that give a symbol's value from symbols whose values come earlier."""
    solved: dict[Sym, Term] = {}
    for claim in claims:
        match claim:
            case Rel("=", Sym() as symbol, meaning):
                if all(symbol not in free_symbols(x) for x in (meaning, *solved.values())):
                    solved.setdefault(symbol, meaning)
    return solved


def _changes(free: Sequence[Sym]) -> Iterator[dict[str, Fraction]]:
    """New values for no symbol, then for one, then for two, and so on."""
    for count in range(len(free) + 1):
        for chosen in combinations(free, count):
            for values in product(*map(_pool, chosen)):
                yield {x.name: value for x, value in zip(chosen, values, strict=True)}


def _pool(symbol: Sym) -> tuple[Fraction, ...]:
    return _INTEGERS if symbol.integer else _REALS
