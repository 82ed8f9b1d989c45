"""Reading an author's formulas and prose, with the names that the derivation has declared."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, TypeAlias

from symfm.errors import InputError
from symfm.proof.record import Derivation, Prose
from symfm.terms.parser import parse, parse_name
from symfm.terms.tree import Prop, Sym, Term, number
from symfm.terms.walk import Lambda, is_integer, substitute

Written: TypeAlias = str | Term | int | Fraction

_HEAD = re.compile(r"\s*([^(]+?)\s*\((.*)\)\s*")


class Reader:
    def __init__(self, derivation: Derivation) -> None:
        self.derivation = derivation
        self.shorthands: dict[str, Term | Lambda] = {}

    def term(self, written: Written, integers: tuple[str, ...] = ()) -> Term:
        if isinstance(written, int | Fraction):
            return number(written)
        if isinstance(written, Term):
            return written
        if not isinstance(written, str):
            raise InputError(f'write {written!r} exactly, as a string such as "3/4"')
        calls = {name: f for name, f in self.shorthands.items() if isinstance(f, Lambda)}
        values = {
            Sym(name, is_integer(value)): value
            for name, value in self.shorthands.items()
            if isinstance(value, Term)
        }
        whole = {*self.derivation.integers, *integers, *(s.name for s in values if s.integer)}
        return substitute(
            parse(written, whole, self.derivation.functions | set(calls)), values, calls
        )

    def claim(self, written: Written) -> Term:
        if not isinstance(claim := self.term(written), Prop):
            raise InputError(f'"{written}" is not a claim: it needs =, !=, <, <=, > or >=')
        return claim

    def binding(self, head: str, written: Written) -> tuple[str, Term | Lambda]:
        """The name and formula of a symbol, or of a function if the head is like `f(i, j)`."""
        if not (call := _HEAD.fullmatch(head)):
            return parse_name(head), self.term(written)
        names = tuple(map(parse_name, call[2].split(",")))
        parameters = tuple(Sym(name, integer=True) for name in names)
        return parse_name(call[1]), Lambda(parameters, self.term(written, names))

    def bindings(self, given: Mapping[str, Any]) -> tuple[dict[str, Term], dict[str, Lambda]]:
        pairs = [self.binding(head, written) for head, written in given.items()]
        symbols = {name: value for name, value in pairs if isinstance(value, Term)}
        return symbols, {name: value for name, value in pairs if isinstance(value, Lambda)}

    def prose(self, text: str) -> Prose:
        """Words, with a formula between each pair of dollar signs."""
        pieces = " ".join(text.split()).split("$")
        if len(pieces) % 2 == 0:
            raise InputError(f'a $ is not closed in "{text}"')
        indices = tuple(name for name in "ijk" if name not in self.shorthands)
        parts = (self.term(each, indices) if at % 2 else each for at, each in enumerate(pieces))
        return tuple(part for part in parts if part != "")
