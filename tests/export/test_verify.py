import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from symfm import catalogue
from symfm.cli.verify_view import show_verification
from symfm.export.checking import checkers
from symfm.export.checking import verify as verifying
from symfm.export.checking.checkers import Checker, run_solver
from symfm.proof.recipe import Recipe

SOURCE = """
from symfm import Page, derivation

@derivation("odds", "Odds")
def odds(d: Page) -> None:
    d.parameters("p")
    d.assume("0 < p < 1")
    d.define("r", "p/(1 - p)")
    d.result("r", "p/(1 - p)", d.theorem("Back", "r/(1 + r) = p and r = p/(1 - p)", name="back"))
"""


def trusting(d):
    d.assume("x > 1")
    d.theorem("Earned", "x^2 > 1", name="earned")
    d.theorem("Tainted", "x > 5", by=d.admit("x > 7"), name="tainted")


def without(monkeypatch, *names):
    for name in names:
        missing = replace(getattr(checkers, f"find_{name}")(), version=None)
        monkeypatch.setattr(verifying, f"find_{name}", lambda missing=missing: missing)


def fake(name, program):
    return Checker(name, "1", "", (sys.executable, "-c", program))


@pytest.fixture
def odds(tmp_path):
    (tmp_path / "odds.py").write_text(SOURCE)
    return tmp_path / "odds.py"


def test_the_command_names_who_accepted_each_result(require, odds):
    require("lean")
    require(module="cvc5")
    command = [Path(sys.executable).with_name("symfm"), "derive", odds, "--verify", "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    verified = json.loads(done.stdout)["verified"]
    everyone = ["Lean", "z3", "cvc5"]
    assert verified["status"] == "proved"
    assert verified["derivations"][0]["accepted_by"] == {"back": everyone, "r": everyone}


def test_a_missing_checker_is_named_with_how_to_get_it(monkeypatch, capsys, odds):
    without(monkeypatch, "lean", "cvc5")
    verification = verifying.verify(catalogue.run_file(odds))
    show_verification(verification)
    shown = capsys.readouterr().out
    assert "Lean is not installed. To get it: micromamba install" in shown
    assert "cvc5 is not installed. To get it: pip install cvc5" in shown
    assert verification.rows[0].results == {"back": ("z3",), "r": ("z3",)}
    assert verification.status == "proved"


def test_no_checker_confirms_nothing(monkeypatch, odds):
    without(monkeypatch, "lean", "z3", "cvc5")
    verification = verifying.verify(catalogue.run_file(odds))
    assert verification.status == "unknown"
    assert verification.rows[0].results == {"back": (), "r": ()}


def test_what_rests_on_an_assumed_step_is_not_accepted(monkeypatch):
    without(monkeypatch, "lean", "cvc5")
    verification = verifying.verify([Recipe("t", "T", trusting).run(catalogue.load)])
    assert verification.rows[0].results == {"earned": ("z3",), "tainted": ()}
    assert verification.status == "unknown"


def test_a_theorem_without_a_proof_is_not_accepted(require, monkeypatch, odds):
    require("lean")
    without(monkeypatch, "z3", "cvc5")
    export = verifying.lean_export(derivations := catalogue.run_file(odds))
    text = re.sub(r"exact Checked\.odds\.back.*?\n\n", "sorry\n\n", export.text, flags=re.S)
    monkeypatch.setattr(verifying, "lean_export", lambda _: replace(export, text=text))
    verification = verifying.verify(derivations)
    assert verification.rows[0].results == {"back": (), "r": ()}
    assert verification.complaints == ("Lean: it did not accept every theorem",)


def test_a_silent_lean_accepts_nothing(monkeypatch, odds):
    without(monkeypatch, "cvc5")
    monkeypatch.setattr(verifying, "find_lean", lambda: fake("Lean", "pass"))
    verification = verifying.verify(catalogue.run_file(odds))
    assert verification.rows[0].verdicts["Lean"].status == "rejected"
    assert verification.status == "unknown"


def test_a_solver_that_finds_a_model_is_reported(monkeypatch, odds):
    without(monkeypatch, "lean", "cvc5")
    monkeypatch.setattr(verifying, "find_z3", lambda: fake("z3", "print('label\\nsat\\n' * 99)"))
    verification = verifying.verify(catalogue.run_file(odds))
    assert "z3: sat at odds step 3" in verification.complaints
    assert verification.status == "unknown"


def test_a_solver_that_hangs_is_ended_and_started_again(monkeypatch):
    monkeypatch.setitem(checkers.MAX_QUERY_SECONDS, "z3", 0)
    program = (
        "import sys, time\n"
        "for line in sys.stdin:\n"
        "    print('label', flush=True)\n"
        "    time.sleep(600) if line == 'hang\\n' else print(line, flush=True)"
    )
    queries = ["unsat\n", "hang\n", "sat\n"]
    assert run_solver(fake("z3", program), queries) == ["unsat", "unknown", "sat"]
