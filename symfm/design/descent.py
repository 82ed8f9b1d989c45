"""Two ways downhill: a rough one for a crowd of machines, and Newton's method for one."""

import numpy as np
from numpy.typing import NDArray

from symfm.design.objective import Flags, Floats, Objective, normalised, row_sums

_DAMPINGS = np.array([1e-10, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.1, 1, 10])
_LONGEST_STEP = 3.0
_DIFFERENCE = 1e-7
_MOST_NEWTON_VARIABLES = 150
_MOST_NEWTON_STEPS = 200
_MOST_ENTERING = 48


def descend(
    objective: Objective,
    moves: Floats,
    steps: int,
    rule: tuple[NDArray[np.intp], Flags] | None = None,
    stride: float = 0.3,
) -> tuple[Floats, Floats]:
    """Resilient propagation on the logarithms of the chances. Returns the best values and machines.

    It uses only the gradient's signs, so a chance of 1e-12 moves as readily as one of 1/2.
    """
    moves = _floored(objective, moves, objective(moves))
    strides, previous = np.full(moves.shape, stride), np.zeros(moves.shape)
    best_values, best = np.full(len(moves), np.inf), moves.copy()
    for _ in range(steps):
        values, gradient = objective.with_gradient(moves, rule)
        better = values < best_values
        best_values[better], best[better] = values[better], moves[better]
        signs = np.sign(gradient - row_sums(gradient * moves))
        agreement = signs * previous
        # Grow by 1.25 while the sign holds, halve when it turns, and rest for a step after that.
        strides *= 1 + agreement * (0.375 - 0.125 * agreement)
        np.minimum(strides, 1.5, out=strides)
        previous = signs * (agreement >= 0)
        moves = _floored(objective, moves * np.exp(-previous * strides), best_values)
    return best_values, best


def _floored(objective: Objective, moves: Floats, values: Floats) -> Floats:
    """Keep every move alive, at a chance too small to add much to the error."""
    space = objective.space
    floor = np.exp(np.maximum(values, -600))[:, None, None, None] * (1e-4 / objective.samples)
    moves = np.maximum(moves, floor)
    return normalised(space.tied(moves * space.allowed) if space.middle else moves)


def polish(
    objective: Objective,
    machine: Floats,
    tolerance: float,
    rival: float = np.inf,
    exchange: bool = True,
) -> tuple[float, Floats]:
    """Go to a local optimum over every move of the class, adjacent or not.

    Newton's method tunes the chances in use; with `exchange`, moves also enter and leave. It gives
    up when it gains too slowly to catch up with the value `rival`.
    """
    value = float(objective(machine[None])[0])
    for _ in range(_MOST_NEWTON_STEPS):
        gradient, trials = _newton_trials(objective, machine)
        gain, value, machine = _best_of(objective, trials, value, machine)
        enough = max(tolerance, (value - rival) / 50)
        if exchange and gain < 100 * enough:
            trials = _exchange_trials(objective, machine, gradient)
            more, value, machine = _best_of(objective, trials, value, machine)
            gain += more
        if gain < enough:
            break
    return value, machine


def _best_of(
    objective: Objective, trials: Floats, value: float, machine: Floats
) -> tuple[float, float, Floats]:
    if len(trials):
        values = objective(trials)
        # A sparser machine wins a tie.
        best = (values + 1e-13 * np.count_nonzero(trials, axis=(1, 2, 3))).argmin()
        if values[best] < value + 1e-13:
            return value - values[best], float(values[best]), trials[best]
    return 0.0, value, machine


def pruned(objective: Objective, machine: Floats) -> Floats:
    """Drop the moves that the descent left on their way to zero."""
    gradient = objective.with_gradient(machine[None])[1][0]
    harm = machine * (gradient - row_sums(gradient * machine))
    minor = machine < machine.max(axis=2, keepdims=True)
    small = [machine < size for size in 0.01 ** np.arange(1, 20)]
    dropped = [*small, *(each & (harm > -1e-12) for each in small), harm > np.inf]
    dropped += [(harm > -1e-12) & (harm < size) for size in 0.1 ** np.arange(3, 11)]
    kept = {table.tobytes(): table for table in ~(minor & np.array(dropped))}
    trials = normalised(objective.space.tied(machine * np.array(list(kept.values()))))
    penalty = 1e-4 * np.count_nonzero(trials, axis=(1, 2, 3))
    best: Floats = trials[(objective(trials) + penalty).argmin()]
    return best


def _directions(objective: Objective, chosen: Flags) -> Floats:
    """One table for each chosen move, with 1 at that move and, if they are tied, at its mirror."""
    places = np.flatnonzero(chosen)
    if objective.space.symmetric:
        places = np.unique(np.minimum(places, chosen.size - 1 - places))
    tables = np.zeros((len(places), chosen.size))
    tables[np.arange(len(places)), places] = 1
    return np.sign(objective.space.tied(tables.reshape(-1, *chosen.shape)))


def _newton_trials(objective: Objective, machine: Floats) -> tuple[Floats, Floats]:
    """The gradient, and the machines that differently damped Newton steps lead to."""
    space = objective.space
    free = (machine > 0) & (space.tied(np.eye(space.states)[space.largest(machine)]) == 0)
    directions = _directions(objective, free)[:_MOST_NEWTON_VARIABLES]
    nudged = normalised(np.concatenate([machine[None], machine * (1 + _DIFFERENCE * directions)]))
    gradients = objective.with_gradient(nudged)[1]
    if not len(directions):
        return gradients[0], directions
    flat = directions.reshape(len(directions), -1)
    slopes = (nudged * (gradients - row_sums(gradients * nudged))).reshape(len(nudged), -1) @ flat.T
    hessian = (slopes[1:] - slopes[0]) / _DIFFERENCE
    hessian = (hessian + hessian.T) / 2
    # Eigenvectors would wake BLAS's threads, which can cost a hundred times the work.
    least, most = np.linalg.eigvalsh(hessian)[[0, -1]]
    shifts = _DAMPINGS + 1.5 * max(-least, 0) + 1e-14 * abs(most)
    damped = hessian + shifts[:, None, None] * np.eye(len(hessian))
    steps = -np.linalg.solve(damped, slopes[0])
    steps /= np.maximum(1, np.abs(steps).max(axis=1, keepdims=True) / _LONGEST_STEP)
    logs = (np.concatenate([steps, 2 * steps[:4]]) @ flat).reshape(-1, *machine.shape)
    trials = machine * np.exp(logs)
    # A chance whose best value is 0 shows as a step of -1, again and again.
    snapped = (trials * (logs > -0.8))[:5]
    # Valleys keep a product of chances fixed: they run straight if staying takes up the slack.
    stay = np.eye(space.states)
    leaving = machine * np.exp(logs - row_sums(logs * machine)) * (1 - stay)
    straight = leaving + stay * np.maximum(1 - row_sums(leaving), 0) * (machine > 0)
    return gradients[0], normalised(np.concatenate([trials[::2], snapped, straight]))


def _exchange_trials(objective: Objective, machine: Floats, gradient: Floats) -> Floats:
    """Machines with one move dropped, or with a promising move brought in at several sizes."""
    minor = (machine > 0) & (machine < machine.max(axis=2, keepdims=True))
    without = machine * (1 - _directions(objective, minor)[:_MOST_NEWTON_VARIABLES])
    price = (gradient - row_sums(gradient * machine)) * objective.space.allowed
    promising = (price < -1e-9) & (price == price.min(axis=2, keepdims=True))
    price = price * (promising & (machine < 0.01))
    cutoff = np.sort(price, axis=None)[min(_MOST_ENTERING, price.size - 1)]
    entering = _directions(objective, (price < 0) & (price <= cutoff))
    sizes = np.array([1e9, 1, 0.1, 1e-2, 1e-3, 1e-4, 1e-5])[:, None, None, None, None]
    with_more = machine + sizes * entering / np.maximum(1, np.abs(price))
    return normalised(np.concatenate([without, with_more.reshape(-1, *machine.shape)]))
