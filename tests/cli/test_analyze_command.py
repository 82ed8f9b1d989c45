import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from symfm.cli.app import main

EXAMPLES = Path(__file__).parents[2] / "examples"
NUMBERS = ["--set", "p=3/4", "--set", "k=1", "--set", "δ=0.01"]


@pytest.fixture
def analyze(capsys, tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["analyze", *arguments])
        return stop.value.code, *capsys.readouterr()

    return command


@pytest.mark.parametrize("name", [path.name for path in sorted(EXAMPLES.glob("*.*"))])
def test_every_example_is_analysed_and_fits_the_screen(analyze, name):
    status, out, err = analyze(name, *(["--set", "m=6"] if "family" in name else []))
    assert (status, err) == (0, "")
    assert "Long run" in out and max(map(len, out.splitlines())) <= 120


def test_json_is_all_that_is_printed(analyze):
    status, out, _ = analyze("trapped-counter.toml", *NUMBERS, "--samples", "1e6", "--json")
    found = json.loads(out)
    assert (status, found["spread"], found["error"]) == (0, "6561", "215/16478")
    assert found["error_at_N"]["lower"].startswith(f"{215 / 16478:.15f}"[:-1])


def test_the_text_states_the_range_the_cases_and_the_tightness(analyze):
    assert "holds for 1/2 < p < 1, 0 < δ < 1" in (out := analyze("trapped-counter.toml")[1])
    assert "proved, and tight: spread = γ⁴" in out
    out = analyze("reducible.toml", "--h0", "p", "--h1", "1-p", "--start", "ahead")[1]
    assert "Case III" in out and "when p < 1/2" in out


def test_further_questions_are_shown(analyze):
    asked = ["--cut", "1..2", "--passage", "5", "--limit", "delta", "--order", "1"]
    out = analyze("trapped-counter.toml", *NUMBERS[:4], *asked)[1]
    for expected in "cut around {1, 2}", "steps to reach {5}", "as δ → 0", "error = 1/82":
        assert expected in out


def test_a_large_machine_is_summarised_and_rounding_is_marked(analyze):
    out = analyze("counter-family.toml", "--set", "m=500", *NUMBERS[:2], *NUMBERS[4:])[1]
    assert "488 more states" in out and "≈" in out and len(out.splitlines()) < 60


def test_undecided_exits_with_three_and_gives_the_rest(analyze):
    status, out, _ = analyze("saturating-counter.toml", "--samples", "1e9")
    assert status == 3 and "--set" in out and "proved" in out


def test_a_stopped_solve_still_gives_the_classes(analyze):
    status, out, err = analyze("trapped-counter.toml", "--timeout", "1e-9", "--json")
    assert status == 3 and "--set" in err
    assert json.loads(out)["H1"]["recurrent"] == [["1", "2", "3", "4", "5"]]
    assert "Recurrent: {sun, cloud, rain}" in analyze("weather.csv", "--timeout", "1e-9")[1]


def test_bad_input_exits_with_two_and_writes_nothing(analyze):
    status, out, err = analyze("reducible.toml", "--start", "odd", "-o", "copy.toml")
    assert (status, out) == (2, "") and 'reducible.toml: start: unknown state "odd"' in err
    assert not Path("copy.toml").exists()
    assert "overwrite an input" in analyze("reducible.toml", "-o", "reducible.toml")[2]


def test_a_written_machine_gives_the_same_analysis(analyze):
    files = ["-o", "a.toml", "-o", "a.json", "-o", "a.dot", "-o", "a.H1.pm"]
    first = analyze("trapped-counter.toml", *NUMBERS, "--json", *files)[1]
    assert {analyze(name, "--json")[1] for name in files[1:6:2]} == {first}
    assert "// under H1" in Path("a.H1.pm").read_text()


def test_everyday_machines_import_no_heavy_library():
    script = f"""
import sys
from symfm.cli.app import main
try:
    main(["analyze", {str(EXAMPLES / "trapped-counter.toml")!r}])
finally:
    sys.stderr.write(" ".join(set(sys.modules) & {{"sympy", "scipy", "z3", "jinja2", "pydot"}}))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_long_denominators_are_named_once_and_the_error_is_a_mean(analyze):
    _, out, _ = analyze("trapped-counter.toml")
    assert "α = k(1 − p)³(δ·p + (1 − p))/Z₀\n" in out and "error = (α + β)/2\n" in out
    assert out.count("p⁴ + δ·k·p³(1 − p)") == 2


def test_a_wide_table_comes_in_two_parts(analyze, monkeypatch):
    monkeypatch.setattr("symfm.cli.terminal.width", lambda: 60)
    _, out, _ = analyze("trapped-counter.toml")
    headers = [line.split()[1] for line in out.splitlines() if line.startswith("  state ")]
    assert headers == ["under", "ratio"]


def test_only_json_waits_for_the_cases_of_a_bayes_rule_that_is_not_in_force(analyze):
    _, text, _ = analyze("trapped-counter.toml")
    found = json.loads(analyze("trapped-counter.toml", "--json")[1])
    assert "The Bayes rule may change" in text and "Unknown" not in text
    assert len(found["bayes_error"]) == 4
    assert "The Bayes rule decides" in analyze("trapped-counter.toml", *NUMBERS, "--prior=0.99")[1]
