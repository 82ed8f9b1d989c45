"""Dixon's p-adic lifting for a dense integer system, in short pieces that can be stopped.

Nothing here is trusted: the caller checks each candidate against the equations.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from operator import mul
from typing import Any

from flint import fmpz, fmpz_mat, nmod_mat

from symfm.algebra.elimination import Equations
from symfm.algebra.ring import Element
from symfm.algebra.watch import Watch

PRIME_BITS = 58
MARGIN_BITS = 40
FILLED = 0.1

Rows = Sequence[tuple[list[int], list[int]]]
"""The places and the entries of each row."""


def lift(equations: Equations, free: int, watch: Watch) -> Iterator[dict[int, Element]]:
    """Likely integer solutions of a nonsingular system; the last is certain."""
    core = list(equations)
    place = {unknown: at for at, unknown in enumerate(core)}
    rows = [
        ([place[key] for key in row if key != free], [int(row[key]) for key in row if key != free])
        for row in equations.values()
    ]
    residual = [-int(row.get(free, 0)) for row in equations.values()]
    hadamard = sum(
        sum(x * x for x in row.values()).bit_length() // 2 + 1 for row in equations.values()
    )
    watch.tick("solving", 0, 1)
    prime, inverse = _inverse(rows)
    times = _multiplier(rows)
    digits: list[Any] = []
    # One combination of the unknowns shows cheaply when there are digits enough for all of them.
    probe, modulus, attempt = fmpz(0), fmpz(1), 2
    most = 2 * (hadamard + 2 * len(core).bit_length() + MARGIN_BITS) // (PRIME_BITS - 1) + 1
    while len(digits) < most:
        watch.tick("solving modulo a prime", len(digits), most)
        column = nmod_mat(len(core), 1, [rest % prime for rest in residual], prime)
        digit = list(map(int, (inverse * column).entries()))
        residual = [(a - b) // prime for a, b in zip(residual, times(digit), strict=True)]
        digits.append(fmpz_mat(len(core), 1, digit))
        probe += sum(map(mul, digit, count(1))) * modulus
        modulus *= prime
        if len(digits) in (attempt, most):
            attempt += attempt // 16 + 1
            if (bottom := _denominator(probe, modulus)) and (
                tops := _numerators(_joined(digits, prime).entries(), bottom, modulus)
            ):
                yield dict(zip([free, *core], tops, strict=True))


def _multiplier(rows: Rows) -> Callable[[list[int]], list[int]]:
    """Multiplication of a vector by the matrix: in flint if it is well filled, else in a loop."""
    if sum(len(places) for places, _ in rows) < FILLED * len(rows) ** 2:
        return lambda x: [sum(map(mul, row, map(x.__getitem__, places))) for places, row in rows]
    matrix = fmpz_mat(len(rows), len(rows))
    for at, row in enumerate(rows):
        for place, entry in zip(*row, strict=True):
            matrix[at, place] = entry
    return lambda x: list(map(int, (matrix * fmpz_mat(len(x), 1, x)).entries()))


def _inverse(rows: Rows) -> tuple[int, Any]:
    prime = 2**PRIME_BITS + 1
    while True:
        prime -= 2
        if fmpz(prime).is_prime():
            matrix = nmod_mat(len(rows), len(rows), prime)
            for at, row in enumerate(rows):
                for place, entry in zip(*row, strict=True):
                    matrix[at, place] = entry % prime
            with suppress(ZeroDivisionError):
                return prime, matrix.inv()


def _joined(digits: Sequence[Any], prime: int) -> Any:
    if len(digits) == 1:
        return digits[0]
    half = len(digits) // 2
    return _joined(digits[:half], prime) + _joined(digits[half:], prime) * fmpz(prime) ** half


def _denominator(residue: Element, modulus: Element) -> Element | None:
    """The denominator of a fraction with this residue that is too small to be a coincidence."""
    (top, bottom), _ = fmpz_mat([[modulus, 0], [residue % modulus, 1]]).lll().tolist()
    if 2 * max(top.bit_length(), bottom.bit_length()) + MARGIN_BITS > modulus.bit_length():
        return None
    return abs(bottom)


def _numerators(
    residues: Sequence[Element], bottom: Element, modulus: Element
) -> list[Element] | None:
    """A common denominator, which is a multiple of `bottom`, and then the numerators over it."""
    tops, half = [bottom], modulus // 2
    for residue in residues:
        top = (residue * tops[0] + half) % modulus - half
        if top.bit_length() + MARGIN_BITS > modulus.bit_length():
            if not (factor := _denominator(top, modulus)):
                return None
            tops = [earlier * factor for earlier in tops]
            top = (top * factor + half) % modulus - half
        tops.append(top)
    return tops
