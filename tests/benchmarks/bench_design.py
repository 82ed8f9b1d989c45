"""Searches for machines, beside SciPy's differential evolution with NumPy's matrix_power.

The baseline has default settings and a fixed seed. "adjacent" tunes only a counter's chances,
which is a gift to it; "all" has every chance that symfm searches. A case fails if the baseline's
error is the lower one.
"""

from harness import Case, call, cpu_seconds, symfm

COINS = "--h0", "3/4", "--h1", "1/4"


def designer(*problem):
    def setup():
        from symfm.automata.problem import Problem
        from symfm.design.finite import design_for_samples

        design_for_samples(Problem.of(*problem), 2, 3).to_json()  # Loads the late imports.
        return lambda states, samples: design_for_samples(Problem.of(*problem), states, samples)

    return setup


def designed_error(design, states, samples):
    return float(design(states, samples).error)


def evolution(problem, states, samples, adjacent):
    def job():
        import numpy as np
        from scipy.optimize import differential_evolution

        p0, p1, prior = problem

        def error(x):
            if adjacent:
                moves = np.array([np.diag(x[: states - 1], 1), np.diag(x[states - 1 :], -1)])
                moves += np.eye(states) * (1 - moves.sum(axis=2, keepdims=True))
            else:
                moves = x.reshape(2, states, states) + 1e-300
                moves /= moves.sum(axis=2, keepdims=True)
            first, second = (
                np.linalg.matrix_power(p * moves[0] + (1 - p) * moves[1], samples) for p in (p0, p1)
            )
            return np.minimum(prior * first, (1 - prior) * second).sum(axis=1).min()

        bounds = [(0, 1)] * (2 * states - 2 if adjacent else 2 * states**2)
        began = cpu_seconds()
        theirs = differential_evolution(error, bounds, seed=0).fun
        seconds = cpu_seconds() - began
        # Rounding to short fractions may cost symfm 3 parts in ten million.
        if (ours := designed_error(designer(*problem)(), states, samples)) > theirs * (1 + 1e-6):
            raise RuntimeError(f"the baseline errs {theirs}, and symfm {ours}")
        return seconds

    return job


def cases():
    paper, other = (0.75, 0.25, 0.5), (0.9, 0.7, 0.4)
    sizes = [
        (paper, 3, 256),
        (paper, 5, 256),
        (other, 4, 1000),
        (other, 6, 10**5),
        (paper, 7, 2**22),
    ]
    for problem, states, samples in sizes:
        name = f"design, {problem[0]} against {problem[1]}, m = {states}, N = {samples:,}"
        job = call(designed_error, states, samples, setup=designer(*problem))
        for chances in ("adjacent", "all"):
            peer = evolution(problem, states, samples, adjacent=chances == "adjacent")
            large = chances == "all" and states > 3
            peers = {"differential_evolution": peer}
            yield Case(f"{name}, {chances} chances", job, peers, target=10, large=large)
    for states, aim in [
        ("7", "--samples 2^22"),
        ("16", "--samples 1e12"),
        ("6", "--deterministic"),
        ("6", "--deterministic --samples 16"),
    ]:
        job = symfm("design", *COINS, "--states", states, *aim.split())
        yield Case(f"design, shell, m = {states}, {aim}", job)
    yield Case("rerun, the three figures", symfm("rerun", "-o", "figures.png"), large=True)
