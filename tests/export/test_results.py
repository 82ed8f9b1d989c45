import re
import subprocess
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import pytest

from symfm.algebra.field import Field
from symfm.automata.analysis import analyze
from symfm.automata.loading import load
from symfm.automata.problem import Problem
from symfm.automata.results import readable
from symfm.design.bound import bound
from symfm.design.epsilon import epsilon_design
from symfm.errors import InputError
from symfm.export.results import contents as results
from symfm.export.results.blocks import Chart, Diagram, Formula, Table
from symfm.export.results.contents import contents, result_files
from symfm.export.results.glossary import Glossary
from symfm.export.style import Style
from symfm.terms.evaluate import evaluate
from symfm.terms.parser import parse
from symfm.terms.tree import Sym

NAMES = ["a_b%", r"\input{x}", '$x$ "é"', "]]|<b>"]
ODD = {
    "states": NAMES,
    "start": NAMES[2],
    "H0": {"a#": "1/2", "b,}": "1/2"},
    "H1": {"a#": "1", "b,}": "0"},
    "on": {
        "a#": {
            NAMES[2]: {NAMES[0]: "1/3", NAMES[3]: "1/5"},
            NAMES[0]: NAMES[1],
            NAMES[1]: NAMES[0],
        },
        "b,}": {NAMES[3]: NAMES[0]},
    },
}
COUNTER = {
    "states": 4,
    "assume": ["p > 1/2"],
    "H0": {"H": "p", "T": "1 - p"},
    "H1": {"H": "1 - p", "T": "p"},
    "on": {"H": {1: {2: "delta"}, 2: 3, 3: 4}, "T": {2: 1, 3: 2, 4: {3: "k*delta"}}},
}
COINS = Problem.of("3/4", "1/4")
RECORDS = {
    "odd names": lambda: analyze(ODD, samples=10**6, cuts=[NAMES[:1]], passages=[NAMES[:1]]),
    "parameters": lambda: analyze(COUNTER, limits=["delta"], order=1),
    "chain with no start": lambda: analyze([[1, 0, 0], ["a", "1 - a - b", "b"], [0, 0, 1]]),
    "bound": lambda: bound(COINS, 10**6, alpha="0.01"),
    "big design": lambda: epsilon_design(Problem.of("0.6", "0.4", "0.3"), 90),
    "one state": lambda: epsilon_design(COINS, 1),
}


@pytest.fixture(scope="module", params=RECORDS)
def record(request):
    return RECORDS[request.param]()


def made(record, name, **style):
    return result_files(record, Style(**style))[Path(name).suffix](Path(name))


def blocks(record, kind):
    return [block for block in contents(record).blocks if isinstance(block, kind)]


def pdflatex(program, folder, text):
    (folder / "paper.tex").write_text(text)
    command = [program, "-no-shell-escape", "-interaction=nonstopmode", "paper.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    return done.stdout


def test_a_report_compiles_and_stays_inside_its_margins(record, require, tmp_path):
    log = pdflatex(require("pdflatex"), tmp_path, made(record, "report.tex"))
    assert "Overfull" not in log
    assert int(re.search(r"\((\d+) pages?", log)[1]) <= 8


def test_fragments_and_macros_share_a_two_column_paper(require, tmp_path):
    design = epsilon_design(COINS, 5, "1e-3")
    files = {"a.tex": design, "b.tex": RECORDS["odd names"](), "values.sty": design}
    for name, record in files.items():
        (tmp_path / name).write_text(made(record, name, fragment=True))
    paper = (
        r"\documentclass[twocolumn]{article}"
        r"\usepackage{amsmath,amssymb,booktabs,graphicx,tikz,pgfplots,values}"
        r"\begin{document}\symfm{P_star} \symfm{delta}\input{a}\input{b}\end{document}"
    )
    assert "Overfull" not in pdflatex(require("pdflatex"), tmp_path, paper)


def test_names_stay_text(require, tmp_path):
    analysis = RECORDS["odd names"]()
    require("pdflatex")
    (tmp_path / "a.pdf").write_bytes(made(analysis, "a.pdf"))
    command = [require("pdftotext"), tmp_path / "a.pdf", "-"]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "input{x}" in text and "a_b%" in text
    markdown = made(analysis, "a.md")
    assert "<b>" not in markdown and '"é"' not in markdown.split("```")[1]


def test_pictures(record, require):
    require(module="matplotlib")
    drawing = made(record, "a.svg")
    assert ElementTree.fromstring(drawing).tag.endswith("svg")
    assert drawing == made(record, "a.svg")


def test_a_picture_without_matplotlib_says_what_to_install(monkeypatch):
    monkeypatch.setattr(results, "find_spec", lambda name: None)
    with pytest.raises(InputError, match="pip install matplotlib"):
        made(bound(COINS, 3), "a.png")


def test_classes_are_marked_under_each_hypothesis():
    under_h0, under_h1 = blocks(analyze(ODD), Diagram)
    assert [node.group for node in under_h0.nodes] == [0, 0, None, None]
    assert [node.group for node in under_h1.nodes] == [0, 0, None, 1]
    assert [node.is_start for node in under_h0.nodes] == [False, False, True, False]
    arcs = [{(arc.source, arc.target) for arc in each.arcs} for each in (under_h0, under_h1)]
    assert arcs[0] - arcs[1] == {(3, 0)}


def test_the_charts_show_the_machine():
    analysis = analyze(COUNTER, {"p": "2/3", "delta": "1/2", "k": 2})
    laws, boundary = blocks(analysis, Chart)
    for series, chain in zip(laws.series, (analysis.H0, analysis.H1), strict=True):
        assert [y for _, y in series.points] == [float(x) for x in chain.long_run.values()]
    curve, best, machine = (series.points for series in boundary.series)
    assert all((1 - a) * (1 - b) == pytest.approx(64 * a * b) for a, b in curve)
    assert best == [pytest.approx((1 / 9, 1 / 9), rel=1e-5)]
    assert machine == [pytest.approx((float(analysis.alpha), float(analysis.beta)), rel=1e-5)]


def test_a_big_machine_is_summarised():
    design = RECORDS["big design"]()
    [diagram] = blocks(design, Diagram)
    assert [node.name for node in diagram.nodes] == ["1", "2", "3", "88", "89", "90"]
    assert max(len(table.rows) for table in blocks(design, Table)) <= 20
    assert "(74 more)" in made(design, "a.md")


def test_named_formulas_keep_their_values():
    analysis, glossary = analyze(COUNTER), Glossary(Field([Sym("F1"), Sym("p")]))
    values = [*analysis.H0.long_run.values(), *analysis.ratios.values()]
    cells = [glossary.cell(value, room=14)[0] for value in values]
    point = {"p": Fraction(5, 7), "delta": Fraction(1, 3), "k": Fraction(2)}
    definitions = [block for block in glossary.blocks() if isinstance(block, Formula)]
    for formula in definitions:
        point[str(formula.name)] = evaluate(formula.cases[0][1], point)
    assert definitions and not any(str(formula.name).startswith("F") for formula in definitions)
    assert [evaluate(x, point) for x in cells] == [evaluate(readable(x), point) for x in values]


def test_a_rounded_number_is_marked():
    cell = Glossary(Field()).cell
    assert cell(parse("1/82")) == [parse("1/82")]
    assert cell(Fraction(1234567, 10**7)) == ["0.1234567"]
    assert cell(Fraction(10**40, 3 * 10**40 + 1)) == ["≈\xa0", "0.333333"]


def test_notebooks_show_mathematics_and_pictures(require):
    require(module="matplotlib")
    design = epsilon_design(COINS, 3, "1e-2")
    for record in (load(COUNTER), load([[1]]), design, design.bound, design.analysis.H0):
        shown = record._repr_markdown_()
        assert "](data:image/png;base64,iVBORw0KGgo" in shown
    assert r"$P^{\ast}$ | $1/10$" in design.analysis._repr_markdown_()
