"""The largest modulus among a rational matrix's eigenvalues, enclosed.

The characteristic polynomial is exact. Squaring its roots again and again then separates the
largest modulus from any cluster, without locating a single root.
"""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from flint import arb, arb_poly, fmpq, fmpq_mat, fmpq_poly

from symfm.algebra.balls import ACCURATE_BITS, Ball, precision
from symfm.algebra.watch import Watch

Block = tuple[Sequence[Mapping[int, Fraction]], int]
"""A sparse square matrix, and d if the d-th roots of unity are eigenvalues to leave out, else 0."""

STAGE = "finding the time constant"


def decay_rate(blocks: Iterable[Block], watch: Watch) -> Ball | None:
    """-log of the largest modulus, which must be under 1. None if all eigenvalues are 0."""
    polynomials = {}
    for rows, period in blocks:
        watch.tick(STAGE, 0, 1)
        polynomial = _characteristic(rows)
        if period:
            polynomial /= fmpq_poly([0, 1]) ** period - 1
        # Repeated roots and roots at zero would only cost precision.
        polynomial /= polynomial.gcd(polynomial.derivative())
        polynomial = polynomial.right_shift(int(polynomial[0] == 0))
        if polynomial.degree() > 0:
            polynomials[tuple(polynomial.coeffs())] = polynomial
    slowest = None
    for polynomial in polynomials.values():
        bits = 2 * ACCURATE_BITS + 2 * polynomial.degree()
        while (rate := _rate(polynomial, bits, watch)) is None:
            bits *= 2
        with precision(2 * ACCURATE_BITS):
            slowest = rate if slowest is None else slowest.min(rate)
    return slowest


def _characteristic(rows: Sequence[Mapping[int, Fraction]]) -> Any:
    entries = {
        (at, to): fmpq(x.numerator, x.denominator)
        for at, row in enumerate(rows)
        for to, x in row.items()
    }
    if any(abs(at - to) > 1 for at, to in entries):
        matrix = fmpq_mat(len(rows), len(rows))
        for place, entry in entries.items():
            matrix[place] = entry
        return matrix.charpoly()
    # Counters are tridiagonal, so their leading minors obey a three-term recurrence.
    before, minor = fmpq_poly(0), fmpq_poly(1)
    for at in range(len(rows)):
        there_and_back = entries.get((at, at - 1), 0) * entries.get((at - 1, at), 0)
        diagonal = fmpq_poly([-entries.get((at, at), 0), 1])
        before, minor = minor, diagonal * minor - there_and_back * before
    return minor


def _rate(polynomial: Any, bits: int, watch: Watch) -> Ball | None:
    """-log of the largest modulus of a root, or None if `bits` are too few."""
    degree = polynomial.degree()
    with precision(bits):
        coefficients = [arb(c / polynomial[degree]) for c in polynomial.coeffs()]
        squarings = 0
        while True:
            with precision(2 * ACCURATE_BITS + squarings):
                # With M the largest |a(n-k)|^(1/k), the largest modulus is between M/n and 2M.
                sizes = list(enumerate(coefficients[-2::-1], 1))
                floor = _largest_log(((k, c.abs_lower()) for k, c in sizes), arb.lower)
                ceiling = _largest_log(((k, c.abs_upper()) for k, c in sizes), arb.upper)
                if not ceiling - floor < 1:
                    return None
                span = (floor - arb(degree).log()).union(ceiling + arb(2).log())
                rate = -span / 2**squarings
            accuracy = rate.rel_accuracy_bits()
            if accuracy >= ACCURATE_BITS:
                return rate
            for _ in range(min(ACCURATE_BITS - accuracy, 16)):
                watch.tick(STAGE, max(accuracy, 0), ACCURATE_BITS)
                even, odd = arb_poly(coefficients[::2]), arb_poly(coefficients[1::2])
                coefficients = (even * even - (odd * odd).left_shift(1)).coeffs()
                squarings += 1


def _largest_log(sizes: Iterable[tuple[int, Ball]], end: Any) -> Ball:
    return max((end(size.log() / k) for k, size in sizes if size > 0), default=arb.neg_inf())
