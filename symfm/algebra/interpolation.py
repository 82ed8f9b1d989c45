"""Solving a polynomial system on a grid of points modulo primes, and interpolating.

Nothing here is trusted: the caller checks each candidate against the equations.
"""

from collections.abc import Callable, Iterator, Sequence
from math import prod
from random import Random

import numpy as np
from flint import fmpz, fmpz_poly

from symfm.algebra.elimination import MAX_BITS, Equations, too_large
from symfm.algebra.modular import Program, Residues, UnluckyPrime, inverses, reduced
from symfm.algebra.ordering import Pivot
from symfm.algebra.ring import Element, Ring

FLOAT_BITS = 53
MAX_PRIME_BITS = 30
TABLE_ENTRIES = 1 << 24
MAX_UNLUCKY = 20

Terms = list[tuple[tuple[int, ...], int]]


def candidates(
    ring: Ring,
    equations: Equations,
    order: Sequence[Pivot],
    free: int,
    shape: tuple[int, ...],
    tick: Callable[[int], None],
) -> Iterator[dict[int, Element]]:
    """Likely solutions, until too many primes in a row are unlucky.

    `shape` exceeds the solution's degree in each parameter. `tick` is told the bits found so far.
    """
    entries = {(j, i): entry for j, row in equations.items() for i, entry in row.items()}
    program = Program(entries, order, free)
    kinds: dict[str, tuple[int, Element]] = {}
    kind_of = [kinds.setdefault(str(entry), (len(kinds), entry))[0] for entry in entries.values()]
    distinct = [
        [(tuple(map(int, powers)), int(c)) for powers, c in entry.terms()]
        for _, entry in kinds.values()
    ]
    coefficients = _MixedRadix()
    points, rng, unlucky = prod(shape), Random(0), 0
    width = max(min(TABLE_ENTRIES // program.lines, 4096), 1)
    # A residue times either half of another, summed along an axis, must be exact in a float.
    bits = min((FLOAT_BITS - max(shape).bit_length()) * 2 // 3, MAX_PRIME_BITS)
    for prime in _primes_below(min(program.largest_prime, 1 << bits)):
        axes = [np.array(rng.sample(range(2, prime), size), dtype=np.int64) for size in shape]
        parts = []
        try:
            for indices in np.array_split(np.arange(points), -(-points // width)):
                values = _evaluate(distinct, axes, indices, prime)[kind_of]
                parts.append(program.run(values, prime, lambda: tick(coefficients.bits)))
        except UnluckyPrime:
            if (unlucky := unlucky + 1) > MAX_UNLUCKY:
                return
            continue
        unlucky = 0
        coefficients.add(_interpolate(np.hstack(parts), axes, prime), prime)
        if coefficients.bits * points * len(program.unknowns) > MAX_BITS:
            raise too_large(ring)
        if coefficients.look_complete():
            monomials = list(np.ndindex(*shape))
            solution = {}
            for line, unknown in enumerate(program.unknowns):
                tick(coefficients.bits)
                places, integers = coefficients.nonzero(line)
                terms = zip(map(monomials.__getitem__, places), integers, strict=True)
                solution[unknown] = ring.context.from_dict(dict(terms))
            yield solution


def _primes_below(bound: int) -> Iterator[int]:
    return (n for n in range(bound - 1, bound // 2, -1) if fmpz(n).is_prime())


def _evaluate(
    polynomials: list[Terms], axes: list[Residues], indices: Residues, prime: int
) -> Residues:
    """Each polynomial at the points of the grid that have these flat indices."""
    places = np.unravel_index(indices, [len(axis) for axis in axes])
    monomials: dict[tuple[int, ...], Residues] = {}
    for exponents in {exponents for terms in polynomials for exponents, _ in terms}:
        value = np.ones(len(indices), dtype=np.int64)
        for axis, place, exponent in zip(axes, places, exponents, strict=True):
            if exponent:
                powers = np.array([pow(x, exponent, prime) for x in axis.tolist()])
                value = reduced(value * powers[place], prime)
        monomials[exponents] = value
    values = np.zeros((len(polynomials), len(indices)), dtype=np.int64)
    for line, terms in enumerate(polynomials):
        for exponents, coefficient in terms:
            values[line] += reduced(monomials[exponents] * (coefficient % prime), prime)
    return reduced(values, prime)


def _interpolate(values: Residues, axes: list[Residues], prime: int) -> Residues:
    """Turn each line of values on the grid into the coefficients of its polynomial."""
    lines, split = len(values), prime.bit_length() // 2
    for axis in reversed(axes):
        if len(axis) > 1:
            flat = values.reshape(-1, len(axis)).astype(float)
            high, low = (
                (flat @ half.astype(float)).astype(np.int64)
                for half in np.divmod(_lagrange(axis, prime), 1 << split)
            )
            values = reduced((reduced(high, prime) << split) + low, prime)
            values = values.reshape(lines, -1, len(axis)).transpose(0, 2, 1)
    return values.reshape(lines, -1)


def _lagrange(points: Residues, prime: int) -> Residues:
    """Line i holds the coefficients of the polynomial that is 1 at point i and 0 at the others."""
    vanishing = np.zeros(len(points) + 1, dtype=np.int64)
    vanishing[0] = 1
    for point in points:
        vanishing[1:] = (vanishing[1:] - point * vanishing[:-1]) % prime
    quotients = np.ones((len(points), len(points)), dtype=np.int64)
    at_own_point = np.ones_like(points)
    for at in range(1, len(points)):
        quotients[at] = (quotients[at - 1] * points + vanishing[at]) % prime
        at_own_point = (at_own_point * points + quotients[at]) % prime
    return reduced(quotients[::-1] * inverses(at_own_point, prime), prime).T


class _MixedRadix:
    """A table of signed integers, built from their residues by Garner's method."""

    def __init__(self) -> None:
        self._digits: list[np.ndarray[tuple[int, ...], np.dtype[np.int32]]] = []
        self._primes: list[int] = []
        self.bits = 0

    def add(self, residues: Residues, prime: int) -> None:
        weight = 1
        for count, (digit, base) in enumerate(zip(self._digits, self._primes, strict=True), 1):
            residues = residues - digit * np.int64(weight)
            weight = weight * base % prime
            if count % 8 == 0:
                residues = reduced(residues, prime)
        scaled = reduced(residues, prime) * pow(weight, -1, prime)
        self._digits.append((reduced(scaled + prime // 2, prime) - prime // 2).astype(np.int32))
        self._primes.append(prime)
        self.bits += prime.bit_length()

    def look_complete(self) -> bool:
        """The leading digit of an integer that needs more primes is as good as random."""
        return bool(np.abs(self._digits[-1]).max() < self._primes[-1] >> 5)

    def nonzero(self, line: int) -> tuple[list[int], list[Element]]:
        """The places and values of one line's nonzero integers."""
        digits = np.array([digit[line] for digit in self._digits], dtype=np.int64)
        places = np.flatnonzero(digits.any(axis=0))
        digits, total = digits[:, places], fmpz_poly()
        # A polynomial serves as a vector of long integers, and takes in two digits at a time.
        for at in reversed(range(0, len(digits), 2)):
            pair = digits[at] + self._primes[at] * digits[at + 1 : at + 2].sum(axis=0)
            total = total * prod(self._primes[at : at + 2]) + fmpz_poly(pair.tolist())
        return places.tolist(), total.coeffs()
