import json
import subprocess
from fractions import Fraction

import pytest

from symfm import analyze, bound
from symfm.automata.problem import Problem
from symfm.cli.app import main
from symfm.errata import thesis
from symfm.errata.boxes import errs_more
from symfm.errata.check import errata
from symfm.errata.entries import ERRATA
from symfm.errata.facts import computed, counter, proved


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["errata", *arguments])
        return stop.value.code, *capsys.readouterr()

    return command


def witness(name):
    return " ".join(each["text"] for each in errata([name])[0].to_json()["witness"])


def test_every_witness_checks(run):
    status, out, _ = run("--json")
    found = json.loads(out)["errata"]
    assert status == 0
    assert [each["name"] for each in found] == [erratum.name for erratum in ERRATA]
    assert {each["status"] for each in found} == {"proved"}
    assert {each["kind"] for each in found} == {"false", "missing hypothesis", "approximation"}
    assert all(each["where"] and each["printed"] and each["correct"] for each in found)
    assert "$" not in out


@pytest.mark.parametrize(
    ("name", "figures"),
    [
        ("minimum-of-three", ["-2/25", "1/10"]),
        ("example-1c", ["1150", "0.119623"]),
        ("closed-traps", ["1/4", "5/26"]),
        ("uniqueness", ["(3*delta + 1)/(6*delta + 10)"]),
        ("limit", ["0.0955494", "0.0758425"]),
        ("trap-range", ["k_star = 5"]),
        ("conjecture-0", ["5/32"]),
        ("example-1a", ["1/122"]),
    ],
)
def test_the_figures(name, figures):
    assert all(figure in witness(name) for figure in figures)


def test_the_cauchy_figures_are_the_bounds():
    found = bound(Problem.of("cauchy(1,1)", "cauchy(-1,1)"), 2)
    assert f"gamma = {found.gamma}," in witness("example-3")
    assert f"P_star = {found.P_star}." in witness("example-3")
    assert not found.attained


def test_a_false_witness_fails(run, monkeypatch):
    assert not proved("", "x > 1 -> 1/(1 + x)^2 > 1/(1 + x^2)").checked
    assert not proved("", "x/x = 1").checked
    monkeypatch.setattr(thesis, "trap_range", lambda: [computed("No.", "k > 1", k=1)])
    status, out, _ = run("trap-range")
    assert status == 3
    assert "FAILED" in out


@pytest.mark.parametrize(("states", "symmetric"), [(3, False), (4, True)])
def test_branch_and_bound_brackets_the_least_error(states, symmetric):
    inner, traps = [1] * (states - 2), [Fraction(n, 40) for n in range(2, 13)]
    pairs = [(a, b) for a in traps for b in traps if a == b or not symmetric]

    def bayes(a, b):
        found = analyze(counter([a, *inner], [*inner, b]), samples=64)
        laws = zip(found.H0.law_at_N.values(), found.H1.law_at_N.values(), strict=True)
        return sum(min(x.upper, y.upper) for x, y in laws) / 2

    least = min(bayes(*pair) for pair in pairs)
    assert errs_more(states, 64, least * Fraction(9, 10), symmetric=symmetric)
    assert not errs_more(states, 64, least, symmetric=symmetric)


def test_the_text_keeps_kinds_apart_and_fits(run):
    status, out, _ = run()
    assert status == 0
    assert out.index("False as printed") < out.index("[limit]") < out.index("True with a further")
    assert "$" not in out
    assert max(map(len, out.splitlines())) <= 100


def test_an_unknown_name(run):
    status, out, err = run("example-9")
    assert (status, out) == (2, "")
    assert "there is no erratum example-9" in err


def test_reports(run, require, tmp_path):
    require("pdflatex")
    assert run("-o", "e.pdf", "-o", "e.md")[0] == 0
    assert (tmp_path / "e.pdf").read_bytes().startswith(b"%PDF")
    assert (tmp_path / "e.md").read_text().count("\n### ") == len(ERRATA)


def test_lean_accepts_the_witnesses(run, require):
    lean = require("lean")
    assert run("-o", "e.lean")[0] == 0
    done = subprocess.run([lean, "e.lean"], capture_output=True, text=True, timeout=600)
    assert (done.returncode, done.stdout) == (0, "")
