"""The small prime factors of a rational number."""

from fractions import Fraction

from flint import fmpz


def prime_powers(value: Fraction) -> list[tuple[int, int]]:
    """Factors of a positive number with their exponents. A large composite may be left whole."""
    sides = (value.numerator, 1), (value.denominator, -1)
    return [
        (int(prime), side * int(times))
        for integer, side in sides
        for prime, times in fmpz(integer).factor_smooth(20)
    ]
