import json
from fractions import Fraction as F
from pathlib import Path

import pytest
import sympy

from symfm.algebra.watch import Watch
from symfm.automata.analysis import analyze
from symfm.automata.cases import Cases
from symfm.errors import InputError, Undecided
from symfm.terms.evaluate import evaluate
from symfm.terms.parser import parse
from symfm.terms.tree import Infinity

EXAMPLES = Path(__file__).parents[2] / "examples"
TRAPPED = EXAMPLES / "trapped-counter.toml"
COINS = {"H0": {"H": "3/4", "T": "1/4"}, "H1": {"H": "1/4", "T": "3/4"}}


def counter(m, **keys):
    on = {"H": {i: i + 1 for i in range(1, m)}, "T": {i + 1: i for i in range(1, m)}}
    return {"states": m, **COINS, "on": on, **keys}


def test_a_counter_has_geometric_laws_and_a_tight_spread():
    result = analyze(counter(3))
    assert dict(result.H0.long_run) == {"1": F(1, 13), "2": F(3, 13), "3": F(9, 13)}
    assert result.ratios == {"1": F(1, 9), "2": 1, "3": 9}
    assert (result.gamma, result.spread, result.spread_bound, result.tight) == (9, 81, 81, True)
    assert (result.alpha, result.beta, result.error) == (F(1, 13), F(4, 13), F(5, 26))
    assert (result.P_star, result.gap) == (F(1, 10), F(5, 26) - F(1, 10))
    assert (result.case, result.status, result.trusts) == ("ergodic", "proved", ())


def test_the_json_has_the_promised_keys_and_reads_back():
    found = json.loads(json.dumps(analyze(counter(3, start=2), samples=2).to_json()))
    assert found["H1"]["stationary"] == [{"1": "9/13", "2": "3/13", "3": "1/13"}]
    assert (found["H0"]["recurrent"], found["H0"]["periods"]) == ([["1", "2", "3"]], [1])
    assert found["decide"] == {"H0": ["2", "3"], "H1": ["1"]}
    assert (found["ergodic"], found["spread_check"]) == (True, "proved")
    assert found["error_at_N"] == {"lower": "1/4", "upper": "1/4"}
    keys = ["gamma", "spread", "spread_bound", "alpha", "beta", "error", "P_star"]
    assert [found[key] for key in keys] == ["9", "81", "81", "1/13", "4/13", "5/26", "1/10"]


@pytest.mark.parametrize(
    ("on", "start", "case", "unreachable", "spread"),
    [
        ({"H": {1: 2, 2: 3, 4: 1}, "T": {2: 1, 3: 2, 4: 1}}, 1, "I", ["4"], 81),
        ({"H": {1: 2, 3: 4}, "T": {2: 1, 4: 3}}, 3, "II", ["1", "2"], 9),
        ({"H": {2: 3, 3: 4}, "T": {3: 2, 2: 1}}, 2, "III", [], 27),
    ],
)
def test_the_cases_of_appendix_two(on, start, case, unreachable, spread):
    result = analyze({"states": 4, **COINS, "on": on}, start=start)
    assert (result.case, result.H0.unreachable, result.spread) == (case, unreachable, spread)
    assert (result.ergodic, result.spread_bound, result.tight) == (False, 81, spread == 81)


def test_an_observation_that_rules_a_hypothesis_out_changes_the_graph():
    file = {"states": 2, "start": 1, "H0": {"a": 0.9, "b": 0.1}, "H1": {"a": 1}}
    result = analyze(file | {"on": {"b": {1: 2}}})
    assert (result.H0.transient, result.H1.recurrent) == (["1"], [["1"], ["2"]])
    assert result.gamma == result.spread == result.spread_bound == Infinity()
    assert (result.case, result.error, result.P_star, result.status) == (None, 0, 0, "proved")


def test_an_observation_that_never_occurs_does_not_count():
    file = counter(2, H0=COINS["H0"] | {"x": 0}, H1=COINS["H1"] | {"x": 0})
    assert analyze(file).gamma == 9


def test_a_strong_prior_outweighs_every_state():
    result = analyze(counter(2, prior="19/20"))
    assert result.decide == {"1": "H0", "2": "H0"}
    assert result.error == result.P_star == F(1, 20)


def test_a_given_rule_is_used_and_the_bayes_rule_is_offered():
    result = analyze(counter(2, decide={"H0": [1]}))
    assert (result.error, result.bayes_error) == (F(3, 4), F(1, 4))


def test_an_irrational_optimum_stays_exact():
    result = analyze(counter(2, H0={"H": "2/3", "T": "1/3"}, H1={"H": "1/2", "T": "1/2"}))
    assert sympy.simplify(sympy.S(result.P_star) - 1 / (1 + sympy.sqrt(2))) == 0
    assert sympy.simplify(sympy.S(result.gap) + sympy.S(result.P_star)) == sympy.S(result.error)


def test_a_start_is_demanded_only_where_it_matters():
    split = {"states": 2, **COINS, "on": {}}
    with pytest.raises(InputError, match=r"2 recurrent classes.*--start"):
        analyze(split)
    with pytest.raises(InputError, match="after N samples depends on the start"):
        analyze(counter(2), samples=3)
    chain = analyze([[1, 0, 0], [0.25, 0, 0.75], [0, 0, 1]])
    assert chain.long_run is None and "long_run" not in chain.to_json()
    assert chain.absorption_from == {"2": [F(1, 4), F(3, 4)]}


def test_a_limit_differs_from_the_value_at_the_limit():
    values = {"p": "3/4", "k": 1}
    result = analyze(TRAPPED, values, limits=["delta"], order=1)
    assert result.H0.limits[0].values["1"] == result.limits[0].values["error"] == F(1, 82)
    assert analyze(TRAPPED, values | {"delta": 0}).H0.long_run["1"] == F(1, 10)
    delta = sympy.Symbol("delta")
    expected = sympy.S(result.error).series(delta, 0, 2).removeO()
    assert sympy.expand(sympy.S(result.limits[0].series["error"]) - expected) == 0


def test_the_bayes_rule_near_a_limit_has_its_own_cases():
    file = counter(2, on={"H": {1: {2: "d"}}, "T": {2: {1: "k*d + d^2"}}}, prior="3/4")
    limit = analyze(file, limits=["d"]).limits[0]
    assert isinstance(limit.values["error"], Cases)
    for k in F(1, 10), F(10):
        nearly = analyze(file, {"k": k, "d": "1e-20"}).error
        assert abs(sympy.S(limit.values["error"]).subs("k", k) - nearly) < 1e-18


def test_a_limit_states_what_must_not_vanish():
    rise = "((2*a - 1)^2 + d)/4"
    limit = analyze([[f"1 - {rise}", rise], ["d", "1 - d"]], limits=["d"]).limits[0]
    assert limit.values == {"1": 0, "2": 1}
    assert [str(fact) for fact in limit.provided] == ["2*a - 1 != 0"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"limits": ["p"]}, "does not let p come near 0"),
        ({"limits": ["delt"]}, 'did you mean "delta"'),
        ({"order": 2}, "--order needs"),
        ({"cuts": ["1,9"]}, '--cut 1,9: unknown state "9"'),
        ({"samples": "1e19"}, r"whole number from 0 to 10\^18"),
        ({"samples": 2.5}, "whole number"),
        ({"timeout": 0}, "--timeout"),
    ],
)
def test_a_bad_question_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        analyze(TRAPPED, **options)


def test_flows_balance_and_passage_times_are_exact():
    result = analyze(counter(4), cuts=["1..2", [1, 4]], passages=[4])
    assert [(cut.out, cut.back) for cut in result.H0.cuts] == [(F(9, 160),) * 2, (F(3, 16),) * 2]
    assert result.H0.passages[0].times == {"1": F(136, 27), "2": F(100, 27), "3": F(52, 27), "4": 0}
    times = analyze(EXAMPLES / "reducible.toml", passages=["accept"]).H0.passages[0].times
    assert times["even"] == Infinity()


def test_the_error_after_n_samples_matches_matrix_powers():
    result = analyze(TRAPPED, {"p": "3/4", "k": 2, "delta": "1/10"}, samples=30)
    wrong = 0
    for chain, states in zip(result.machine.chains, ([0, 1], [2, 3, 4]), strict=True):
        matrix = sympy.Matrix(5, 5, lambda i, j, chain=chain: chain.rows[i].get(j, 0))
        wrong += sum((matrix**30)[2, state] for state in states) / 2
    assert result.error_at_N.exact and result.error_at_N.lower == wrong


def test_a_stiff_machine_is_enclosed_after_very_many_samples():
    values = {"p": "3/4", "k": 1, "delta": "1e-30"}
    result = analyze(TRAPPED, values, samples=10**18)
    enclosure = result.error_at_N
    assert 0 < enclosure.upper - enclosure.lower < F(1, 10**17)
    # It has fallen into an end, and has left it with a chance of about 1e-12.
    assert 0 < F(1, 10) - enclosure.upper < F(1, 10**12)
    assert 10**30 < result.H0.time_constant.lower < 10**31


def test_a_transient_state_decides_by_the_evidence_at_time_n():
    result = analyze(EXAMPLES / "reducible.toml", samples=1)
    assert (result.decide["behind"], result.error_at_N.lower) == ("H1", F(1, 4))


def test_a_symbolic_error_after_n_samples_is_exact_or_declined():
    short = analyze(EXAMPLES / "saturating-counter.toml", samples=2).to_json()["error_at_N"]
    numeric = analyze(EXAMPLES / "saturating-counter.toml", {"p": "2/3"}, samples=2).error_at_N
    assert evaluate(parse(short["lower"]), {"p": F(2, 3)}) == numeric.lower
    long = analyze(EXAMPLES / "saturating-counter.toml", samples=10**9)
    assert (long.status, long.spread_check) == ("unknown", "proved")
    assert "--set" in long.undecided["error_at_N"]


def test_a_solve_can_be_stopped_and_suggests_numbers():
    with pytest.raises(Undecided, match="--set"):
        analyze(TRAPPED, watch=Watch(seconds=0))


def test_results_convert_to_sympy():
    p = sympy.Symbol("p")
    result = analyze(sympy.Matrix([[1 - p, p], [sympy.Rational(1, 2), 0.5]]))
    assert sympy.simplify(sympy.S(result.long_run["1"]) - 1 / (1 + 2 * p)) == 0
    assert sympy.simplify(sum(sympy.S(result.long_run))) == 1
