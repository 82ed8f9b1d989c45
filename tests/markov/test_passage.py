from fractions import Fraction
from random import Random

import pytest

from symfm.errors import InputError
from symfm.markov.chain import Chain
from symfm.markov.laws import solve
from symfm.markov.passage import passage_times


def test_the_counter_escapes_as_the_closed_form_says(chain_of, seeded, value):
    w = "(1-((1-p)/p)^5)"
    expected = value(f"({w}*(1/d-1)+5)/(2*p-1) - (1-p)*{w}/(2*p-1)^2")
    assert passage_times(chain_of(seeded.counter(6)), [5])[0] == expected


@pytest.mark.parametrize(("kind", "size"), [("det", 90), ("stoch", 6), ("irred", 150)])
def test_the_return_time_is_the_inverse_of_the_mass(chain_of, seeded, kind, size):
    chain = chain_of(getattr(seeded, kind)(size))
    times = passage_times(chain, [2])
    back = 1 + sum(chance * times[to] for to, chance in chain.rows[2].items())
    assert back * solve(chain).long_run[2] == 1


def test_times_are_infinite_just_where_the_targets_may_be_missed(random_chain):
    rng = Random(0)
    for _ in range(100):
        chain = random_chain(rng)
        targets = rng.sample(range(chain.size), min(chain.size, rng.randint(1, 2)))
        stopped = Chain([{at: 1} if at in targets else row for at, row in enumerate(chain.rows)])
        times = passage_times(chain, targets)
        for state, time in enumerate(times):
            certain = solve(stopped.started_at(state)).long_run.mass(targets) == 1
            assert (time is not None) == certain
            if state in targets:
                assert time == 0
            elif certain:
                assert time == 1 + sum(x * times[to] for to, x in chain.rows[state].items())


@pytest.mark.parametrize("targets", [[], [1]])
def test_targets_must_be_states(targets):
    with pytest.raises(InputError, match="target"):
        passage_times(Chain([{0: Fraction(1)}]), targets)
