from fractions import Fraction
from itertools import product

import pytest

import symfm
from symfm.automata.cases import cases_of
from symfm.terms.evaluate import evaluate, holds
from symfm.terms.parser import parse_formula


def applying(answer, point):
    """The value of each case whose conditions hold at the point."""
    return [case.value for case in cases_of(answer) if all(holds(x, point) for x in case.when)]


def value(answer, point):
    (formula,) = applying(answer, point)
    return evaluate(formula, point)


def long_run(result, h, point):
    law = {}
    for states, answer in result.long_run(h).items():
        ends = [int(evaluate(parse_formula(end), point)) for end in states.split("..")]
        law |= {str(i): value(answer, point | {"i": i}) for i in range(ends[0], ends[-1] + 1)}
    return law


def check_member(result, file, point):
    """Compare every formula with the exact analysis of one machine, which shares no proof."""
    m, t = point["m"], int(evaluate(result.rule.last, point)) if not result.stops else 1
    states = {result.rule.low: list(range(1, t + 1))}
    start = None if not result.stops else int(evaluate(result.start, point))
    values = {name: x for name, x in point.items() if name not in result.derivation.integers}
    if "decide" in file and "t" not in str(file["decide"]):
        states = None
    exact = symfm.analyze(file, values | {"m": m}, start=start, decide=states)
    for h, chain in enumerate((exact.H0, exact.H1)):
        assert long_run(result, h, point) == {x: chain.long_run[x] for x in exact.machine.states}
    for name in "gamma", "spread", "spread_bound", "alpha", "beta", "error":
        expected = getattr(exact, name)
        if isinstance(expected, Fraction):
            assert value(getattr(result, name), point) == expected, name
        else:
            assert getattr(result, name) == expected, name
    check_bayes(result, exact, point)


def check_bayes(result, exact, point):
    for tau, below in zip(
        applying(result.bayes_threshold, point), applying(result.bayes_below, point), strict=True
    ):
        place = float(tau._sympy_().subs({x: point[x.name] for x in tau._sympy_().free_symbols}))
        run = result.shape.ladder.run
        for i in range(int(evaluate(run.first, point)), int(evaluate(run.last, point)) + 1):
            if abs(i - place) > 1e-9:
                assert (exact.bayes[str(i)] == below) == (i < place)


@pytest.fixture
def cross_check():
    """Check a family at some points, for several m and every threshold or start."""

    def check(file, points, sizes=(2, 3, 4, 5, 8)):
        result = symfm.analyze(file)
        assert result.status == result.spread_check == "proved", result.undecided
        assert all(step.example for step in result.derivation.steps if step.kind == "theorem")
        free = sorted(result.derivation.integers - {"m", "i"})
        checked = 0
        for given, m in product(points, sizes):
            for states in product(range(1, m), repeat=len(free)):
                point = {name: Fraction(x) for name, x in given.items()}
                point |= {"m": m, **dict(zip(free, states, strict=True))}
                if all(holds(fact, point) for fact in result.range + result.rule_range):
                    check_member(result, file, point)
                    checked += 1
        assert checked >= 2 * len(points)
        return result

    return check
