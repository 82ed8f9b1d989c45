import json
import shutil
import subprocess
from pathlib import Path

import pytest

import symfm
from symfm.cli.app import main
from symfm.terms.evaluate import evaluate

EXAMPLES = Path(__file__).parents[2] / "examples"
LAWS = 'states = "m"\nH0 = { H = "3/4", T = "1/4" }\nH1 = { H = "1/4", T = "3/4" }\n'
COUNTER = LAWS + 'on = { H = { i = "i+1" }, T = { i = "i-1" } }\n'
STOPPING = LAWS + 'on = { H = { 1 = 1, i = "i+1" }, T = { m = "m", i = "i-1" } }'


@pytest.fixture
def analyze(capsys, tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    Path("counter.toml").write_text(COUNTER)

    def command(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["analyze", *arguments])
        return stop.value.code, *capsys.readouterr()

    return command


def test_json_formulas_read_back_and_match_one_member(analyze):
    status, out, _ = analyze("counter.toml", "--json")
    found = json.loads(out)
    member = ["--set", "m=7", "--set", "t=2", "--decide", "H1=1..t", "--json"]
    one = json.loads(analyze("counter.toml", *member)[1])
    assert (status, found["spread_check"], found["tight"]) == (0, "proved", True)
    assert found["decide"] == {"H0": ["t + 1..m"], "H1": ["1..t"]}
    assert (found["bayes_threshold"], found["bayes_below"]) == ("(m + 1)/2", "H1")
    for key in "gamma", "spread", "spread_bound", "alpha", "beta", "error", "P_star":
        assert str(evaluate(symfm.parse(found[key]), {"m": 7, "t": 2})) == one[key]


def test_a_parameter_can_be_tied_to_m(analyze):
    tied = ["--set", "delta=1/m", "--set", "p=3/4", "--json"]
    error = symfm.parse(json.loads(analyze("counter-family.toml", *tied)[1])["error"])
    one = symfm.analyze("counter-family.toml", {"m": 7, "delta": "1/7", "p": "3/4"})
    assert evaluate(error, {"m": 7, "t": 3}) == one.error


def test_every_output_is_written(analyze):
    endings = ".tex", ".md", ".sty", ".lean", ".smt2"
    assert analyze("counter.toml", *(x for end in endings for x in ("-o", f"proof{end}")))[0] == 0
    assert "counter-family.error" in Path("proof.sty").read_text()
    assert all(Path(f"proof{end}").stat().st_size for end in endings)


def test_lean_accepts_a_machine_that_stops(analyze, require):
    lean, values = require("lean"), ["--set", "p0=2/3", "--set", "p1=1/4"]
    assert analyze("sequential-test.toml", *values, "-o", "Proof.lean")[0] == 0
    done = subprocess.run([lean, "Proof.lean"], capture_output=True, text=True, timeout=600)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (LAWS + 'on = { H = { i = "i+2" }, T = { i = "i-1" } }', [], "must all be to a neighbour"),
        (LAWS + 'on = { H = { i = "m" }, T = { i = 1 } }', [], "--set m=9"),
        (LAWS + 'on = { H = { i = "i+1" }, T = { i = "i-9" } }', [], "past the limit of 6"),
        (LAWS + 'on.H = { i = { "i+1" = "1/i" } }\non.T = { i = "i-1" }', [], "the state i"),
        (LAWS + 'on = { H = { i = "i+1" }, X = { i = "i-1" } }', [], "X"),
        (LAWS + 'on = { H = { i = { "i+1" = 2 } } }', [], "on.H"),
        (COUNTER + 'assume = "m > 500"', [], "allows no m"),
        (COUNTER, ["--decide", "H1=2..t"], "cut the states in two"),
        (COUNTER, ["--decide", "H1=1..t,t+1..m-2"], "cut the states in two"),
        (COUNTER, ["--decide", "H1=1..m"], "no m gives"),
        (STOPPING, ["--decide", "H1=1..m"], "different hypotheses"),
        (STOPPING, ["--decide", "H1=1..m/5"], "different hypotheses"),
        (STOPPING, ["--start", "1"], "start: no m gives"),
        (LAWS + 'on = { H = { i = "i+1" }, T = { i = "i-1", 2 = 2 } }', [], "must lead to every"),
        (COUNTER, ["--decide", "1..t"], "name a hypothesis"),
        (COUNTER, ["--decide", "H1=1..t", "--set", "m=4"], "--set t=2"),
        (COUNTER, ["--set", "x=1"], "--set x"),
        (COUNTER, ["--samples", "10"], "--samples is for one machine"),
        (COUNTER, ["-o", "machine.pm"], "machine.pm"),
    ],
)
def test_refusals_say_why(analyze, text, options, message):
    Path("other.toml").write_text(text)
    status, out, err = analyze("other.toml", *options)
    assert (status, out) == (2, "")
    assert message in " ".join(err.split())


def test_running_out_of_time_is_undecided(analyze):
    assert analyze("counter-family.toml", "--timeout", "0.05")[0] == 3


def citing(claim):
    @symfm.derivation("mine", "Mine")
    def mine(d):
        counter = symfm.analyze("counter.toml", decide={"H1": 1}).on(d)
        d.show(claim, by=counter["alpha"])

    return symfm.derive(mine)


def test_a_derivation_can_cite_a_family_but_not_for_a_false_claim(analyze):
    true = citing("alpha = 2/(3^m - 1)")
    assert (true.status, true.trusts) == ("proved", [])
    assert true.steps[-1].example
    assert citing("alpha = 1/(3^m - 1)").status == "refuted"


def test_the_law_rests_on_the_balance_equations_alone(analyze):
    proof = symfm.analyze("counter.toml").derivation
    on_the_law = {str(x) for x in proof["law-0"].theorem.hypotheses if "mu0" in str(x)}
    assert on_the_law == {str(proof["balance-0"].claim), "sum(mu0(i), i, 1, m) = 1"}
    assert "^" not in "".join(on_the_law)
