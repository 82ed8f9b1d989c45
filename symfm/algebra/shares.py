"""Many quotients over one denominator, reduced and printed only when they are asked for."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from symfm.algebra.ring import Element, Ring, Value, over
from symfm.algebra.watch import Watch
from symfm.errors import Undecided

MAX_CHARACTERS = 600_000_000


@dataclass(frozen=True)
class Shares:
    """The values `numerators[key] / denominator`."""

    ring: Ring
    numerators: dict[int, Element]
    denominator: Element

    def __getitem__(self, key: int) -> Value:
        return self.ring.quotient(self.numerators[key], self.denominator)

    def total(self, keys: Iterable[int]) -> Value:
        """The sum over those of `keys` that are present."""
        top = self.ring.total(self.numerators[key] for key in keys if key in self.numerators)
        return self.ring.quotient(top, self.denominator)

    def scaled(self, factor: Value) -> Shares:
        if factor == 1:
            return self
        top, bottom = self.ring.split(factor)
        top, rest = self.ring.reduce(top, self.denominator)
        numerators = {key: numerator * top for key, numerator in self.numerators.items()}
        return Shares(self.ring, numerators, rest * bottom)

    def formulas(self, watch: Watch) -> dict[int, str]:
        """Each value's formula in lowest terms."""
        bottoms: dict[str, tuple[Element, str]] = {}
        length = sum(map(len, self._formulas.values()))
        for key, numerator in self.numerators.items():
            if key in self._formulas:
                continue
            done, symbolic = len(self._formulas), self.ring.symbolic
            watch.tick("writing formulas", done, len(self.numerators), symbolic=symbolic)
            common = numerator.gcd(self.denominator)
            if (name := str(common)) not in bottoms:
                divisor, bottom = self.ring.signed(common, self.denominator / common)
                bottoms[name] = divisor, str(bottom)
            divisor, text = bottoms[name]
            self._formulas[key] = over(str(numerator / divisor), text)
            if (length := length + len(self._formulas[key])) > MAX_CHARACTERS:
                raise Undecided(
                    f"The formulas are past the limit of {MAX_CHARACTERS:,} characters."
                )
        return self._formulas

    @cached_property
    def _formulas(self) -> dict[int, str]:
        return {}
