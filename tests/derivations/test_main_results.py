"""The lower bound, flow balance, the counter and its matching factor."""

import inspect
import json
from fractions import Fraction
from importlib import import_module

import pytest
import sympy

from symfm import InputError, analyze, derive
from symfm.cli.app import main
from symfm.proof.results import evaluate_results
from symfm.terms.evaluate import evaluate
from symfm.terms.parser import parse
from symfm.testing import assert_equivalent

NAMES = ["flow-balance", "error-bound", "counter", "matching-factor"]


def at(name, **values):
    found = evaluate_results(derive(name), {key: parse(str(each)) for key, each in values.items()})
    return {key: [case.value for case in cases] for key, cases in found.items()}


@pytest.mark.parametrize("name", NAMES)
def test_every_step_is_proved_and_has_an_example(name):
    found = derive(name)
    assert found.status == "proved"
    assert not any(step.theorem.trusts for step in found.steps)
    assert all(step.example for step in found.steps if step.kind in ("step", "theorem"))


@pytest.mark.parametrize("name", NAMES[1:])
def test_pinned_results(name, symfm_snapshot):
    symfm_snapshot(derive(name))


def test_the_found_formulas_are_the_thesiss():
    results = evaluate_results(derive("error-bound"))
    s, rho = "gamma^((m - 1)/2)", "sqrt((1 - pi0)/pi0)"
    for name, formula in {
        "lambda": f"sqrt(pi0*(1 - pi0))/{s}",
        "alpha_star": f"({rho}*{s} - 1)/({s}*{s} - 1)",
        "beta_star": f"({s}/{rho} - 1)/({s}*{s} - 1)",
    }.items():
        assert_equivalent(results[name][:1], [(results[name][0].when, formula)])


@pytest.mark.parametrize(
    ("gamma", "m", "pi0", "least"),
    [
        (9, 5, "1/2", "1/82"),
        (9, 2, "1/5", "7/40"),
        (2, 2, "1/2", "sqrt(2) - 1"),
        ("9/4", 2, "9/10", "1/10"),
        (9, 2, "1/10", "1/10"),
        (1, 7, "1/2", "1/2"),
        (9, 1, "1/3", "1/3"),
        (9, 3, 1, "0"),
    ],
)
def test_set_picks_the_one_right_case(gamma, m, pi0, least):
    (value,) = at("error-bound", gamma=gamma, m=m, pi0=pi0)["P_star"]
    assert_equivalent(value, least)


def test_set_in_part_keeps_the_cases_that_are_still_possible():
    (value,) = at("error-bound", gamma=9, pi0="1/2", m=3)["alpha_star"]
    assert value == parse("1/10")
    assert len(at("error-bound", pi0="1/2")["P_star"]) == 2
    assert at("error-bound", gamma=1)["lambda"] == []


@pytest.mark.parametrize(
    ("values", "message"),
    [({"gamma": "1/2"}, "gamma >= 1"), ({"m": "5/2"}, "integer"), ({"pi0": 2}, "pi0 <= 1")],
)
def test_set_outside_the_hypotheses(values, message):
    with pytest.raises(InputError, match=message):
        at("error-bound", **values)


@pytest.mark.parametrize(
    ("p0", "p1", "m", "pi0", "best"),
    [
        ("3/4", "1/4", 2, "1/5", "5"),
        ("3/4", "1/4", 6, "1/2", "1"),
        ("3/5", "2/5", 2, "9/10", "0"),
        ("3/5", "2/5", 2, "1/10", "inf"),
    ],
)
def test_matching_factor(p0, p1, m, pi0, best):
    assert at("matching-factor", p0=p0, p1=p1, m=m, pi0=pi0)["k_star"] == [parse(best)]


def trapped(states, t, **values):
    up = {str(i): i + 1 for i in range(2, states)} | {"1": {"2": "delta"}}
    down = {str(i): i - 1 for i in range(2, states)} | {str(states): {str(states - 1): "k*delta"}}
    decide = {"H1": list(range(1, t + 1)), "H0": list(range(t + 1, states + 1))}
    laws = {f"H{j}": {"H": f"p{j}", "T": f"q{j}", "S": f"1 - p{j} - q{j}"} for j in (0, 1)}
    machine = {"states": states, "on": {"H": up, "T": down}, "decide": decide, **laws}
    return analyze(machine, values=values).to_json()


@pytest.mark.parametrize(("m", "t"), [(2, 1), (3, 2), (6, 2)])
def test_the_counters_errors_are_those_of_the_solved_machine(m, t):
    values = {"p0": "3/5", "q0": "1/5", "p1": "1/3", "q1": "1/3", "delta": "1/7", "k": "5/2"}
    derived, solved = at("counter", m=m, t=t, **values), trapped(m, t, **values)
    tight = trapped(m, t, **values | {"delta": "1e-20"})
    for name in "alpha", "beta":
        assert derived[name] == [parse(solved[name])]
        assert abs(evaluate(derived[f"{name}_lim"][0]) - Fraction(tight[name])) < 1e-15


def test_the_best_factor_brings_a_real_machine_to_the_bound():
    (best,) = at("matching-factor", p0="9/10", p1="7/10", m=4, pi0="1/2")["k_star"]
    (least,) = at("error-bound", gamma="27/7", m=4, pi0="1/2")["P_star"]
    coins = {"p0": "9/10", "q0": "1/10", "p1": "7/10", "q1": "3/10", "delta": "1e-20"}
    near = Fraction(str(sympy.N(sympy.S(best), 30)))
    errors = [Fraction(trapped(4, 2, k=str(k), **coins)["error"]) for k in (near, near * 2)]
    assert 0 < errors[0] - sympy.S(least) < 1e-15 < errors[1] - sympy.S(least)


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("flow-balance", "mu(1)*(p/q)^(i - 1)", "mu(1)*(p/q)^i"),
        ("flow-balance", "= mu(k)", ">= 0"),
        ("flow-balance", '"p > 0", "q > 0"', '"p > 0", "q >= 0"'),
        (
            "error-bound",
            "alpha*beta >= (1 - alpha)*(1 - beta)/G",
            "alpha*beta >= (1 - alpha)*(1 - beta)",
        ),
        ("error-bound", '"G > pi0/pi1", "G > pi1/pi0"', '"G > pi0/pi1", "G > 1"'),
        ("error-bound", "alpha*beta*(1 - G)", "alpha*beta*(1 - G^2)"),
        ("counter", '"mu(m) = r^(m - 1)/k*mu(1)"', '"mu(m) = r^(m - 1)*k*mu(1)"'),
        ("counter", "w(h + 1) > 1/", "w(h + 1) < 1/"),
        ("matching-factor", "sqrt(G) - sqrt(pi1/pi0)", "sqrt(G) + sqrt(pi1/pi0)"),
        ("matching-factor", "min(1, 1/k) ->", "min(1, k) ->"),
    ],
)
def test_a_false_variant_is_rejected(name, right, wrong):
    module = import_module(f"symfm.derivations.{name.replace('-', '_')}")
    source, namespace = (
        inspect.getsource(module),
        {"__name__": "variant", "__package__": module.__package__},
    )
    assert right in source
    exec(source.replace(right, wrong, 1), namespace)
    try:
        assert derive(namespace[name.replace("-", "_")]).failure
    except InputError as error:
        assert "feasible" in str(error)


def test_json(capsys):
    with pytest.raises(SystemExit) as stopped:
        main(["derive", "error-bound", "--json", "--set", "γ=9", "--set", "m=3", "--set", "π₀=0.5"])
    assert stopped.value.code == 0
    found = json.loads(capsys.readouterr().out)["derivations"][0]
    assert {"H69:30", "H69:Theorem 2"} <= set(found["covers"])
    assert [case["value"] for case in found["results"]["P_star"]] == ["1/10"]
