from fractions import Fraction
from random import Random

import mpmath
import pytest

from symfm.algebra import powers
from symfm.algebra.enclosure import Enclosure
from symfm.errors import InputError, Undecided
from symfm.markov.chain import Chain
from symfm.markov.finite_time import exact_law_after, law_after, mass_after
from symfm.markov.laws import solve


def stepped(chain, steps):
    law = [chain.start.get(state, 0) for state in range(chain.size)]
    for _ in range(steps):
        law = [
            sum(x * row.get(to, 0) for x, row in zip(law, chain.rows, strict=True))
            for to in range(chain.size)
        ]
    return law


def is_tight(enclosure):
    return enclosure.upper - enclosure.lower <= enclosure.lower / 10**23


@pytest.mark.parametrize("steps", [0, 1, 2, 7, 40])
def test_short_runs_are_exact(random_chain, steps):
    rng = Random(steps)
    for _ in range(15):
        chain = random_chain(rng)
        expected = stepped(chain, steps)
        assert exact_law_after(chain, steps) == expected
        assert law_after(chain, steps) == [*map(Enclosure.point, expected)]


@pytest.mark.parametrize("gain", [1, 10**6], ids=["stepping", "squaring"])
def test_enclosures_hold_the_exact_law(random_chain, chain_of, seeded, monkeypatch, gain):
    monkeypatch.setattr(powers, "MAX_EXACT_WORK", -1)
    monkeypatch.setattr(powers, "DENSE_GAIN", gain)
    rng = Random(gain)
    for chain in [chain_of(seeded.irred(24)), *(random_chain(rng) for _ in range(30))]:
        steps = rng.randint(20, 40)
        for enclosure, chance in zip(law_after(chain, steps), stepped(chain, steps), strict=True):
            assert chance in enclosure
            assert is_tight(enclosure)


@pytest.mark.parametrize("exponent", [3, 17, 30])
def test_the_far_future_of_a_trapped_counter(chain_of, seeded, exponent):
    values = {"p": Fraction(3, 4), "k": 2, "d": Fraction(1, 10**exponent)}
    chain = chain_of(seeded.counter(6)).substitute(values)
    with mpmath.workdps(120):
        moves = mpmath.matrix([[row.get(to, 0) for to in range(6)] for row in chain.rows])
        power = moves ** (10**18)
        expected = [Fraction(str(power[0, to])) for to in range(6)]
    for enclosure, chance in zip(law_after(chain, 10**18), expected, strict=True):
        assert chance in enclosure
        assert is_tight(enclosure)
    assert sum(expected[:3]) in mass_after(chain, 10**18, range(3))


def test_tiny_masses_keep_their_digits(chain_of, seeded):
    values = {"p": 1 - Fraction(1, 10**12), "k": 1, "d": 1}
    chain = chain_of(seeded.counter(50)).substitute(values)
    first = mass_after(chain, 10**18, [0])
    assert solve(chain).long_run[0] in first
    assert is_tight(first)


def test_a_deterministic_cycle_stays_exact():
    chain = Chain([{(state + 1) % 7: 1} for state in range(7)], start=0)
    assert mass_after(chain, 10**18, [10**18 % 7]) == Enclosure.point(1)


def test_a_mass_too_small_to_write(chain_of):
    left, gone = law_after(chain_of([{0: "1/3", 1: "2/3"}, {1: "1"}]), 10**18)
    assert left.bounds() == ("0", "1e-1000")
    assert gone.lower < gone.upper == 1


def test_symbolic_laws_are_exact_while_short(chain_of, value):
    chain = chain_of([{0: "1/(1+a)", 1: "a/(1+a)"}, {0: "b", 1: "1-b"}])
    assert exact_law_after(chain, 4) == stepped(chain, 4)
    assert exact_law_after(chain, 10**6) is None
    with pytest.raises(InputError, match="--set"):
        law_after(chain, 3)


@pytest.mark.parametrize("steps", [-1, 10**18 + 1, 2.5])
def test_bad_counts_are_refused(steps):
    with pytest.raises(InputError, match="whole number"):
        law_after(Chain([{0: 1}], start=0), steps)


def test_a_start_is_needed():
    with pytest.raises(InputError, match="start"):
        law_after(Chain([{1: 1}, {0: 1}]), 3)


def test_too_much_work_is_refused(chain_of, seeded):
    with pytest.raises(Undecided, match="limit"):
        law_after(chain_of(seeded.irred(5000)), 10**18)


@pytest.mark.parametrize("steps", [10**3, 10**5, 10**18])
def test_settling_early_changes_no_digit(chain_of, seeded, monkeypatch, steps):
    rows = [*seeded.irred(30), {30: "9/10", 0: "1/10"}]
    chain = chain_of(rows, start=30)
    monkeypatch.setattr(powers, "MAX_EXACT_WORK", -1)
    early = law_after(chain, steps)
    monkeypatch.setattr(powers, "SMALL", chain.size)
    for first, second in zip(early, law_after(chain, steps), strict=True):
        assert max(first.lower, second.lower) <= min(first.upper, second.upper)
        assert is_tight(first) or first.bounds() == ("0", "1e-1000")
