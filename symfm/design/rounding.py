"""From a machine in floats to one that people can read: states in order, and short fractions."""

from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from symfm.design.objective import Floats, Objective, Space

ROUNDING_LOSS = 3e-7
"""The share by which rounding may raise the error."""

_MOST_DIGITS = 13

ExactMoves = list[list[dict[int, Fraction]]]


def state_order(space: Space, machine: Floats, start: int, masses: Floats) -> NDArray[np.intp]:
    """An order of the states in which evidence for H0 leads upwards, in short steps.

    `masses[hypothesis, state]` are the joint chances at the time of decision.
    """
    m = space.states
    if space.middle:
        return np.arange(m)
    occupancy = np.linalg.inv(np.eye(m) - 0.9 * space.chains(machine[None])[0])[:, start]
    orders = [np.arange(m)]
    for first, second in (masses, occupancy):
        orders.append(np.argsort(first / (first + second + 1e-300), kind="stable"))
    offset = np.arange(m) - np.arange(m)[:, None]
    lean = np.linspace(1, -1, space.symbols)[:, None, None]
    awkwardness = np.abs(offset) * (1 + 3 * (offset * lean < 0))
    return min(orders, key=lambda order: (awkwardness * (machine[:, order][..., order] > 0)).sum())


def plainest(objective: Objective, machine: Floats) -> Floats:
    """The machine with whole rows made to stay, or to step by one, wherever that costs nothing."""
    space, m = objective.space, objective.space.states
    ceiling = objective(machine[None])[0] + 1e-12
    state, each = np.arange(m), np.eye(m)
    lean = np.sign(np.linspace(1, -1, space.symbols)).astype(int)[:, None]
    counter: Floats = each[(state + lean).clip(0, m - 1)]
    if objective(counter[None])[0] <= ceiling:
        return counter
    still = np.broadcast_to(each, machine.shape)
    for plain in (still, counter):
        rows = np.argwhere((machine != plain).any(axis=2) & (machine != still).any(axis=2))
        for symbol, row in rows:
            chosen = np.zeros((*machine.shape[:2], 1))
            chosen[symbol, row] = 1
            trial = np.where(space.tied(chosen) > 0, plain, machine)
            if objective(trial[None])[0] <= ceiling:
                machine = trial
    return machine


def short_fractions(objective: Objective, machine: Floats) -> ExactMoves:
    """Each chance as the shortest fraction that costs no more than its share of the loss.

    The largest chance of a row is not rounded: it is what the others leave.
    """
    space, machine = objective.space, machine.copy()
    largest = space.largest(machine)
    exact: dict[tuple[int, ...], Fraction] = {}
    places = [(x, i, j) for x, i, j in np.argwhere(machine).tolist() if j != largest[x, i]]
    value = objective(machine[None])[0]
    for count, place in enumerate(places, 1):
        if place in exact:
            continue
        mirror = tuple(size - 1 - at for size, at in zip(machine.shape, place, strict=True))
        tied = {place, mirror} if space.symmetric else {place}
        choices = _choices(machine[place])
        trials = np.repeat(machine[None], len(choices), axis=0)
        for x, i, j in tied:
            trials[:, x, i, largest[x, i]] += trials[:, x, i, j] - np.array(choices, dtype=float)
            trials[:, x, i, j] = choices
        valid = trials.min(axis=(1, 2, 3)) >= 0
        losses = np.where(valid, objective(np.abs(trials)) - value, np.inf)
        allowed = max(ROUNDING_LOSS * count / len(places), losses.min())
        choice = int((losses <= allowed).argmax())
        machine = trials[choice]
        exact |= dict.fromkeys(tied, choices[choice])
    moves: ExactMoves = [[{} for _ in table] for table in machine]
    for (x, i, j), chance in exact.items():
        moves[x][i][j] = chance
    for (x, i), j in np.ndenumerate(largest):
        _complete(space, moves[x][i], int(j), is_own_image=(2 * x + 1, 2 * i + 1) == largest.shape)
    return [[{j: row[j] for j in sorted(row) if row[j]} for row in table] for table in moves]


def as_floats(moves: ExactMoves) -> Floats:
    states = range(len(moves[0]))
    return np.array([[[row.get(j, 0) for j in states] for row in rows] for rows in moves], float)


def _complete(space: Space, row: dict[int, Fraction], largest: int, is_own_image: bool) -> None:
    image = space.states - 1 - largest
    sharing = {largest, image} if space.symmetric and is_own_image else {largest}
    rest = 1 - sum((chance for j, chance in row.items() if j not in sharing), Fraction(0))
    row.update(dict.fromkeys(sharing, rest / len(sharing)))


def _choices(chance: float) -> list[Fraction]:
    """Ever closer fractions, starting from 0. A small chance is one in a round number."""
    if chance > 0.01:
        bounds = (round(10 ** (half / 2)) for half in range(1, _MOST_DIGITS + 1))
        closer = [Fraction(chance).limit_denominator(bound) for bound in bounds]
    else:
        odds = 1 / max(chance, 1e-300)
        closer = [1 / Fraction(f"{odds:.{digits}e}") for digits in range(_MOST_DIGITS)]
    # Where the error is flat, a coarse fraction would hide how the best chance varies with N.
    faithful = (each for each in closer[:-1] if abs(each - chance) < 0.01 * chance)
    return list(dict.fromkeys([Fraction(0), *faithful, closer[-1]]))
