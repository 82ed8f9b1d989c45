"""Users' own derivations."""

import json

import pytest

from symfm import InputError, derivation, derive
from symfm.cli.app import main
from symfm.proof.calculus import derivative, minimise
from symfm.proof.results import evaluate_results
from symfm.terms.evaluate import holds
from symfm.terms.parser import parse
from symfm.testing import assert_equivalent


def run(write):
    return derive(derivation("mine", "Mine")(write))


def test_a_step_carries_only_the_hypotheses_that_it_used():
    def write(d):
        d.assume("x > 1")
        d.assume("y > 1")
        d.show("x^2 > 1", name="square")

    found = run(write)
    assert found.status == "proved"
    assert found["square"].theorem.hypotheses == {parse("x > 1")}


def test_a_failed_step_gives_its_line_what_was_known_and_a_counterexample():
    def write(d):
        d.assume("0 < x < 1")
        d.show("x^2 > x/2")

    found = run(write)
    assert found.status == "refuted"
    assert found.failure.place == f"test_page.py:{write.__code__.co_firstlineno + 2}"
    assert found.failure.known == (parse("0 < x < 1"),)
    point = {name: str(value) for name, value in found.failure.counterexample.items()}
    assert holds(parse("0 < x < 1 and x^2 <= x/2"), point)


def test_a_hypothesis_ends_with_its_case():
    def write(d):
        with d.case("x > 1"):
            inside = d.show("x^2 > 1")
        d.show("x > 2 -> x^2 > 1", by=inside)
        d.show("x^2 > 1", by=inside)

    found = run(write)
    assert (found.status, len(found.steps)) == ("refuted", 3)


@pytest.mark.parametrize(
    "claim", ["1/x = 1/x", "sqrt(x) >= 0", "sum(1/i, i, 0, 2) = sum(1/i, i, 0, 2)"]
)
def test_a_claim_that_may_have_no_value_is_not_proved(claim):
    found = run(lambda d: d.show(claim))
    assert found.status == "unknown"
    assert "it needs" in found.failure.message


def test_induction_proves_a_true_sum_and_no_false_one():
    def gauss(formula):
        return run(
            lambda d: d.show(f"forall n: n >= 0 -> sum(i, i, 1, n) = {formula}", induction=True)
        )

    assert gauss("n*(n + 1)/2").status == "proved"
    assert "base case" in gauss("n*(n + 1)/2 + 1").failure.message
    assert "step from" in gauss("n^2").failure.message


def test_an_assumed_step_taints_what_follows():
    def write(d):
        leap = d.admit("x > 5")
        d.show("x > 4", by=leap, name="after")

    found = run(write)
    assert found.status == "unknown"
    assert found.trusts == sorted(found["after"].theorem.trusts)
    assert "x > 5" in found.trusts[0]


def test_a_library_theorem_needs_its_hypotheses():
    def using(ratio):
        def write(d):
            d.integers("n")
            d.assume("n >= 0")
            total = d.at(d.use("counter")["geometric-sum"], r=ratio, a=1, b="n")
            d.show(f"({ratio} - 1)*sum(({ratio})^(i - 1), i, 1, n) = ({ratio})^n - 1", by=total)

        return run(write)

    assert using("3").status == "proved"
    assert [each.name for each in using("3").depends] == ["counter"]
    assert using("-3").status == "unknown"


def contradictory(d):
    d.assume("x > 1 and x < 0")
    d.show("x = 7")


def wrong_example(d):
    d.example(x=0)
    d.assume("x > 1")
    d.show("x > 0")


def old_symbol(d):
    d.assume("x > 1")
    d.define("x", "0")


def unearned_result(d):
    d.result("answer", "42", by=d.show("1 > 0"))


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (contradictory, "contradict each other"),
        (wrong_example, "does not satisfy x > 1"),
        (old_symbol, "not a new symbol"),
        (unearned_result, "does not occur"),
        (lambda d: d.show("x >"), "ends too early"),
        (lambda d: d.show("1 > 0", because=1), "no option because"),
        (lambda d: d.define("x", 0.1), "exactly"),
        (lambda d: d.use("nothing"), "no derivation nothing"),
    ],
)
def test_mistakes_name_their_line(write, message):
    with pytest.raises(InputError, match=rf"test_page\.py:\d+: .*{message}"):
        run(write)


def test_derivative_is_checked():
    def write(d):
        d.assume("k > 0")
        slope, _ = derivative(d, "k^2/(1 + k)", "k")
        assert_equivalent(slope, "1 - 1/(1 + k)^2", "k > 0")

    assert run(write).status == "proved"


@pytest.mark.parametrize(("product", "least"), [("c", "2*sqrt(2*c)"), ("2*c", "4*sqrt(c)")])
def test_changing_the_constraint_changes_the_derived_minimum(product, least):
    def write(d):
        d.parameters("c")
        d.assume("c > 0")
        for condition in "x > 0", "y > 0", f"x*y >= {product}":
            d.assume(condition)
        found = minimise(
            d, "x + 2*y", f"{product} - x*y", over=("x", "y"), domain=["x > 0", "y > 0"], value="V"
        )
        d.result("V", "V", by=found.least)

    assert_equivalent(evaluate_results(run(write))["V"], [("c > 0", least)])


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ('d.show("x^2 >= 0")', 0),
        ('d.show("x^2 > 0")', 1),
        ("d.show(", 2),
        ("1/0", 2),
        ('d.admit("x > 0")', 3),
    ],
)
def test_a_file_and_its_exit_status(tmp_path, capsys, line, status):
    path = tmp_path / "mine.py"
    path.write_text(
        f'from symfm import derivation\n@derivation("mine", "Mine")\ndef f(d):\n  {line}\n'
    )
    with pytest.raises(SystemExit) as stopped:
        main(["derive", str(path), "--json"])
    assert stopped.value.code == status
    printed = capsys.readouterr()
    if status == 2:
        assert "mine.py:4" in printed.err
    else:
        assert (json.loads(printed.out)["derivations"][0]["status"] == "proved") == (status == 0)
