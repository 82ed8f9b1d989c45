import itertools
import random
from fractions import Fraction as F
from pathlib import Path

import pytest

from symfm.algebra.watch import Watch
from symfm.automata.analysis import analyze
from symfm.automata.cases import Cases, cases_of
from symfm.automata.judge import Judge
from symfm.automata.results import readable
from symfm.automata.spread import Bounds, Ratios
from symfm.terms.evaluate import evaluate, holds
from symfm.terms.parser import parse

EXAMPLES = Path(__file__).parents[2] / "examples"
COINS = {"H0": {"H": "p", "T": "1-p"}, "H1": {"H": "1-p", "T": "p"}}


def test_the_trapped_counter_is_tight_for_all_parameters_without_z3():
    result = analyze(EXAMPLES / "trapped-counter.toml")
    assert str(readable(result.spread)) == "p^8/(1 - p)^8"
    assert result.spread == result.gamma**4 and result.tight
    assert (result.spread_check, result.lemma1.status, result.lemma2.status) == ("proved",) * 3
    assert result.trusts == ()
    assert result.to_json()["range"] == ["1/2 < p < 1", "0 < delta < 1", "0 < k*delta < 1"]


def test_without_an_assumption_the_answers_split_where_the_coins_cross():
    result = analyze({"states": 2, **COINS, "on": {"H": {1: 2}, "T": {2: 1}}})
    assert result.to_json()["error"] == [
        {"when": "p >= 1/2", "value": "1 - p"},
        {"when": "p < 1/2", "value": "p"},
    ]
    assert isinstance(result.gamma, Cases) and result.tight


def with_observations(result, *ratios):
    """The spread's check and the lemmas' on the same chains, with other likelihood ratios."""
    field = result.region.field
    values = [field.of(parse(x)) if field.generators else evaluate(parse(x)) for x in ratios]
    with Judge(result.region, 60) as judge:
        bounds = Bounds(result.H0, result.H1, Ratios(values), judge, Watch())
        return [judge.check(x) for x in (bounds.within_bound, bounds.lemma_1, bounds.lemma_2)]


def test_a_gamma_that_is_too_small_is_refuted():
    result = analyze(EXAMPLES / "saturating-counter.toml", {"p": "3/4"})
    checks = with_observations(result, "1/3", "2.999")
    assert [check.status for check in checks] == ["refuted"] * 3
    assert checks[0].where == "states 4 and 1"
    assert with_observations(result, "1/3", "3")[0].status == "proved"


@pytest.mark.parametrize("high", ["5", "p/(1-p) - (2*p-1)^40", "p/(1-p) + (p-0.613)^2 - 1e-12"])
def test_a_gamma_that_is_too_small_somewhere_is_refuted_at_such_a_point(high):
    result = analyze(EXAMPLES / "saturating-counter.toml")
    for check in with_observations(result, "(1-p)/p", high):
        point = {"p": evaluate(check.counterexample["p"])}
        assert check.status == "refuted" and holds(parse(f"1/2 < p and {high} < p/(1-p)"), point)


def test_an_infinite_spread_breaks_a_finite_bound():
    laws = {"H0": {"a": "1/2", "b": "1/2"}, "H1": {"a": 1}}
    result = analyze({"states": 2, "start": 1, **laws, "on": {"b": {1: 2}}})
    assert with_observations(result, "1/2", "1000")[0].status == "refuted"


def deterministic_machines(m):
    """Every table of moves on m states, up to renaming the states."""
    renamings = list(itertools.permutations(range(m)))
    seen = set()
    for moves in itertools.product(itertools.product(range(m), repeat=2), repeat=m):
        if moves not in seen:
            for new in renamings:
                old = sorted(range(m), key=new.__getitem__)
                seen.add(tuple((new[moves[i][0]], new[moves[i][1]]) for i in old))
            on = {x: {i + 1: to[at] + 1 for i, to in enumerate(moves)} for at, x in enumerate("HT")}
            yield {"states": m, "on": on}


@pytest.mark.parametrize(("m", "count"), [(1, 1), (2, 10), (3, 129), (4, 2836)])
def test_every_small_deterministic_machine_obeys_its_bound(m, count):
    coins = {"H0": {"H": "4/5", "T": "1/5"}, "H1": {"H": "1/3", "T": "2/3"}}
    machines, tight = list(deterministic_machines(m)), set()
    assert len(machines) == count
    for file in machines:
        for start in range(1, m + 1):
            result = analyze(file | coins, start=start)
            ratios = result.ratios.values()
            assert max(ratios) / min(ratios) == result.spread <= 8 ** (m - 2 + result.ergodic)
            assert result.status == "proved"
            tight.add((result.ergodic, result.tight))
            if len(result.H0.recurrent) == 1:
                break
    assert (True, True) in tight and (m == 1 or (False, True) in tight)


def random_machine(seed):
    pick = random.Random(seed)
    m = pick.choice([2, 3, 4])
    chances = pick.choice([["1"], ["1", "1/2", "a"]])
    on = {
        symbol: {
            i: {j: pick.choice(chances)} for i in range(1, m + 1) if (j := pick.randint(1, m)) != i
        }
        for symbol in "HT"
    }
    other = pick.choice([COINS["H1"], {"H": "1/3", "T": "2/3"}])
    prior = pick.choice(["1/2", "1/2", "2/3", "w"])
    return {"states": m, "start": 1, "H0": COINS["H0"], "H1": other, "prior": prior, "on": on}


@pytest.mark.parametrize("seed", range(24))
def test_symbolic_cases_agree_with_the_numbers_at_each_point(seed):
    import sympy

    file, pick = random_machine(seed), random.Random(seed)
    result = analyze(file, timeout=60)
    assert (result.status, result.undecided) == ("proved", {})
    for _ in range(6):
        point = {str(x): F(pick.randint(1, 100), 101) for x in result.region.field.generators}
        numeric = analyze(file, point)
        for key in "gamma", "spread", "spread_bound", "error", "P_star", "gap":
            cases = cases_of(getattr(result, key))
            (value,) = [x.value for x in cases if all(holds(fact, point) for fact in x.when)]
            difference = sympy.S(readable(value)).subs(point) - sympy.S(getattr(numeric, key))
            assert abs(difference.evalf(60, chop=1e-50)) < 1e-40, key


def test_out_of_time_is_unknown_and_the_rest_is_still_given():
    file = {"states": 3, **COINS, "on": {"H": {1: 2, 2: 3}, "T": {2: 1, 3: {1: "a"}}}}
    result = analyze(file, timeout=1e-9)
    assert (result.spread_check, result.status, result.spread) == ("unknown", "unknown", None)
    assert "--set" in result.undecided["spread_check"]
    point = {"p": F(1, 3), "a": F(1, 5)}
    numeric = analyze(file, point)
    assert evaluate(readable(result.H0.long_run["3"]), point) == numeric.H0.long_run["3"]
    assert evaluate(parse(result.to_json()["error"]), point) == numeric.error


def test_a_sign_that_only_z3_vouches_for_is_declared():
    file = {"states": 2, **COINS, "on": {"H": {1: 2}, "T": {2: 1}}}
    result = analyze(file | {"assume": ["p^7 + p > 0.6 or p = 0.55"]}, timeout=60)
    assert (result.spread_check, result.trusts) == ("proved", ("z3",))
    assert str(readable(result.error)) == "1 - p"
