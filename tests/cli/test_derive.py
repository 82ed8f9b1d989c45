import json
from fractions import Fraction

import pytest

from symfm.cli.app import main
from symfm.terms.evaluate import evaluate
from symfm.terms.parser import parse

MINE = '''
from symfm import derivation

print("loading")

@derivation("mine", "A coin's variance")
def mine(d):
    """The variance $p*(1 - p)$ is greatest for a fair coin."""
    d.parameters("p")
    d.assume("0 <= p <= 1")
    step = d.%s
    d.result("variance", "p*(1 - p)", by=step)
'''
TRUE_STEP = 'show("p*(1 - p) <= 1/4", "complete the square")'


@pytest.fixture
def derive(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, step=TRUE_STEP):
        (tmp_path / "mine.py").write_text(MINE % step)
        with pytest.raises(SystemExit) as stop:
            main(["derive", *arguments])
        return stop.value.code, *capsys.readouterr()

    return run


def test_the_terminal_shows_mathematics_within_its_width(derive):
    status, out, _ = derive("error-bound")
    assert status == 0
    assert "P* = (2√(π₀·π₁·γ^(m−1)) − 1)/(γ^(m−1) − 1)" in out
    assert "[H69 (23)]" in out
    assert max(map(len, out.splitlines())) <= 100


@pytest.mark.parametrize(("prior", "least"), [("1/2", "1/10"), ("99/100", "1/100")])
def test_set_keeps_the_one_case_that_holds(derive, prior, least):
    status, out, _ = derive("error-bound", "--json", "--set=γ=9", "--set=m=3", f"--set=pi0={prior}")
    (case,) = json.loads(out)["derivations"][0]["results"]["P_star"]
    assert (status, evaluate(parse(case["value"]))) == (0, Fraction(least))


def test_a_result_comes_with_what_it_depends_on(derive):
    found = json.loads(derive("counter", "--json")[1])["derivations"]
    assert found[0]["name"] == "counter"
    assert "flow-balance" in [each["name"] for each in found[1:]]
    assert "H69:33" in found[0]["covers"]


def test_the_list_says_where_each_number_is(derive):
    found = json.loads(derive("flow-balance", "--list", "--json")[1])
    (entry,) = (entry for entry in found["coverage"] if entry["number"] == "H69:14")
    assert "H69:14" in found["derivations"][0]["steps"][entry["step"] - 1]["covers"]
    assert f"proved flow-balance, step {entry['step']}" in " ".join(
        derive("flow-balance", "--list")[1].split()
    )


def test_what_a_users_file_prints_stays_out_of_the_json(derive):
    status, out, err = derive("mine.py", "--json", "--set", "p=1/3")
    assert (status, err) == (0, "loading\n")
    assert json.loads(out)["derivations"][0]["results"]["variance"][0]["value"] == "2/9"


def test_a_false_step_names_its_line_and_keeps_the_old_file(derive, tmp_path):
    (tmp_path / "a.md").write_text("old")
    status, out, _ = derive("mine.py", "-o", "a.md", step='show("p*(1 - p) <= 1/5")')
    assert (status, (tmp_path / "a.md").read_text()) == (1, "old")
    assert "mine.py:11: this step is false" in out
    assert "Counterexample: p = " in out


def test_an_assumed_step_is_marked_everywhere(derive, tmp_path):
    step = 'admit("p*(1 - p) <= 1/4")'
    status, _, _ = derive("mine.py", "-o", "a.md", "-o", "a.tex", "-o", "a.sty", step=step)
    assert status == 3
    assert "NOT PROVED" in derive("mine.py", step=step)[1]
    for name in ("a.md", "a.tex", "a.sty"):
        assert "NOT PROVED" in (tmp_path / name).read_text()


def test_check_notices_a_changed_derivation(derive):
    files = ("mine.py", "--fragment", "-o", "a.tex", "-o", "a.sty")
    assert derive(*files, "--check")[0] == 1
    assert derive(*files)[0] == derive(*files, "--check")[0] == 0
    status, _, err = derive(*files, "--check", step='show("p*(1 - p) <= 1/3")')
    assert status == 1
    assert "a.tex is stale" in err


def test_a_renamed_symbol_is_gone_from_the_documents(derive, tmp_path):
    derive("error-bound", "--rename", "γ=Λ", "-o", "a.tex", "-o", "a.md", "-o", "a.sty")
    for name in ("a.tex", "a.md", "a.sty"):
        text = (tmp_path / name).read_text()
        assert r"\Lambda^{m-1}" in text
        assert r"\gamma" not in text


def test_an_own_template_can_replace_one_block(derive, tmp_path):
    (tmp_path / "appendix.md.j2").write_text(
        '<% extends "symfm/appendix.md.j2" %><% block introduction %>Read on.<% endblock %>'
    )
    derive("mine.py", "--templates", ".", "-o", "a.md")
    text = (tmp_path / "a.md").read_text()
    assert "Read on." in text
    assert "complete the square" in text
    assert "Each numbered line" not in text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("error-bond", "there is no derivation error-bond"),
        ("absent.py", "no such file"),
        ("mine.py ./mine.py", "two derivations are named mine"),
        ("mine.py --set q=1", "the parameters are p"),
        ("mine.py --set p=2", "no result at these values"),
        ("mine.py -o mine.py", "overwrite an input"),
        ("mine.py --check", "name them with -o"),
        ("mine.py --rename q=r", "no symbol has that name"),
        ("error-bound --rename alpha=beta", "look alike"),
    ],
)
def test_bad_input_is_refused_with_its_cause(derive, arguments, cause):
    status, out, err = derive(*arguments.split())
    assert (status, out) == (2, "")
    assert cause in err
