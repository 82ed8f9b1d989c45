import mpmath
import numpy as np
import pytest

from symfm.design.objective import Objective, Space, normalised

SPACE = Space(np.array([[0.6, 0.3, 0.1], [0.2, 0.3, 0.5]]), np.array([0.45, 0.55]), 3)


def slow_machine(samples):
    """Two fast states, and one that is entered and left about once in N steps."""
    weights = np.random.default_rng(1).random((3, 3, 3))
    weights[:, :2, 2] *= np.array([[9], [1], [0.1]]) / samples
    weights[:, 2, :2] /= samples
    return normalised(weights)


def precise_log_error(machine, samples, nudge=None):
    laws = []
    for prior, chances in zip(SPACE.priors, SPACE.chances, strict=True):
        chain = mpmath.zeros(3)
        for (x, i, j), chance in np.ndenumerate(machine):
            if i != j:
                flow = mpmath.mpf(chances[x]) * chance * (1 + (nudge or {}).get((x, i, j), 0))
                chain[i, j] += flow
                chain[i, i] -= flow
        laws.append((chain + mpmath.eye(3)) ** samples * prior)
    return mpmath.log(min(sum(min(x[i, j] for x in laws) for j in range(3)) for i in range(3)))


@pytest.mark.parametrize("samples", [13, 4096, 10**12 + 7, 10**18])
def test_value_and_gradient_keep_their_digits(samples):
    machine = slow_machine(samples)
    (value,), (gradient,) = Objective(SPACE, samples).with_gradient(machine[None])
    with mpmath.workdps(80):
        exact, step = precise_log_error(machine, samples), mpmath.mpf(10) ** -25
        assert value == pytest.approx(float(exact), abs=1e-11)
        for x, i, j in (0, 0, 1), (2, 1, 0), (0, 1, 2), (2, 2, 0):
            slope = (precise_log_error(machine, samples, {(x, i, j): step}) - exact) / step
            found = machine[x, i, j] * (gradient[x, i, j] - gradient[x, i, i])
            assert found == pytest.approx(float(slope), abs=1e-9)


def test_the_middle_start_is_shared_when_the_states_are_even():
    space = Space(SPACE.chances, SPACE.priors, 4, middle=True)
    assert space.starts.tolist() == [[0, 0.5, 0.5, 0]]
    assert not space.allowed[0, 2, 1] and not space.allowed[2, 1, 2] and space.allowed[1].all()
