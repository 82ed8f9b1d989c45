"""A finite Markov chain whose chances are exact numbers or rational functions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from fractions import Fraction
from functools import cached_property

from symfm.algebra.field import Field, RationalFunction
from symfm.algebra.ring import Element, Ring
from symfm.algebra.values import Value, formula
from symfm.errors import InputError

Row = dict[int, Value]
Start = int | Mapping[int, Value] | None


class Chain:
    """States 0, 1, ... with a sparse row of chances each, their names, and perhaps a start.

    Zero chances are dropped. A chance that depends on parameters is taken to be positive.
    """

    def __init__(
        self,
        rows: Sequence[Mapping[int, Value]],
        names: Sequence[str] | None = None,
        start: Start = None,
    ) -> None:
        self.size = len(rows)
        self.names = [str(n) for n in range(1, self.size + 1)] if names is None else list(names)
        if not rows:
            raise InputError("a chain needs at least one state")
        if len(self.names) != self.size or len(self._places) != self.size:
            raise InputError(f"a chain with {self.size} states needs as many different names")
        self.field: Field | None = None
        # Large chains repeat a few rows of chances, so each is checked once. The cache holds the
        # originals too, since an id is unique only while its object lives.
        checked: dict[tuple[int, ...], tuple[list[Value], list[Value], bool]] = {}
        self.rows: list[Row] = []
        for name, row in zip(self.names, rows, strict=True):
            given = list(row.values())
            if (key := tuple(map(id, given))) not in checked:
                chances = self._checked(given, f"the row of state {name}")
                checked[key] = given, chances, all(chances)
            _, chances, full = checked[key]
            self._require_states(row, f"the row of state {name}")
            moves = zip(row, chances, strict=True)
            self.rows.append(dict(moves) if full else {to: x for to, x in moves if x})
        self.start = self._checked_start(start)

    def __repr__(self) -> str:
        return f"<Chain with {self.size} states>"

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: state for state, name in enumerate(self.names)}

    def index(self, name: str) -> int:
        if name not in self._places:
            raise InputError(f"there is no state {name}")
        return self._places[name]

    def started_at(self, start: Start) -> Chain:
        """The same chain with another start."""
        chain = copy(self)
        chain.start = chain._checked_start(start)
        return chain

    def substitute(self, values: Mapping[str, Fraction]) -> Chain:
        """The chain at some values of its parameters. Moves whose chance becomes 0 disappear."""
        generators = {str(term): term for term in self.field.generators} if self.field else {}
        if unknown := values.keys() - generators.keys():
            raise InputError(f"the chain has no parameter {min(unknown)}")
        settings = {generators[name]: value for name, value in values.items()}
        results: dict[int, Value] = {}

        def evaluated(row: Row) -> Row:
            for chance in row.values():
                if isinstance(chance, RationalFunction) and id(chance) not in results:
                    try:
                        results[id(chance)] = chance.substitute(settings)
                    except ZeroDivisionError:
                        raise InputError(f"{formula(chance)} divides by zero there") from None
            return {to: results.get(id(chance), chance) for to, chance in row.items()}

        start = None if self.start is None else evaluated(self.start)
        return Chain([evaluated(row) for row in self.rows], self.names, start)

    def required_start(self) -> Row:
        if self.start is None:
            raise InputError("the answer depends on where the chain starts: give a start")
        return self.start

    def cleared(
        self, ring: Ring, states: Iterable[int]
    ) -> dict[int, tuple[dict[int, Element], Element]]:
        """The rows of `states` without fractions: each as numerators and their denominator."""
        known: dict[tuple[int, ...], tuple[list[Element], Element]] = {}
        cleared = {}
        for state in states:
            row = self.rows[state]
            if (key := tuple(map(id, row.values()))) not in known:
                known[key] = ring.clear(row.values())
            numerators, denominator = known[key]
            cleared[state] = dict(zip(row, numerators, strict=True)), denominator
        return cleared

    def _checked_start(self, start: Start) -> Row | None:
        if start is None:
            return None
        law = start if isinstance(start, Mapping) else {start: Fraction(1)}
        self._require_states(law, "the start")
        chances = self._checked(law.values(), "the start")
        return {state: chance for state, chance in zip(law, chances, strict=True) if chance}

    def _require_states(self, states: Iterable[int], place: str) -> None:
        for state in states:
            if not (isinstance(state, int) and 0 <= state < self.size):
                raise InputError(f"{place} names {state!r}, not a state from 0 to {self.size - 1}")

    def _checked(self, given: Iterable[Value], place: str) -> list[Value]:
        chances = [self._exact(chance, place) for chance in given]
        for chance in chances:
            if isinstance(chance, Fraction) and chance.numerator < 0:
                raise InputError(f"{place} has the negative chance {formula(chance)}")
        total = sum(chances[1:], chances[0]) if chances else Fraction(0)
        if total != 1:
            raise InputError(f"{place} sums to {formula(total)}, not 1")
        return chances

    def _exact(self, chance: object, place: str) -> Value:
        if isinstance(chance, Fraction):
            return chance
        if isinstance(chance, int):
            return Fraction(chance)
        if not isinstance(chance, RationalFunction):
            raise InputError(f"{place} holds {chance!r}, not a fraction or a rational function")
        if (constant := chance.constant) is not None:
            return constant
        self.field = self.field or chance.field
        if chance.field is not self.field:
            raise InputError(f"{place} holds a rational function of another field")
        return chance
