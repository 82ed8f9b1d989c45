"""A law times a high power of a stochastic matrix, all of rationals."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import lcm
from typing import Any, TypeAlias

from flint import arb, arb_mat, ctx, fmpz, fmpz_mat

from symfm.algebra.balls import Ball, ball
from symfm.algebra.ring import Ring
from symfm.algebra.shares import Shares
from symfm.algebra.watch import Watch
from symfm.errors import Undecided

MAX_EXACT_BITS = 13_000
"""Of an exact denominator: under the 4,300 digits that Python's `int` reads from text."""
MAX_EXACT_WORK = 2_000_000
MAX_WORK = 2_000_000_000
"""Work is counted in the multiply-adds of a Python loop, about ten million to a second."""
DENSE_GAIN = 40
"""How many of a matrix product's multiply-adds cost as much as one of those."""
SMALL = 24

Rows: TypeAlias = Sequence[Mapping[int, Any]]
Vector: TypeAlias = Mapping[int, Any]

_STAGE = "taking steps"


def exact_power(start: Vector, rows: Rows, steps: int, watch: Watch) -> Shares | None:
    """The exact product, or None if it is not cheap."""
    if min(_stepping_work(rows, steps), _squaring_work(rows, steps)) > MAX_EXACT_WORK:
        return None
    scale = 1
    for denominator in {x.denominator for row in rows for x in row.values()}:
        scale = lcm(scale, denominator)
        if steps * (scale - 1).bit_length() > MAX_EXACT_BITS:
            return None
    first = lcm(*(x.denominator for x in start.values()))

    def cleared(row: Vector, by: int) -> Vector:
        return {at: fmpz(x.numerator * (by // x.denominator)) for at, x in row.items()}

    whole = [cleared(row, scale) for row in rows]
    tops = _power(cleared(start, first), whole, steps, fmpz_mat, fmpz(0), watch)
    return Shares(Ring(None), dict(enumerate(tops)), fmpz(first * scale**steps))


def ball_power(start: Vector, rows: Rows, steps: int, watch: Watch) -> list[Ball]:
    """The product in balls, at the current precision.

    No term is negative, so each entry loses only about log2(steps) bits, however small it is.
    """
    if min(_stepping_work(rows, steps), _squaring_work(rows, steps)) > MAX_WORK:
        raise Undecided(f"{steps:,} steps on {len(rows):,} states are past the limit on work.")

    def rounded(row: Mapping[int, Fraction]) -> Vector:
        return {at: ball(x) for at, x in row.items()}

    return _power(rounded(start), [rounded(row) for row in rows], steps, arb_mat, arb(0), watch)


def step(vector: Vector, rows: Rows) -> Vector:
    """A sparse row vector times a sparse matrix."""
    product: dict[int, Any] = {}
    for at, mass in vector.items():
        for to, entry in rows[at].items():
            product[to] = product[to] + mass * entry if to in product else mass * entry
    return product


def _stepping_work(rows: Rows, steps: int) -> int:
    return steps * sum(map(len, rows))


def _squaring_work(rows: Rows, steps: int) -> int:
    return len(rows) ** 2 + steps.bit_length() * len(rows) ** 3 // DENSE_GAIN


def _power(
    vector: Vector, rows: Rows, steps: int, matrix: Any, zero: Any, watch: Watch
) -> list[Any]:
    size = len(rows)
    if _stepping_work(rows, steps) <= _squaring_work(rows, steps):
        for done in range(steps):
            watch.tick(_STAGE, done, steps)
            vector = step(vector, rows)
        return [vector.get(at, zero) for at in range(size)]
    product, square = matrix(1, size), matrix(size, size)
    for at, entry in vector.items():
        product[0, at] = entry
    for at, row in enumerate(rows):
        for to, entry in row.items():
            square[at, to] = entry
    left = steps
    # The last few squarings cost more than the products with a vector that they would save.
    while left > max(size // 8, 1):
        watch.tick(_STAGE, steps.bit_length() - left.bit_length(), steps.bit_length())
        if left % 2:
            product = product * square
        square, left = square * square, left // 2
        if matrix is arb_mat and size > SMALL and (law := _settled(square, steps)):
            return law
    for _ in range(left):
        product = product * square
    return list(product.entries())


def _settled(power: Any, steps: int) -> list[Ball] | None:
    """Balls around each column, if they are as narrow as taking all the steps would leave them.

    Every later law is an average of this power's rows, so it lies in those balls.
    """
    size = power.nrows()
    wanted = ctx.prec - steps.bit_length() - size.bit_length() - 4
    negligible = arb(2) ** (-30 * ctx.prec)
    hulls = []
    for to in range(size):
        column = [power[at, to] for at in range(size)]
        hull = min(x.lower() for x in column).union(max(x.upper() for x in column))
        if not (hull.rel_accuracy_bits() >= wanted or hull < negligible):
            return None
        hulls.append(hull)
    return hulls
