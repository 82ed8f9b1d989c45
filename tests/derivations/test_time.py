"""The escape time, the spectral gap and the results for finitely many samples."""

import inspect
import math
from fractions import Fraction
from importlib import import_module

import pytest
import sympy

from symfm import analyze, derive
from symfm.algebra.reals import rounded
from symfm.algebra.series import series
from symfm.errata.facts import counter, trapped
from symfm.markov.relaxation import spectral_gap
from symfm.proof.examples import point
from symfm.proof.results import evaluate_results
from symfm.terms.evaluate import evaluate
from symfm.terms.parser import parse

NAMES = ["escape-time", "spectral-gap", "finite-time", "absorbing-end"]
F = Fraction


def result(name, key, **values):
    settings = {symbol: parse(str(value)) for symbol, value in values.items()}
    (case,) = evaluate_results(derive(name), settings)[key]
    return case.value


def coins(p0, p1):
    return {"H0": {"H": p0, "T": 1 - p0}, "H1": {"H": p1, "T": 1 - p1}}


def with_traps(m, delta, k, p0, p1):
    inner = [1] * (m - 2)
    return counter([delta, *inner], [*inner, k * delta], **coins(p0, p1))


def constants(p, m):
    return [evaluate(result("finite-time", key, p=p, m=m)) for key in ("k1", "k2", "k3")]


def error_at(machine, samples):
    return float(analyze(machine, samples=samples).error_at_N.upper)


@pytest.mark.parametrize("name", NAMES)
def test_every_step_is_proved_and_has_an_example(name):
    found = derive(name)
    assert found.status == "proved"
    assert not any(step.theorem.trusts for step in found.steps)
    assert all(step.example for step in found.steps if step.kind in ("step", "theorem"))


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("escape-time", '(p - q) - q*w/(p - q)^2",', '(p - q) - p*w/(p - q)^2",'),
        ("escape-time", "n*m/2)/p", "n*n/2)/p"),
        ("escape-time", "(1 - a(h + 1))^2 < P_star", "(1 - a(h + 1))^2 > P_star"),
        ("spectral-gap", "(1 + k - k*delta)", "(1 + k)"),
        ("spectral-gap", "(p - q)*(p^n + k*q^n)", "(p - q)*(k*p^n + q^n)"),
        ("spectral-gap", "= p*(1 + k)/n", "= p*(1 + k)/m"),
        ("finite-time", "w*(r + 1)*(w - 1)^2", "w*(r - 1)*(w - 1)^2"),
        ("finite-time", "(w + w/r - 2)", "(2*w - 2)"),
        ("finite-time", "(2*p - 1)*(r^n + 1)", "(2*p - 1)*(r^n)"),
        ("finite-time", "(1 + log(N*k2*k3/k1))", "log(N*k2*k3/k1)"),
        ("finite-time", "<= (2*z)^N/2", "<= z^N/2"),
        ("absorbing-end", "epsilon1 = (p/(1 - p))^(2*m - 3)", "epsilon1 = (p/(1 - p))^(2*m - 2)"),
        ("absorbing-end", "(1 - 1/{ratio})", "(1 + 1/{ratio})"),
        ("absorbing-end", "N = 512", "N = 128"),
    ],
)
def test_a_false_variant_is_rejected(name, right, wrong, monkeypatch):
    # Only the rejection matters here, and not the search for a counterexample.
    monkeypatch.setattr("symfm.proof.recipe._counterexample", lambda *_: None)
    module = import_module(f"symfm.derivations.{name.replace('-', '_')}")
    source, namespace = inspect.getsource(module), dict(vars(module))
    assert right in source
    exec(source.replace(right, wrong, 1), namespace)
    assert derive(namespace[name.replace("-", "_")]).failure


@pytest.mark.parametrize("m", [2, 3, 6])
@pytest.mark.parametrize(("p0", "p1"), [(F(3, 4), F(1, 3)), (F(1, 2), F(1, 2)), (F(2, 5), F(5, 7))])
def test_escape_times_are_the_chains_passage_times(m, p0, p1):
    delta, k = F(1, 7), F(3, 2)
    found = analyze(with_traps(m, delta, k, p0, p1), passages=[[m], [1]])
    values = {"p": p0, "p1": p1, "delta": delta, "k": k, "m": m}
    assert evaluate(result("escape-time", "T0", **values)) == found.H0.passages[0].times["1"]
    assert evaluate(result("escape-time", "T1", **values)) == found.H1.passages[1].times[str(m)]


@pytest.mark.parametrize("m", [2, 3, 4, 6])
def test_the_polynomial_is_the_determinant(m):
    p, delta, k, x = F(2, 3), F(1, 5), F(3, 2), F(2, 7)
    rows = analyze(with_traps(m, delta, k, p, F(1, 4))).H0.model.chain.rows
    matrix = sympy.Matrix(m, m, lambda i, j: (1 - x) * (i == j) - rows[i].get(j, 0))
    minors = [F(0), F(1)]
    for _ in range(m):
        minors.append((1 - x) * minors[-1] - p * (1 - p) * minors[-2])
    values = point({"m": F(m), "p": p, "q": 1 - p, "delta": delta, "k": k, "x": x})
    formula = derive("spectral-gap")["polynomial"].claim.right
    assert evaluate(formula, {**values, "U": minors.__getitem__}) == F(str(matrix.det()))


@pytest.mark.parametrize("m", [2, 3, 6])
@pytest.mark.parametrize("p", [F(3, 4), F(1, 2), F(1, 3)])
def test_the_true_gap_is_within_the_proved_bounds(m, p):
    delta, k = F(1, 10**4), F(5, 2)
    slope = evaluate(result("spectral-gap", "gap_slope", p=p, k=k, m=m))
    gap = spectral_gap(analyze(with_traps(m, delta, k, p, F(1, 4))).H0.model.chain)
    assert gap.lower - delta * slope <= k * delta**2
    assert gap.upper - delta * slope >= -(delta**2) * (1 + k) * (m - 2) * (slope + k * delta)


@pytest.mark.parametrize("m", [2, 3, 4, 5, 8])
@pytest.mark.parametrize("p", [F(3, 4), F(3, 5)])
def test_the_constants_are_the_counters(m, p):
    k1, k2, k3 = constants(p, m)
    closed = analyze(trapped(m, 0, **coins(p, 1 - p)))
    error = analyze(trapped(m, "delta", **coins(p, 1 - p))).error
    slope = series(error, "delta", 2).get(1, 0) if m > 2 else 0
    assert k1 == slope
    assert k2 == closed.error - evaluate(parse(str(closed.P_star)))
    assert k3 == evaluate(result("spectral-gap", "gap_slope", p=p, k=1, m=m))


@pytest.mark.parametrize("m", [3, 4, 5])
def test_the_model_approaches_the_true_error(m):
    k1, k2, k3 = constants("3/4", m)
    least, misses = 1 / (1 + 3 ** (m - 1)), []
    for samples in 2**10, 2**16, 2**22:
        best = math.log(samples * k2 * k3 / k1) / (k3 * samples)
        errors = [error_at(trapped(m, F(best * scale)), samples) for scale in (0.8, 1, 1.25)]
        assert min(errors) == errors[1]
        misses.append(abs((errors[1] - least) / (k1 * best + k1 / (k3 * samples)) - 1))
    assert misses == sorted(misses, reverse=True)
    assert misses[-1] < 1e-4


@pytest.mark.parametrize(("m", "expected"), [(3, 0.075843), (4, 0.013233), (5, 0.001984)])
def test_the_absorbing_family_tends_to_its_limit(m, expected):
    limit = float(rounded(result("absorbing-end", "limit", p="3/4", m=m), 12))
    ratio = evaluate(result("absorbing-end", "rate_ratio", p="3/4", m=m))
    assert limit == pytest.approx(expected, abs=1e-6)
    misses = []
    for up in F(1, 100), F(1, 1000), F(1, 10000):
        rates = F(1, 4) * (3 * up) ** (m - 1), F(3, 4) * (up / 3) ** (m - 1)
        samples = round(math.log(ratio) / (ratio - 1) / rates[1])
        machine = counter([up] * (m - 1), [1] * (m - 2) + [0], decide={"H0": [m]})
        found = analyze(machine, samples=samples)
        for chain, rate, y in zip((found.H0, found.H1), rates, (3 * up, up / 3), strict=True):
            low, high = (math.exp(samples * math.log1p(-rate * c)) for c in (1, (1 - y) ** 2))
            assert (1 - y) * low <= 1 - chain.law_at_N[str(m)].lower <= high / (1 - y) ** 2
        misses.append(abs(float(found.error_at_N.upper) / limit - 1))
    assert misses == sorted(misses, reverse=True)
    assert misses[-1] < 0.01


def test_the_chernoff_bound_holds_for_the_best_rule():
    p, bound = F(9, 10), derive("finite-time")["chernoff"].claim.right
    for n in 1, 4, 15:
        chances = [p**j * (1 - p) ** (n - j) for j in range(n + 1)]
        best = sum(math.comb(n, j) * min(chances[j], chances[n - j]) for j in range(n + 1)) / 2
        assert best <= evaluate(bound, {"p": p, "q": 1 - p, "N": n}) < best * (n + 3)
