"""Where a chain is after a given number of steps."""

from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from typing import cast

from symfm.algebra.balls import ACCURATE_BITS, ball, enclose, is_accurate, precision
from symfm.algebra.enclosure import Enclosure
from symfm.algebra.powers import ball_power, exact_power, step
from symfm.algebra.ring import Ring, Value
from symfm.algebra.watch import USE_NUMBERS, Watch
from symfm.errors import InputError
from symfm.markov.chain import Chain

MAX_STEPS = 10**18
MAX_SYMBOLIC_WORK = 20_000_000
"""Products of two terms, summed over all the steps."""
MAX_SYMBOLIC_STEPS = 1_000


def mass_after(
    chain: Chain, steps: int, states: Iterable[int], watch: Watch | None = None
) -> Enclosure:
    """The chance of being in `states` after `steps` steps: exact if cheap, else to 24 digits."""
    return _masses(chain, steps, [set(states)], watch or Watch())[0]


def law_after(chain: Chain, steps: int, watch: Watch | None = None) -> list[Enclosure]:
    """The chance of each state after `steps` steps: exact if cheap, else to 24 digits."""
    return _masses(chain, steps, [[state] for state in range(chain.size)], watch or Watch())


def exact_law_after(chain: Chain, steps: int, watch: Watch | None = None) -> list[Value] | None:
    """The exact law after `steps` steps, with parameters too, or None if that is not cheap."""
    _require_steps(steps)
    start, watch = chain.required_start(), watch or Watch()
    if chain.field is None:
        shares = exact_power(start, chain.rows, steps, watch)
        return None if shares is None else [shares[state] for state in range(chain.size)]
    if steps > MAX_SYMBOLIC_STEPS:
        return None
    ring = Ring(chain.field)
    entries, scale = ring.clear(chance for row in chain.rows for chance in row.values())
    supply = iter(entries)
    rows = [{to: next(supply) for to in row} for row in chain.rows]
    tops, bottom = ring.clear(start.values())
    vector, work = dict(zip(start, tops, strict=True)), 0
    for done in range(steps):
        watch.tick("taking steps", done, steps, symbolic=True)
        work += sum(len(top) * sum(map(len, rows[at].values())) for at, top in vector.items())
        if work > MAX_SYMBOLIC_WORK:
            return None
        vector, bottom = dict(step(vector, rows)), bottom * scale
    return [ring.quotient(vector.get(state, ring.zero), bottom) for state in range(chain.size)]


def _require_steps(steps: int) -> None:
    if not (isinstance(steps, int) and 0 <= steps <= MAX_STEPS):
        raise InputError("the number of samples must be a whole number from 0 to 10^18")


def _masses(
    chain: Chain, steps: int, groups: Sequence[Collection[int]], watch: Watch
) -> list[Enclosure]:
    _require_steps(steps)
    start = chain.required_start()
    if chain.field is not None:
        raise InputError(f"An enclosure after {steps:,} steps needs numbers. {USE_NUMBERS}")
    if (shares := exact_power(start, chain.rows, steps, watch)) is not None:
        return [Enclosure.point(cast(Fraction, shares.total(group))) for group in groups]
    bits = ACCURATE_BITS + steps.bit_length() + chain.size.bit_length() + 8
    while True:
        with precision(bits):
            law = ball_power(start, chain.rows, steps, watch)
            masses = [sum((law[state] for state in group), ball(0)) for group in groups]
            if all(map(is_accurate, masses)):
                return [_within_unit_interval(enclose(mass)) for mass in masses]
        bits *= 2


def _within_unit_interval(chance: Enclosure) -> Enclosure:
    return Enclosure(max(chance.lower, Fraction(0)), min(chance.upper, Fraction(1)))
