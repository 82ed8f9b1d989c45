import json
import subprocess
import sys

import pytest

from symfm.cli.app import main

COINS = ["--h0", "3/4", "--h1", "1/4"]


@pytest.fixture
def run(capsys):
    def command(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        return stop.value.code, *capsys.readouterr()

    return command


def test_json_has_the_promised_keys(run):
    status, out, _ = run("bound", *COINS, "--states", 5, "--json")
    expected = dict.fromkeys(("P_star", "alpha_star", "beta_star"), "1/82")
    assert status == 0
    assert json.loads(out).items() >= {**expected, "gamma": "9", "states": 5}.items()
    assert json.loads(out)["attained"] is False


def test_text_marks_what_is_rounded_and_explains_a_tie(run):
    _, out, _ = run("bound", *COINS, "--error", "1/82")
    assert "= 1/244 ≈ 0.00409836" in out and "With 5, it is approached but never reached" in out


def test_bad_input_exits_with_2_and_writes_nothing(run, tmp_path):
    laws = "--h0", "1/2,1/3", "--h1", "1/4"
    status, out, err = run("bound", *laws, "--states", 3, "-o", tmp_path / "a.md")
    assert (status, out) == (2, "") and "sum to 5/6" in err and not list(tmp_path.iterdir())


def test_a_designed_machine_is_analysed_to_the_same_numbers(run, tmp_path):
    laws = "--h0", "cauchy(1,1)", "--h1", "cauchy(-1,1)", "--prior", "0.6"
    files = "-o", tmp_path / "m.toml", "-o", tmp_path / "m.md"
    _, out, _ = run("design", *laws, "--states", 3, "--epsilon", "1e-3", "--json", *files)
    design, analysis = json.loads(out), json.loads(run("analyze", tmp_path / "m.toml", "--json")[1])
    assert all(design[key] == analysis[key] for key in ("error", "alpha", "beta", "H0", "H1"))
    assert "counts as H if" in (tmp_path / "m.md").read_text()


def test_coins_load_no_heavy_library():
    script = (
        "import sys, symfm.cli.app as app\n"
        f"try: app.main(['bound', *{COINS}, '--prior', '1/3', '--states', '4'])\n"
        "finally: print({'sympy', 'numpy', 'networkx', 'jinja2'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "√2" in done.stdout and done.stdout.endswith("set()\n")
