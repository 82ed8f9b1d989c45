import re

import pytest

from symfm import catalogue, kernel
from symfm.automata.analysis import analyze
from symfm.errors import InputError
from symfm.export.checking.checkers import LEAN_AXIOMS, find_lean, run_lean
from symfm.export.lean import machine as machines
from symfm.export.lean.claims import Claim, lean_claims
from symfm.export.lean.derivations import lean_export
from symfm.export.lean.machine import lean_machine
from symfm.proof.recipe import Recipe
from symfm.proof.search.prover import Prover
from symfm.terms.parser import parse

FORBIDDEN = (
    r"\b(sorry|admit|axiom|native_decide|unsafe|import|macro|notation|elab|implemented_by)\b"
)
COUNTER = {
    "states": ["low -/ sorry /-", "mid", "high"],
    "H0": {"H": "3/4", "T": "1/4"},
    "H1": {"H": "1/4", "T": "3/4"},
    "on": {
        "H": {"low -/ sorry /-": "mid", "mid": "high"},
        "T": {"mid": "low -/ sorry /-", "high": "mid"},
    },
    "start": "mid",
}
ABSORBING = COUNTER | {"on": {"H": {"mid": "high"}, "T": {"mid": "low -/ sorry /-"}}}


def code(text):
    return re.sub(r"/-.*?-/", "", text, flags=re.S)


def statement(text, name):
    return " ".join(text.split("## Results")[1].split(f"theorem {name} ")[1].split(":=")[0].split())


def test_lean_accepts_every_derivation(require):
    require("lean")
    derivations = list(catalogue.load_all(catalogue.names()))
    export = lean_export(derivations)
    proved = [x for each in derivations for x in each.steps if x.kind in ("step", "theorem")]
    assert set(export.theorems) == set(proved)
    assert not re.search(FORBIDDEN, code(export.text))
    assert "No witness:" not in export.text
    assert "(trusted" not in export.text

    names = {*export.theorems.values(), *export.witnesses}
    run = run_lean(find_lean(), export.text, sorted(names))
    assert run.errors == []
    assert set(run.axioms) == names
    assert all(axioms <= LEAN_AXIOMS for axioms in run.axioms.values())


def own(d):
    d.integers("m", "fun")
    d.functions("at")
    d.assume("gamma > 1 and m >= 2", name="range")
    d.assume("0 < pi0 < 1")
    root = d.theorem(
        "Closing -/ sorry /- it", "sqrt(gamma^(m - 1)) > 1", name="end", covers="H69:30"
    )
    d.show("pi0*gamma^((m - 1)/2) > pi0", by=root, name="half")
    with d.case("K > lambda", "lambda > Int"):
        line = d.assume("forall fun in 1..m: at(fun) = K*fun")
        d.show("at(1) > Int", by=line, name="sum")
    with d.case("gamma < 0", contrary=True):
        absurd = d.show("false")
    d.show("gamma >= 0", by=absurd, name="sign")
    d.show("exp(gamma) > 2", by=d.law("exp_tangent", x="gamma"), name="growth")
    with d.case("x^2 = 2"):
        d.show("x^4 = 4", name="irrational")
    d.show("gamma > 5", by=d.admit("gamma > 7"), name="tainted")
    d.show("pi0 > 2")


def test_a_users_derivation(require):
    require("lean")
    export = lean_export([Recipe("2nd try", "Mine -/", own).run(catalogue.load)])
    text = export.text
    assert statement(text, "x2nd_try.end") == (
        "{K : Type} [OrderedField K] (γ s : K) (m : Int) (h_range : γ > 1 ∧ m ≥ 2) "
        "(s_root : s ≥ 0 ∧ s ^ 2 = γ ^ (m - 1)) : s > 1"
    )
    assert "H69 equation 30" in text
    assert statement(text, "x2nd_try.half").endswith(": π₀ * s > π₀")
    assert "rpow" not in statement(text, "x2nd_try.half")
    assert "(real_laws : RealLaws exp log rpow)" in statement(text, "x2nd_try.growth")
    assert "(trusted :" in statement(text, "x2nd_try.tainted")
    assert "False" not in text.split("## Results")[1]
    assert "The derivation stops here" in text
    assert {step.name for step in export.unwitnessed} == {"growth", "irrational"}
    assert not re.search(FORBIDDEN, code(text))

    wrong = "theorem Symfm.wrong : ∃ γ : Rat, γ > 1 := ⟨1, by decide +kernel⟩\n"
    names = [*export.theorems.values(), *export.witnesses]
    run = run_lean(find_lean(), text + wrong, [*names, "Symfm.wrong"])
    assert all(map(run.accepts, names))
    assert not run.accepts("Symfm.wrong")
    assert len(run.errors) == 1


def theorems(text):
    return [f"Symfm.{name}" for name in re.findall(r"^theorem (\S+)", text, re.M)]


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        (COUNTER, ["error μ0 μ1 = 5/26", "= 81", "spread p0 p1 ^ (m - 1)", "error_at_N"]),
        (ABSORBING, ["error μ0 μ1 = 1/4", "spread p0 p1 ^ (m - 2)", "IsAbsorption"]),
        (COUNTER | {"H0": {"H": "1", "T": "0"}}, ["¬ SameSupport p0 p1"]),
    ],
)
def test_a_machine(require, model, expected):
    require("lean")
    text = lean_machine(analyze(model, samples=6))
    assert all(part in text for part in expected)
    assert not re.search(FORBIDDEN, code(text))
    run = run_lean(find_lean(), text, theorems(text))
    assert run.errors == []
    assert all(map(run.accepts, theorems(text)))


@pytest.mark.parametrize(
    ("model", "right", "wrong", "failing"),
    [
        (COUNTER, "[1/13, 3/13, 9/13]", "[2/13, 2/13, 9/13]", "balance0"),
        (COUNTER, "= 5/26", "= 5/27", "long_run_error"),
        (COUNTER, "^ (m - 1)", "^ (m - 2)", "spread_bound"),
        (
            ABSORBING,
            "μ0 : List Rat := [1/4, 0, 3/4]",
            "μ0 : List Rat := [1/2, 0, 1/2]",
            "absorbed0_1",
        ),
    ],
)
def test_a_corrupted_machine_fails(require, model, right, wrong, failing):
    require("lean")
    text = lean_machine(analyze(model))
    assert right in text
    run = run_lean(find_lean(), text.replace(right, wrong), theorems(text))
    assert run.accepts("Symfm.well_formed")
    assert not run.accepts(f"Symfm.{failing}")


def test_a_chain_with_two_classes_and_no_start(require):
    require("lean")
    text = lean_machine(analyze([["1", "0", "0"], ["1/3", "1/3", "1/3"], ["0", "0", "1"]]))
    assert {"Symfm.balance_1", "Symfm.balance_2"} <= set(theorems(text))
    assert run_lean(find_lean(), text, []).errors == []


def test_a_machine_needs_numbers_and_a_modest_size(monkeypatch):
    with pytest.raises(InputError, match="--set"):
        lean_machine(analyze(COUNTER | {"H0": {"H": "p", "T": "1-p"}}))
    monkeypatch.setattr(machines, "MAX_STATES", 2)
    with pytest.raises(InputError, match="limited to 2 states"):
        lean_machine(analyze(COUNTER))


def test_single_claims(require):
    require("lean")
    claims = [
        Claim("sum", "Rational.", parse("sum(1/2^i, i, 1, 3) = 7/8 and min(1/3, 1/2) < 2^(-1)")),
        Claim("root", "With a root.", Prover().prove(parse("17 + 12*sqrt(2) > 33.9"), [])),
        Claim("law", "In general.", kernel.law("square")),
        Claim("counter", "A machine.", analyze(COUNTER)),
    ]
    names = [f"Symfm.claim.{name}" for name in ("sum'", "root", "law", "counter.long_run_error")]
    run = run_lean(find_lean(), lean_claims(claims), names)
    assert run.errors == []
    assert all(map(run.accepts, names))
    with pytest.raises(ValueError, match="is false"):
        lean_claims([Claim("no", "", parse("1/3 > 1/2"))])
