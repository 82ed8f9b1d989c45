from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest

from symfm.automata.analysis import analyze
from symfm.design import conjectures, refutations
from symfm.design.rerun import rerun_paper
from symfm.export.results.searches import rerun_files
from symfm.export.style import Style


@pytest.fixture(scope="module")
def rerun():
    return rerun_paper(4, 512)


def curve(rerun, number, name, source):
    curves = rerun.figures[number - 1].curves
    (found,) = (each for each in curves if (each.name, each.source) == (name, source))
    return {samples: float(value) for samples, value in found.points.items()}


def test_the_first_figure_tends_to_symmetry_until_an_end_absorbs(rerun):
    first, last = curve(rerun, 1, "p12(H)", "paper"), curve(rerun, 1, "p32(T)", "paper")
    assert abs(first[512] / last[512] - 1) < 0.03 < 0.2 < abs(first[16] / last[16] - 1)
    better = curve(rerun, 1, "p32(T)", "best found")
    assert better[128] > 0 == better[256]


def test_the_third_figure_is_ordered(rerun):
    unlimited = curve(rerun, 3, "unlimited", "paper")
    paper, best = (curve(rerun, 3, "m = 4", source) for source in ("paper", "best found"))
    assert list(paper) == [2**power for power in range(10)]
    assert all(unlimited[n] <= best[n] <= paper[n] for n in paper)
    assert best[512] < 1 / 28 < paper[512]


def test_verdicts_keep_proof_apart_from_evidence(rerun):
    found = [(each.status, each.evidence.leans) for each in rerun.verdicts]
    assert found == [
        ("refuted", "for"),
        ("unknown", "for"),
        ("refuted", "against"),
        ("refuted", "against"),
        ("refuted", "mixed"),
    ]


def test_witnesses_have_the_stated_errors(rerun):
    refuted = (each["exact_refutation"] for each in rerun.to_json()["conjectures"])
    witnesses = [witness for each in refuted if each for witness in each["witnesses"]]
    assert len(witnesses) == 4
    for witness in witnesses:
        again = analyze(witness["machine"], samples=witness["samples"])
        assert again.error_at_N.as_json() == witness["error_at_N"]


def test_a_better_machine_alone_refutes_nothing(rerun, monkeypatch):
    monkeypatch.setattr(conjectures, "REFUTERS", {})
    worse = {(4, 256): rerun.symmetric[4, 256]}
    verdicts = conjectures.verdicts(rerun.symmetric, rerun.middle, rerun.free, worse)
    assert {each.status for each in verdicts} == {"unknown"}
    assert verdicts[1].evidence.leans == "against"


def test_refuters_fail_where_the_conjectures_hold(monkeypatch):
    monkeypatch.setattr(refutations, "_MOST_BOXES", 400)
    assert refutations.refute_symmetry([2]) is None
    assert refutations.refute_monotony(5, 7) is None
    assert refutations.refute_inward_randomisation(16) is None


def test_the_majority_argument_needs_an_optimal_witness_and_no_rival():
    witness = refutations._head_counter(3, start=0)
    every = product(product(range(3), repeat=3), product(range(3), repeat=3), [1])
    assert not refutations._beats_all(witness, every)
    assert not refutations._beats_all(replace(witness, task=replace(witness.task, samples=5)), [])


def test_box_bounds_never_pass_a_level_that_a_machine_reaches(rerun, monkeypatch):
    monkeypatch.setattr(refutations, "_MOST_BOXES", 2000)
    reached = rerun.symmetric[3, 16].error.upper
    assert not refutations._all_err_more(reached, 16, up=1, down=1)
    assert refutations._all_err_more(reached * Fraction(7, 10), 16, up=1, down=1)


def test_documents_hold_figures_and_verdicts(rerun, tmp_path):
    makers = rerun_files(rerun, Style())
    assert makers[".tex"](tmp_path / "r.tex").count(r"\begin{axis}") == 3
    text = makers[".md"](tmp_path / "r.md")
    assert "Conjecture 4" in text and "0.02272" in text


def test_the_pdf_compiles(rerun, tmp_path, require):
    require("pdflatex")
    assert rerun_files(rerun, Style())[".pdf"](tmp_path / "r.pdf").startswith(b"%PDF")


def test_the_picture_names_its_curves(rerun, tmp_path, require):
    require(module="matplotlib")
    assert b"unlimited" in rerun_files(rerun, Style())[".svg"](tmp_path / "r.svg")
