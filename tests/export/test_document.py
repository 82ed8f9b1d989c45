import subprocess
from pathlib import Path

import pytest

from symfm.errors import InputError
from symfm.export.documents.document import render, report
from symfm.export.documents.escape import markdown_text
from symfm.export.documents.pdf import compile_pdf
from symfm.export.style import Style

HOSTILE = r"a_b% \input{x} & #1 ~^ $ é Привет δ₀ 中"


@pytest.fixture
def style(tmp_path):
    (tmp_path / "note.tex.j2").write_text(
        '<% extends "document.tex.j2" %><% block body %><< name >>.'
        ' << "x/2"|display("y") >> \\label{<< "one"|label >>}<% endblock %>'
    )
    return Style(templates=tmp_path)


def test_names_stay_text_and_the_pdf_never_varies(style, require, tmp_path):
    require("pdflatex")
    make = report("note", style, name=HOSTILE)[".pdf"]
    pdf = make(Path("a.pdf"))
    assert pdf == make(Path("b.pdf"))
    text = subprocess.run([require("pdftotext"), "-", "-"], input=pdf, capture_output=True).stdout
    assert rb"a_b% \input{x} & #1" in text
    assert b"[U+4E2D]" in text
    assert b"/Type3" not in pdf


def test_markdown_keeps_markup_as_text():
    assert markdown_text("*a* <b> [c](d) |$\n# e") == r"\*a\* \<b\> \[c\](d) \|\$ \# e"


def test_two_fragments_have_different_labels(style):
    make = report("note", Style(fragment=True, templates=style.templates), name="")[".tex"]
    assert r"\label{symfm:first:one}" in make(Path("first.tex"))
    assert r"\label{symfm:a+20+b+25+:one}" in make(Path("a b%.tex"))
    assert "documentclass" not in make(Path("first.tex"))


@pytest.mark.parametrize("fault", ["<< missing >>", "<% if %>", "<< 1/0 >>"])
def test_a_fault_in_an_own_template_names_its_line(style, fault):
    (style.templates / "bad.md.j2").write_text(f"fine\n{fault}\n")
    with pytest.raises(InputError, match=r"bad\.md\.j2, line 2"):
        render("bad.md", style)


def test_without_tex_the_message_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="texlive-latex-recommended"):
        compile_pdf("")


def test_tex_runs_no_program_and_reads_no_outside_file(require, tmp_path):
    require("pdflatex")
    page = r"\documentclass{article}\begin{document}%s\end{document}"
    compile_pdf(page % r"\ifnum\pdfshellescape=0 off\else\undefined\fi")
    (tmp_path / "outside.tex").write_text("text")
    with pytest.raises(InputError, match="pdflatex failed"):
        compile_pdf(page % rf"\input{{{tmp_path}/outside.tex}}")
