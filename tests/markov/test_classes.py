from fractions import Fraction
from math import gcd
from random import Random

import pytest

from symfm.markov.chain import Chain
from symfm.markov.classes import Classes, classify


def by_definition(chain):
    states = range(chain.size)
    after = [[{state} for state in states]]
    for _ in range(3 * chain.size):
        after.append([{to for at in now for to in chain.rows[at]} for now in after[-1]])
    reach = [set().union(*(now[state] for now in after)) for state in states]
    returning = [state for state in states if all(state in reach[to] for to in reach[state])]
    recurrent = [sorted(reach[state]) for state in returning if state == min(reach[state])]
    return Classes(
        recurrent,
        [gcd(*(n for n, now in enumerate(after) if c[0] in now[c[0]])) for c in recurrent],
        [state for state in states if state not in returning],
        [state for state in states if not any(state in reach[at] for at in chain.start)],
    )


@pytest.mark.parametrize("seed", range(5))
def test_classes_follow_their_definitions(random_chain, seed):
    rng = Random(seed)
    for _ in range(60):
        chain = random_chain(rng)
        assert classify(chain) == by_definition(chain)


def test_the_period_is_the_gcd_of_the_cycles():
    rows = [{(state + 1) % 12: 1} for state in range(12)]
    rows[7] = {8: Fraction(1, 2), 0: Fraction(1, 2)}
    classes = classify(Chain(rows))
    assert classes.irreducible
    assert classes.periods == [4]


def test_a_long_path_needs_no_recursion():
    size = 20_000
    classes = classify(Chain([{min(state + 1, size - 1): 1} for state in range(size)], start=5))
    assert classes == Classes([[size - 1]], [1], list(range(size - 1)), [0, 1, 2, 3, 4])
