import re
import subprocess
from collections import Counter

from symfm import catalogue
from symfm.export.checking.checkers import find_cvc5, find_z3, run_solver
from symfm.export.smt import hints as smt_hints
from symfm.export.smt.script import smt_file, smt_queries
from symfm.proof.recipe import Recipe
from symfm.terms.tree import ForAll
from symfm.terms.walk import subterms


def own(d):
    d.integers("m")
    d.functions("f")
    d.assume("0 < p < 1 and exp2 > 1 and m >= 2")
    d.define("r", "p/(1 - p)")
    odds = d.show("r/(1 + r) = p")
    d.show("exp2^m*r/(1 + r) < exp2^m", by=odds)
    d.assume("forall i in 1..m: f(i) > 7")
    d.show("forall i in 1..m: f(i)/p > 7")


def mine():
    derivation = Recipe('odd"name', "Mine", own).run(catalogue.load)
    assert derivation.status == "proved"
    return derivation


def test_every_step_is_unsat_for_one_solver_and_sat_for_neither(require, capsys):
    require(module="cvc5")
    derivations = list(catalogue.load_all(catalogue.names()))
    queries = smt_queries(derivations)
    plain = {
        step
        for derivation in derivations
        for step in derivation.steps
        if step.kind in ("step", "theorem")
        and not any(isinstance(node, ForAll) for node in subterms(step.claim))
    }
    assert plain <= {query.step for query in queries}
    answers = {
        solver.name: run_solver(solver, [query.text for query in queries])
        for solver in (find_z3(), find_cvc5())
    }
    with capsys.disabled():
        print(f"\n{len(queries)} queries:", {x: dict(Counter(y)) for x, y in answers.items()})
    failing = [
        (query.label, said)
        for query, *said in zip(queries, *answers.values(), strict=True)
        if "unsat" not in said or not set(said) <= {"unsat", "unknown"}
    ]
    assert failing == []


def test_the_file_runs_as_it_is(tmp_path):
    (tmp_path / "steps.smt2").write_text(text := smt_file([mine()]))
    command = [find_z3().command[0], "-t:5000", tmp_path / "steps.smt2"]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split("\n")
    assert [line.strip('"') for line in said[-7:-1]] == [
        part for number in (3, 4, 6) for part in (f"odd_name step {number}", "unsat")
    ]
    assert re.search(r"\(assert \(not \(and .*\(distinct \(\+ 1.0 r!\d\) 0.0\)", text)


def test_a_false_claim_is_sat_despite_its_hints():
    texts = [query.text for query in smt_queries([mine()]) if query.step]
    assert all("; Hints" in text for text in texts)
    # Deny the opposite of each claim, and then the claim without what it was given.
    opposite = [re.sub(r"^\(assert \(not (.*)\)\)$", r"(assert \1)", x, flags=re.M) for x in texts]
    bare = [re.sub(r"^\(assert .* ; .*$", "", text, flags=re.M) for text in texts]
    assert run_solver(find_z3(), opposite + bare) == ["sat"] * 6


def test_a_false_truth_is_caught(monkeypatch):
    monkeypatch.setitem(smt_hints.TRUTHS, "inverse_sign", ("a", "(> (/ 1 a) 0)"))
    queries = smt_queries([])
    said = run_solver(find_z3(), [query.text for query in queries])
    assert [x.label for x, word in zip(queries, said, strict=True) if word != "unsat"] == [
        "truth inverse_sign"
    ]
