"""How fast a chain forgets its start.

Here λ is the eigenvalue of largest modulus inside the unit circle, among the states that the start
can reach. The eigenvalues on the circle belong to the recurrent classes and their periods.
"""

from fractions import Fraction
from typing import cast

import networkx as nx

from symfm.algebra.balls import ACCURATE_BITS, Ball, enclose, precision
from symfm.algebra.enclosure import Enclosure
from symfm.algebra.spectrum import Block, decay_rate
from symfm.algebra.watch import USE_NUMBERS, Watch
from symfm.errors import InputError, Undecided
from symfm.markov.chain import Chain
from symfm.markov.classes import classify, transition_graph

MAX_CLASS_STATES = 400


def time_constant(chain: Chain, watch: Watch | None = None) -> Enclosure:
    """-1/ln|λ|, the steps in which the slowest mode shrinks by a factor e. It is 0 if λ is."""
    rate = _decay_rate(chain, watch or Watch())
    with precision(2 * ACCURATE_BITS):
        return Enclosure.point(0) if rate is None else enclose(1 / rate)


def spectral_gap(chain: Chain, watch: Watch | None = None) -> Enclosure:
    """1 - |λ|."""
    rate = _decay_rate(chain, watch or Watch())
    with precision(2 * ACCURATE_BITS):
        return Enclosure.point(1) if rate is None else enclose(-(-rate).expm1())


def _decay_rate(chain: Chain, watch: Watch) -> Ball | None:
    if chain.field is not None:
        raise InputError(f"The time constant needs numbers. {USE_NUMBERS}")
    classes = classify(chain)
    periods = {states[0]: d for states, d in zip(classes.recurrent, classes.periods, strict=True)}
    graph = transition_graph(chain)
    graph.remove_nodes_from(classes.unreachable)
    blocks: list[Block] = []
    for states in map(sorted, nx.strongly_connected_components(graph)):
        if len(states) > MAX_CLASS_STATES:
            raise Undecided(
                f"The time constant is found only for classes of up to {MAX_CLASS_STATES} states."
            )
        place = {state: at for at, state in enumerate(states)}
        rows = [
            {place[to]: cast(Fraction, x) for to, x in chain.rows[state].items() if to in place}
            for state in states
        ]
        blocks.append((rows, periods.get(states[0], 0)))
    return decay_rate(blocks, watch)
