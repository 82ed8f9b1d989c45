"""Many quotients over one denominator, reduced and printed only when they are asked for."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from symfm.algebra.ring import Element, Ring, Value, over
from symfm.algebra.watch import Watch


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
        for key, numerator in self.numerators.items():
            if key in self._formulas:
                continue
            watch.tick("writing formulas", len(self._formulas), len(self.numerators))
            common = numerator.gcd(self.denominator)
            if (name := str(common)) not in bottoms:
                divisor, bottom = self.ring.signed(common, self.denominator / common)
                bottoms[name] = divisor, str(bottom)
            divisor, text = bottoms[name]
            self._formulas[key] = over(str(numerator / divisor), text)
        return self._formulas

    @cached_property
    def _formulas(self) -> dict[int, str]:
        return {}
