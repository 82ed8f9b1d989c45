"""Expected times until a set of states is reached."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

from symfm.algebra.linear import null_vector
from symfm.algebra.ring import Ring, Value
from symfm.algebra.watch import Watch
from symfm.errors import InputError
from symfm.markov.chain import Chain
from symfm.markov.classes import reachable, transition_graph

_UNIT = -1


def passage_times(
    chain: Chain, targets: Iterable[int], watch: Watch | None = None
) -> list[Value | None]:
    """From each state, the expected number of steps until the chain is first in `targets`.

    It is 0 on the targets, and None where it is infinite because they may be missed for ever.
    """
    goals, states = set(targets), set(range(chain.size))
    if not goals or not goals <= states:
        raise InputError("a passage time needs one or more of the chain's states as its target")
    graph = transition_graph(chain)
    graph.remove_edges_from(list(graph.out_edges(goals)))
    backward = graph.reverse(copy=False)
    lost = states - reachable(backward, list(goals))
    certain = states - reachable(backward, list(lost)) - goals
    times = expected_rewards(chain, dict.fromkeys(sorted(certain), Fraction(1)), watch or Watch())
    return [Fraction(0) if state in goals else times.get(state) for state in range(chain.size)]


def expected_rewards(chain: Chain, rewards: Mapping[int, Value], watch: Watch) -> dict[int, Value]:
    """From each state in `rewards`, the expected sum of them until the chain leaves those states.

    The chain must be certain to leave.
    """
    ring = Ring(chain.field)
    equations = {}
    for state, (row, denominator) in chain.cleared(ring, rewards).items():
        top, bottom = ring.split(rewards[state])
        equation = {to: -rate * bottom for to, rate in row.items() if to in rewards}
        equation[state] = (denominator - row.get(state, ring.zero)) * bottom
        if top:
            equation[_UNIT] = -top * denominator
        equations[state] = equation
    solution = null_vector(ring, equations, _UNIT, watch)
    values = {}
    for done, state in enumerate(rewards):
        watch.tick("reducing", done, len(rewards), symbolic=ring.symbolic)
        values[state] = ring.quotient(solution[state], solution[_UNIT])
    return values
