from fractions import Fraction
from random import Random

import mpmath
import numpy as np
import pytest

from symfm.algebra.enclosure import Enclosure
from symfm.errors import InputError, Undecided
from symfm.markov.chain import Chain
from symfm.markov.relaxation import spectral_gap, time_constant


def width(enclosure):
    return (enclosure.upper - enclosure.lower) / enclosure.lower


@pytest.mark.parametrize("up", [Fraction(1, 7), Fraction(3, 5), Fraction(1, 10**30)])
def test_two_states_have_a_known_gap(up):
    down = up * Fraction(3, 2)
    chain = Chain([{0: 1 - up, 1: up}, {0: down, 1: 1 - down}])
    gap = 1 - abs(1 - up - down)
    assert gap in spectral_gap(chain)
    with mpmath.workdps(100):
        assert Fraction(str(-1 / mpmath.log(1 - gap))) in time_constant(chain)
    assert width(time_constant(chain)) < 1e-22


def test_random_chains_agree_with_floating_point(random_chain, chain_of, seeded):
    rng = Random(0)
    for chain in [chain_of(seeded.irred(40)), *(random_chain(rng) for _ in range(60))]:
        moves = [[float(row.get(to, 0)) for to in range(chain.size)] for row in chain.rows]
        inside = [size for size in abs(np.linalg.eigvals(moves)) if size < 1 - 1e-9]
        gap = spectral_gap(chain.started_at(None))
        assert float(gap) == pytest.approx(1 - max(inside, default=0), abs=1e-4)
        assert width(gap) < 1e-22


def test_the_counters_gap_has_its_slope(chain_of, seeded):
    p, q, k, delta = Fraction(3, 4), Fraction(1, 4), 2, Fraction(1, 10**30)
    chain = chain_of(seeded.counter(30)).substitute({"p": p, "k": k, "d": delta})
    slope = (p - q) * (p**29 + k * q**29) / (p**29 - q**29)
    assert abs(spectral_gap(chain).lower / (slope * delta) - 1) < 1e-22


def test_a_cluster_of_slow_modes_is_resolved():
    tiny, size = Fraction(1, 10**30), 6
    rows = [{at: 1 - tiny, (at + 1) % size: tiny} for at in range(size)]
    with mpmath.workdps(100):
        gap = 1 - abs(1 + (mpmath.expjpi(mpmath.mpf(1) / 3) - 1) / 10**30)
        assert Fraction(str(gap)) in spectral_gap(Chain(rows))


def test_a_chain_that_forgets_at_once(chain_of):
    assert time_constant(chain_of([{0: "1/3", 1: "2/3"}] * 2)) == Enclosure.point(0)
    assert spectral_gap(chain_of([{1: "1"}, {2: "1"}, {0: "1"}])) == Enclosure.point(1)


def test_unreachable_states_do_not_count(chain_of):
    chain = chain_of([{0: "9/10", 1: "1/10"}, {1: "1/3", 2: "2/3"}, {2: "1"}])
    assert Fraction(1, 10) in spectral_gap(chain)
    assert Fraction(2, 3) in spectral_gap(chain.started_at(1))


def test_refusals(chain_of, seeded):
    with pytest.raises(InputError, match="--set"):
        time_constant(chain_of(seeded.counter(3)))
    with pytest.raises(Undecided, match="up to"):
        time_constant(chain_of(seeded.irred(2000)))
