"""Seeded chains for benchmarks and tests. A chain is a list of rows {next state: formula}."""

import random
from collections import defaultdict
from fractions import Fraction


def counter(size, seed=0):
    """The saturable counter, whose ends hold with chances that depend on d and k."""
    rows = [{state - 1: "1-p", state + 1: "p"} for state in range(size)]
    rows[0] = {0: "1-d*p", 1: "d*p"}
    rows[-1] = {size - 2: "k*d*(1-p)", size - 1: "1-k*d*(1-p)"}
    return rows


def det(size, seed=0):
    """An irreducible deterministic automaton that reads a coin with bias p."""
    moves = _coin_moves(range(size), random.Random(seed))
    return [_row([(heads, "p"), (tails, "(1-p)")]) for heads, tails in moves]


def stoch(size, seed=0):
    """Like `det`, but each move goes astray with chance 1-a or 1-b."""
    rng = random.Random(seed)
    rows = []
    for targets in _coin_moves(range(size), rng):
        moves = []
        for target, side in zip(targets, ("p", "(1-p)"), strict=True):
            hold = rng.choice("ab")
            moves += [(target, f"{side}*{hold}"), (rng.randrange(size), f"{side}*(1-{hold})")]
        rows.append(_row(moves))
    return rows


def irred(size, seed=0):
    """An irreducible chain of rationals with up to four moves from each state."""
    return _numeric_block(range(size), range(size), random.Random(seed))


def reduc(size, seed=0):
    """Three closed classes of a fifth of the states each, after the transient states."""
    rng = random.Random(seed)
    fifth = size // 5
    blocks = [range(size - n * fifth, size - (n - 1) * fifth) for n in (3, 2, 1)]
    rows = _numeric_block(range(blocks[0].start), range(size), rng)
    return rows + [row for block in blocks for row in _numeric_block(block, block, rng)]


PARAMETERS = {counter: "dkp", det: "p", stoch: "abp", irred: "", reduc: ""}


def _coin_moves(states, rng):
    """Two targets a state: the next state of one random tour, and any state."""
    tour = list(states)
    rng.shuffle(tour)
    following = {tour[place - 1]: state for place, state in enumerate(tour)}
    pairs = [(following[state], rng.choice(states)) for state in states]
    return [pair if rng.random() < 0.5 else pair[::-1] for pair in pairs]


def _row(moves):
    terms = defaultdict(list)
    for target, chance in moves:
        terms[target].append(chance)
    return {target: "+".join(chances) for target, chances in terms.items()}


def _numeric_block(states, astray, rng):
    rows = []
    for targets in _coin_moves(states, rng):
        row = defaultdict(Fraction)
        for target, side in zip(targets, (Fraction(3, 5), Fraction(2, 5)), strict=True):
            hold = Fraction(rng.randint(1, 9), 10)
            row[target] += side * hold
            row[rng.choice(astray)] += side * (1 - hold)
        rows.append({target: str(chance) for target, chance in row.items()})
    return rows
