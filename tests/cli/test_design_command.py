import json
from pathlib import Path

import pytest

from symfm.cli.app import main
from symfm.cli.unfinished import FILE, resumable

DESIGN = "design", "--h0", "3/4", "--h1", "1/4"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([word for text in arguments for word in text.split()])
        return stop.value.code, *capsys.readouterr()

    return command


@pytest.mark.parametrize("ending", ["toml", "json"])
@pytest.mark.parametrize(
    ("aim", "samples"),
    [
        ("", "--samples 2^22"),
        ("--symmetric", "--samples 100"),
        ("--start middle --deterministic", "--samples 9"),
        ("--deterministic", ""),
        ("--epsilon 1e-3", ""),
        ("", ""),
    ],
)
def test_analyze_reads_the_saved_machine_to_the_same_numbers(run, aim, samples, ending):
    status, out, _ = run(*DESIGN, f"--states 4 {aim} {samples} --json -o m.{ending}")
    designed, analysed = json.loads(out), json.loads(run(f"analyze m.{ending} {samples} --json")[1])
    assert status == 0
    assert {"start", "decide"} <= designed["machine"].keys()
    assert designed.items() >= analysed.items()


def test_text_shows_the_machine_and_its_caveats(run):
    out = " ".join(run(*DESIGN, "--states 3 --samples 512")[1].split())
    assert "3 H₀ stays stays" in out
    for words in "best found", "tuned to N = 512", "after 256", "after 1,024", "unlimited memory":
        assert words in out


def test_reports(run):
    assert run(*DESIGN, "--states 3 --samples 512 -o one.md -o one.tex")[0] == 0
    assert "tuned to N" in Path("one.md").read_text()
    assert run(*DESIGN, "--states 2..3 --samples 0..4 -o all.tex -o all.json")[0] == 0
    assert Path("all.tex").read_text().count(r"\addplot") == 2
    assert len(json.loads(Path("all.json").read_text())["designs"]) == 8


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--states 3 --samples 9 --epsilon 0.1", "choose one aim"),
        ("--states 3 --symmetric", "add --samples"),
        ("--states 3..4", "needs --samples"),
        ("--states 4..3 --samples 9", "a range such as"),
        ("--states 1..1e10 --samples 9", "may hold 100"),
        ("--states 3 --samples -1", "whole number"),
        ("--states 3 --samples many", "not a number"),
        ("--states 3 --samples 9 --start 2", "middle"),
        ("--states 3 --samples 9 --effort 0", "from 1 to 100"),
        ("--states 2..3 --samples 9 -o m.toml", "this command writes"),
    ],
)
def test_bad_input(run, arguments, message):
    status, out, err = run(*DESIGN, arguments)
    assert (status, out) == (2, "") and message in err


def test_an_interrupted_sweep_resumes_and_spares_other_saved_work(run, monkeypatch):
    from symfm.automata.problem import Problem
    from symfm.design import finite

    with pytest.raises(KeyboardInterrupt), resumable("") as (finished, _):
        finite.design_sweep(Problem.of("3/4", "1/4"), [3], [8, 16, 32], finished=finished)
        raise KeyboardInterrupt
    monkeypatch.setattr(finite, "search", None)
    status, out, _ = run(*DESIGN, "--states 3 --samples 8..16")
    assert status == 0 and "0.137136" in out
    assert len(json.loads(FILE.read_text())["machines"]) == 1
    assert run(*DESIGN, "--states 3 --samples 32 --samples 0")[0] == 0
    assert not FILE.exists()


def test_a_strange_file_of_that_name_is_left_alone(run):
    FILE.write_text("mine")
    status, _, err = run(*DESIGN, "--states 2..3 --samples 4")
    assert status == 2 and "move it away" in err and FILE.read_text() == "mine"


def test_rerun(run):
    status, out, _ = run("rerun --states 3 --samples 16 -o rerun.json")
    assert status == 0 and out.count("Numerical evidence") == out.count("Exact:") == 5
    saved = json.loads(Path("rerun.json").read_text())
    assert [figure["number"] for figure in saved["figures"]] == [1, 2, 3]
    assert run("rerun --states 2")[0] == 2
