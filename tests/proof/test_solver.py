import os
import signal
import subprocess
import sys
import time

import pytest

from symfm.proof.solver import Solver
from symfm.terms.evaluate import evaluate, holds
from symfm.terms.parser import parse

# True, and far past what z3 decides in seconds.
HARD = (
    "(a^9 + b^9 + c^9 + d^9 + e^9 + f^9)^3 + a*b*c*d*e*f*(a + b + c + d + e + f)^9"
    " >= 216*(a*b*c*d*e*f)^4*sqrt(a*b*c*d*e*f)"
)
POSITIVE = [f"{name} > 0" for name in "abcdef"]


@pytest.fixture(scope="module")
def ask():
    with Solver(600) as solver:
        yield lambda claim, *facts: solver.decide(
            parse(claim, "m"), [parse(fact, "m") for fact in facts], 30
        )


@pytest.mark.parametrize(
    "question",
    [
        ["p*(1-p) <= 1/4"],
        ["x/x = 1", "x != 0"],
        ["1/(1-x) < 0", "x > 1"],
        ["sqrt(x*y) <= (x+y)/2", "x >= 0", "y >= 0"],
        ["x^(3/2) > x", "x > 1"],
        ["x^0 = 1"],
        ["x^(-2) > 0", "x < 0"],
        ["r^m > 1", "r > 1", "m >= 1"],
        ["m^2 >= m"],
        ["max(x, y) >= min(x, y) + abs(x - y)"],
        ["log(x) < exp(x)", "x > 0"],
        ["x != 0", "1/x > -5"],
    ],
    ids=str,
)
def test_true_claims_are_proved(ask, question):
    assert ask(*question).status == "proved"


@pytest.mark.parametrize(
    "question",
    [["p*(1-p) < 1/4"], ["sqrt(x^2) = x"], ["1/x < 1", "x < 2", "x != 0"], ["m^2 > m", "m > 0"]],
    ids=str,
)
def test_false_claims_come_with_a_real_counterexample(ask, question):
    verdict = ask(*question)
    point = {name: evaluate(value) for name, value in verdict.counterexample.items()}
    assert [holds(parse(text), point) for text in question] == [False] + [True] * len(question[1:])


@pytest.mark.parametrize("claim", ["x/x = 1", "0/x = 0", "sqrt(x)^2 = x", "1/(1/x) = x"])
def test_a_claim_must_be_defined(ask, claim):
    verdict = ask(claim)
    assert (verdict.status, verdict.undefined) == ("refuted", True)


def test_an_irrational_counterexample_is_exact(ask):
    assert str(ask("x^2 + x != 1", "x > 0").counterexample["x"]) == "-1/2 + sqrt(5/4)"
    assert str(ask("x^3 != -2").counterexample["x"]) == "-2^(1/3)"


def test_a_model_of_an_unknown_power_is_no_counterexample(ask):
    assert ask("r^(m+1) = r*r^m", "r > 1").status == "unknown"


def test_the_time_limit_is_hard_and_the_solver_recovers():
    with Solver(600) as solver:
        verdict = solver.decide(parse(HARD), map(parse, POSITIVE), seconds=0.5)
        assert (verdict.status, verdict.reason) == ("unknown", "z3 ran out of time")
        assert solver.witness([parse("p > 1"), parse("p < 0")]).status == "proved"


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_child_outlives_its_parent(ending):
    script = f"""
import signal
from symfm.proof.solver import Solver
from symfm.terms.parser import parse
signal.signal(signal.SIGINT, signal.default_int_handler)
with Solver(60) as solver:
    solver.decide(parse("x = x"))
    question = parse({HARD!r}), [parse(fact) for fact in {POSITIVE!r}]
    print(solver._child.pid, flush=True)
    solver.decide(*question)
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as parent:
        child = int(parent.stdout.readline())
        time.sleep(0.3)
        assert _is_running(child)
        os.kill(parent.pid, ending)
    for _ in range(200):
        if not _is_running(child):
            return
        time.sleep(0.05)
    os.kill(child, signal.SIGKILL)
    pytest.fail("the child kept running")


def _is_running(pid):
    try:
        with open(f"/proc/{pid}/stat") as status:
            return status.read().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False
