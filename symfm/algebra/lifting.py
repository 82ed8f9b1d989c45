"""Dixon's p-adic lifting for a dense integer system, in short pieces that can be stopped.

Nothing here is trusted: the caller checks each candidate against the equations.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from operator import mul
from random import Random
from typing import Any

from flint import fmpz, fmpz_mat, nmod_mat

from symfm.algebra.elimination import Equations
from symfm.algebra.ring import Element
from symfm.algebra.watch import Watch

PRIME_BITS = 58
MARGIN_BITS = 20
PROBES = 4
FILLED = 0.1

Rows = Sequence[tuple[list[int], list[int]]]
"""The places and the entries of each row."""


def lift(equations: Equations, free: int, watch: Watch) -> Iterator[dict[int, Element]]:
    """Likely integer solutions of a nonsingular system, from more and more digits."""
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
    expansion, modulus, rng = fmpz_mat(len(core), 1), fmpz(1), Random(0)
    done, most = 0, 2 * hadamard // PRIME_BITS
    while done < 2 * most + 50:
        digits = []
        for _ in range(done // 8 + 4):
            watch.tick("solving modulo a prime", done, max(most, done + 1))
            column = nmod_mat(len(core), 1, [rest % prime for rest in residual], prime)
            digit = list(map(int, (inverse * column).entries()))
            residual = [(a - b) // prime for a, b in zip(residual, times(digit), strict=True)]
            digits.append(fmpz_mat(len(core), 1, digit))
            done += 1
        expansion += _joined(digits, prime) * modulus
        modulus *= fmpz(prime) ** len(digits)
        if solution := _reconstructed(expansion, modulus, rng):
            yield dict(zip([free, *core], solution, strict=True))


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


def _reconstructed(residues: Any, modulus: Element, rng: Random) -> list[Element] | None:
    """A denominator and then numerators with these residues, if all are too small to be chance.

    One fraction shows only when the modulus is twice as long as its denominator. A short vector in
    the lattice of k mixtures of the fractions shows at 1 + 1/k times that length.
    """
    size = residues.nrows()
    mixtures = fmpz_mat(PROBES, size, list(rng.randbytes(PROBES * size))) * residues
    lattice = fmpz_mat(PROBES + 1, PROBES + 1)
    lattice[0, 0] = 1
    for at, mixture in enumerate(mixtures.entries(), 1):
        lattice[0, at], lattice[at, at] = mixture % modulus, modulus
    bottom, half = abs(lattice.lll()[0, 0]), modulus // 2
    found, longest = [], modulus.bit_length() * PROBES // (PROBES + 1) - MARGIN_BITS
    for residue in [1, *residues.entries()]:
        found.append((residue * bottom + half) % modulus - half)
        if found[-1].bit_length() > longest:
            return None
    return found
