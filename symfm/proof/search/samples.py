"""Points that satisfy the known signs. A value that is negative at one needs no search."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Any

from symfm.algebra.field import Field
from symfm.proof.search.expansion import Box
from symfm.proof.search.ledger import Sign
from symfm.terms.walk import is_integer

_TRIES = 16
_SIZES = [Fraction(size) for size in ("1/64", "1/7", "1/2", "6/5", "3", "11", "97")]


def samples(field: Field, bounds: Box, known: Sequence[Sign]) -> list[Any]:
    """Those of some fixed points inside the bounds at which the other signs hold too."""
    ranges = [
        _values(
            at,
            *(side[at].at if at in side else None for side in (bounds.lower, bounds.upper)),
            is_integer(unknown),
        )
        for at, unknown in enumerate(field.generators)
    ]
    points = [field.point(values) for values in zip(*ranges, strict=True)]
    for sign in known:
        if sum(sign.value.degrees().values()) > 1:
            points = [point for point in points if sign.value.sign_at(point) > 0]
    return points


@lru_cache(maxsize=1 << 12)
def _values(
    seed: int, lower: Fraction | None, upper: Fraction | None, whole: bool
) -> list[Fraction]:
    random, found = Random(seed), []
    for size in random.choices(_SIZES, k=_TRIES):
        if lower is not None and upper is not None:
            value = lower + (upper - lower) * size / (1 + size)
        elif upper is not None:
            value = upper - size
        else:
            value = random.choice([size, -size]) if lower is None else lower + size
        found.append(Fraction(round(value)) if whole else value)
    return found
