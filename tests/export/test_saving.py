import pytest

from symfm import InputError, Problem, analyze, bound, derivation, derive, epsilon_design, load
from symfm.cli.app import main
from symfm.export.saving import save

PROBLEM = Problem.of("ok=0.7,slow=0.2,fail=0.1", "ok=0.3,slow=0.3,fail=0.4", "0.8")


def test_python_writes_what_the_command_writes(tmp_path):
    files = [tmp_path / name for name in ("a.toml", "a.md", "a.tex", "a.dot")]
    design = epsilon_design(PROBLEM, 4)
    save(design, *files)
    assert load(files[0]) == design.machine
    problem = [f"--{name}={value}" for name, value in PROBLEM.to_json().items()]
    with pytest.raises(SystemExit) as stop:
        main(["design", *problem, "--states=4", "--check", *(f"--output={x}" for x in files)])
    assert stop.value.code == 0


def test_a_chain_and_its_analysis_give_the_same_file(tmp_path):
    chain = load([["1-a", "a"], ["1/2", "1/2"]])
    save(chain, tmp_path / "a.json")
    save(analyze(chain), str(tmp_path / "b.json"))
    assert (tmp_path / "a.json").read_text() == (tmp_path / "b.json").read_text()
    assert analyze(tmp_path / "a.json").to_json() == analyze(chain).to_json()


def test_nothing_is_written_if_one_file_cannot_be(tmp_path):
    with pytest.raises(InputError, match=r"a\.toml: this can be written as \.tex"):
        save(bound(PROBLEM, 4), tmp_path / "a.md", tmp_path / "a.toml")
    assert not list(tmp_path.iterdir())


def test_only_a_derivation_that_holds_is_written(tmp_path):
    def proof(claim):
        return derive(derivation("mine", "Mine")(lambda d: d.show(claim)))

    with pytest.raises(InputError, match="failed"):
        save(proof("x^2 > 0"), tmp_path / "a.md")
    save(proof("x^2 >= 0"), tmp_path / "b.md")
    assert [path.name for path in tmp_path.iterdir()] == ["b.md"]
