import re
import subprocess
from pathlib import Path

import pytest

from symfm import catalogue, derivation
from symfm.coverage import PAPERS, coverage
from symfm.export.proofs.appendix import appendix_files
from symfm.export.proofs.dependency_graph import dependency_graph
from symfm.export.proofs.outline import Heading, Line, outline, sources
from symfm.export.proofs.statement import statement
from symfm.export.style import Style
from symfm.proof.record import Derivation, with_dependencies
from symfm.terms.parser import parse

HOST = r"""\documentclass%s
\usepackage{amsmath,amssymb,graphicx,tikz,results}
\begin{document}
\section{Ours}\label{error-bound}
$\symfm{error-bound.P_star.1}$ and \symfm{results/error-bound.constraint}.
\input{one}\input{two}
\end{document}
"""
FAULTS = re.compile(
    r"Overfull.*|Underfull .hbox.*10000.*|.*multiply.defined.*|.*undefined.*|Missing character.*"
)


def make(derivations, name, style=None):
    entries = [entry for entry in coverage(with_dependencies(derivations)) if entry.derivation]
    tables = {"coverage": entries, "papers": PAPERS, "verification": None}
    makers = appendix_files(derivations, style or Style(), {}, {}, **tables)
    return makers[Path(name).suffix](Path(name))


@pytest.fixture
def compiled(require, tmp_path):
    def run(main, **files):
        for name, text in {"main.tex": main, **files}.items():
            (tmp_path / name).write_text(text)
        command = [require("pdflatex"), "-no-shell-escape", "-interaction=batchmode", "main"]
        for _ in range(2):
            done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
        log = (tmp_path / "main.log").read_text(errors="replace")
        assert done.returncode == 0, re.findall(r"^!.*", log, re.MULTILINE)
        return log

    return run


def test_the_whole_library_is_set_without_a_fault(compiled):
    log = compiled(make([catalogue.load(name) for name in catalogue.names()], "main.tex"))
    assert FAULTS.findall(log) == []
    assert "shrinking" not in log


@pytest.mark.parametrize("host", ["{article}", "{amsart}", "[twocolumn]{article}"])
def test_two_fragments_with_a_shared_section_fit_a_host(compiled, host):
    bound, style = [catalogue.load("error-bound")], Style(fragment=True)
    files = {name: make(bound, name, style) for name in ("one.tex", "results.sty")}
    files["two.tex"] = make([catalogue.load("counter"), *bound], "two.tex", style)
    assert FAULTS.findall(compiled(HOST % host, **files)) == []


def test_an_unknown_macro_stops_the_paper(compiled):
    macros = make([catalogue.load("flow-balance")], "results.sty")
    with pytest.raises(AssertionError, match="No result is named"):
        compiled(
            HOST.replace(r"\input{one}\input{two}", "") % "{article}", **{"results.sty": macros}
        )


@derivation("a_b% #1", r"Café \input{x} & *more*")
def awkward(d):
    """50% of a_b."""
    d.parameters("x")
    d.define("y", "x^2")
    with d.section("One & two"):
        with d.case("x >= 1"):
            d.result("z", "x", by=d.show("y >= x", r"\bad ~ {"))
        with d.case("x < 1"):
            d.define("w", "y + 1")
            d.result("z", "2*w", by=d.show("2*w > x"))
    d.theorem("$y$ 100%", "y >= 0", name="a b}")


@pytest.fixture(scope="module")
def record():
    return awkward.run(catalogue.load)


def test_an_authors_text_stays_text(record, compiled):
    assert FAULTS.findall(compiled(make([record], "main.tex"))) == []
    assert r"Café \\input{x} \& \*more\*" in make([record], "a.md")


def test_every_step_is_printed_once_under_its_own_hypotheses(record):
    parts = outline(record)
    lines = [part for part in parts if isinstance(part, Line)]
    assert [step for line in lines for step in line.steps] == record.steps
    assert [line.depth for line in lines] == [0, 1, 1, 1, 1, 1, 0]
    # The last theorem is outside the section, and must not seem to be in it.
    assert isinstance(parts[-3], Heading)


def test_a_statement_explains_every_symbol_in_it(record):
    stated = statement(record.results)
    ((_, branches),) = stated.results.items()
    assert parse("y = x^2") in stated.preface
    assert [branch.value for branch in branches] == [parse("x"), parse("2*(y + 1)")]
    assert [branch.when for branch in branches] == [parse("x >= 1"), parse("x < 1")]


def test_markdown_links_lead_to_anchors():
    text = make([catalogue.load("counter")], "a.md")
    links = set(re.findall(r"\]\(#(.+?)\)", text))
    assert len(links) > 20
    assert links <= set(re.findall(r'<a id="(.+?)">', text))


def test_numbers_are_cited_as_the_papers_print_them():
    numbers = [
        "H69:14",
        "H69:14a",
        "H69:A1",
        "H69:A2",
        "H69:A3",
        "H69:Lemma 1",
        "FH72:Conjecture 3",
    ]
    assert (
        sources(numbers).replace("\xa0", " ")
        == "H69 (14), (14a), (A1)–(A3), Lemma 1; FH72 Conjecture 3"
    )


def test_no_arrow_is_implied_or_runs_through_a_box():
    a, e = Derivation("a", ""), Derivation("e", "")
    b = Derivation("b", "", depends=[a])
    c = Derivation("c", "", depends=[a, b, e])
    graph = dependency_graph([a, e, b, c])
    passes = {(used.name, user.name): points for used, points, user in graph.arrows}
    assert passes.keys() == {("a", "b"), ("b", "c"), ("e", "c")}
    (point,) = passes["e", "c"]
    assert point.column == 1
    assert point not in graph.nodes.values()


def test_notebooks_show_mathematics(record):
    assert parse("gamma^(m - 1)")._repr_latex_() == r"$\displaystyle \gamma^{m-1}$"
    step = record.steps[2]._repr_markdown_()
    assert r"y \ge x" in step
    assert r"x \ge 1" in step
    assert r"\begin{cases}" in record._repr_markdown_()
