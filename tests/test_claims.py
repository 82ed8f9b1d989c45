import json
import subprocess

import pytest
import sympy

from symfm import InputError, prove
from symfm.cli.app import main
from symfm.proof.certificates import identities
from symfm.terms.parser import parse
from symfm.terms.symbolic import to_sympy

REGULAR = ["0 < pi0 < 1", "gamma^(m-1) > pi0/pi1", "gamma^(m-1) > pi1/pi0"]


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("0 < p*(1-p) <= 1/4", ["0 < p < 1"]),
        (r"\frac{\sqrt{G}-1}{G-1} \le \frac{1}{2}", ["G > 1"]),
        (r"\left(\frac{q}{p}\right)^{m} < 1", ["p > q > 0", r"m \geq 1"]),
        ("sqrt(x*y) <= (x + y)/2", ["x >= 0", "y >= 0"]),
        ("x > 0", ["1/x > 0"]),
        ("m^2 >= m", []),
        ("α' + β' ≤ 1", ["0 < α' ≤ x", r"\beta^\prime \le 1 - x"]),
    ],
)
def test_true_claims_are_proved(claim, assume):
    assert prove(claim, assume).status == "proved"


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("sqrt(x + y) = sqrt(x) + sqrt(y)", ["x >= 0", "y >= 0"]),
        ("r^m > r^(m-1)", ["r > 0"]),
        ("x^2 != 2", []),
        ("(x - 1000/1001)^2 > 1e-12", []),
        ("r^m < 1000*r", ["r > 1", "m >= 40"]),
        ("exp(x) <= 1 + 2*x", ["x > 0"]),
        ("x/x = 2", []),
        ("2 < 1", []),
        ("2^m >= m^2", ["m >= 2"]),
        ("log(x + y) = log(x) + log(y)", ["x > 0", "y > 0"]),
    ],
)
def test_false_claims_get_a_counterexample_that_sympy_confirms(claim, assume):
    answer = prove(claim, assume)
    assert answer.status == "refuted"
    point = {sympy.Symbol(name): sympy.S(value) for name, value in answer.counterexample.items()}
    assert all(to_sympy(parse(fact)).subs(point) for fact in assume)
    assert not to_sympy(parse(claim)).subs(point)


@pytest.mark.parametrize(
    ("claim", "needs"),
    [("x/x = 1", "x != 0"), ("sqrt(x)^2 = x", "x >= 0"), ("log(x) = log(x)", "x > 0")],
)
def test_a_missing_condition_is_named(claim, needs):
    answer = prove(claim)
    assert (answer.status, answer.needs) == ("unknown", [parse(needs)])
    assert prove(claim, needs)


@pytest.mark.parametrize("assume", [["p > 1", "p < 0"], ["p^4 + 1 < p"], ["2 < 2*m < 4"]])
def test_contradictory_assumptions_are_an_error(assume):
    with pytest.raises(InputError, match="contradict"):
        prove("p = 7", assume)


BY_INDUCTION_OR_LAWS = [
    ("sum(r^i, i, 0, m-1) = (1 - r^m)/(1 - r)", ["r != 1", "m >= 1"]),
    (r"6\sum_{i=1}^m i^2 + 1 = m(m+1)(2m+1) + 1", ["0 < m < x"]),
    ("(1 + x)^m >= 1 + m*x", ["x > -1", "m >= 0"]),
    ("2^(c + 1)/2^c + (1 - 1/2^c)*2^c = 2^c + 1", []),
    ("log((1 - b)/a^2) = log(1 - b) - 2*log(a)", ["a > 0", "b < 1"]),
    ("exp(a - 2*b) = exp(a)/exp(b)^2", []),
    ("log(x) < log(y)", ["0 < x < y"]),
    ("p*log(p/q) + (1-p)*log((1-p)/(1-q)) >= 0", ["0 < p < 1", "0 < q < 1"]),
]


@pytest.mark.parametrize(("claim", "assume"), BY_INDUCTION_OR_LAWS)
def test_induction_and_the_laws_of_logarithms_give_certificates(claim, assume):
    answer = prove(claim, assume)
    assert (answer.status, answer.trusts) == ("proved", [])
    assert answer.decisive.theorem.hypotheses <= set(answer.decisive.assumptions)


def test_a_claim_that_fails_late_is_not_proved_by_induction():
    assert not prove("sum(i, i, 1, m) < 10^9", "m >= 1", timeout=2)


def test_integers_are_declared():
    assert prove("n^2 >= n").status == prove("m^2 >= m", reals=["m"]).status == "refuted"
    assert prove("n^2 >= n", integers=["n"]).integers == ["n"]


def test_z3s_word_is_marked():
    answer = prove("x^4*y^2 + x^2*y^4 + 1 >= 3*x^2*y^2", timeout=60)
    assert (answer.status, answer.trusts) == ("proved", ["z3"])


def test_no_time_gives_unknown():
    answer = prove("x^2 + y^2 >= x*y", timeout=1e-9)
    assert not answer
    assert answer.status == "unknown"


def test_a_product_typed_as_one_name_is_queried():
    with pytest.raises(InputError, match=r"p\*q"):
        prove("pq <= 1/4", "p + q = 1")


def test_library_results_can_be_named():
    formula = "(sqrt(pi1/pi0)*gamma^((m-1)/2) - 1)/(gamma^(m-1) - 1)"
    assert prove(f"alpha_star = {formula}", REGULAR)
    assert prove(f"beta_star = {formula}", REGULAR).status == "refuted"
    assert (
        prove(f"alpha_star = {formula}", ["0 < pi0 < 1", "gamma > 1", "m >= 2"]).status == "refuted"
    )
    assert prove("P_star <= min(pi0, pi1)")
    assert prove("P_star = 5", "P_star = 5").library == ()


def test_the_printed_identities_are_identities():
    answer = prove("a + b >= 2/(1 + s)", ["s > 1", "a >= 0", "b >= 0", "(1-a)*(1-b) <= s^2*a*b"])
    found = identities(answer.decisive.theorem)
    assert found
    for each in found:
        assert sympy.cancel(to_sympy(each.equation.left - each.equation.right)) == 0


@pytest.mark.parametrize(
    ("claim", "code", "status"),
    [("-x^2 <= 0", 0, "proved"), ("x^2 > 0", 1, "refuted"), ("1/x != 0", 3, "unknown")],
)
def test_command(capsys, claim, code, status):
    for extra in [], ["--json"]:
        with pytest.raises(SystemExit) as stopped:
            main(["prove", claim, *extra])
        assert stopped.value.code == code
        printed = capsys.readouterr().out
    assert json.loads(printed)["status"] == status
    assert json.loads(printed).get("counterexample") == ({"x": "0"} if code == 1 else None)


def test_a_proof_goes_to_lean_and_latex(tmp_path, require):
    lean, _ = require("lean"), require("pdflatex")
    files = [tmp_path / name for name in ("Claim.lean", "claim.pdf")]
    with pytest.raises(SystemExit) as stopped:
        main(
            [
                "prove",
                "1/(1 + sqrt(r^m)) < 1/2",
                "--assume",
                "r > 1 and m >= 1",
                *(f"-o{each}" for each in files),
            ]
        )
    assert stopped.value.code == 0
    assert files[1].read_bytes().startswith(b"%PDF")
    assert subprocess.run([lean, files[0]], capture_output=True, text=True).returncode == 0
