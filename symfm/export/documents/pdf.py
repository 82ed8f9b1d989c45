"""Compiling LaTeX to a PDF that has the same bytes on every run."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from symfm.errors import InputError, Undecided

MAX_SECONDS_PER_PASS = 120
_MAX_PASSES = 4
_INSTALL = (
    "On Debian or Ubuntu: apt-get install texlive-latex-recommended texlive-pictures; "
    "elsewhere, TeX Live, MacTeX or MiKTeX. Or write a .tex file and compile it where TeX is."
)
# TeX may run no program, and may read and write only in its folder and its own tree.
_SETTINGS = {"openin_any": "p", "openout_any": "p", "max_print_line": "1000"}
_OPTIONS = ("-no-shell-escape", "-interaction=batchmode", "-halt-on-error", "-jobname=document")
# Dates, the banner and the file identifier are all that differs between runs.
_START = r"\pdfinfoomitdate=1 \pdfsuppressptexinfo=-1 \pdftrailerid{}\input{document.tex}"


def compile_pdf(source: str) -> bytes:
    program = shutil.which("pdflatex")
    if not program:
        raise InputError(f"a .pdf needs pdflatex, which is not installed. {_INSTALL}")
    with tempfile.TemporaryDirectory(prefix="symfm-") as name:
        folder = Path(name)
        (folder / "document.tex").write_text(source, encoding="utf-8")
        for _ in range(_MAX_PASSES):
            if not re.search(r"Rerun (to get|LaTeX)|No file document\.toc", _run(program, folder)):
                break
        if not (folder / "document.pdf").exists():
            raise InputError("pdflatex made no pages: the document is empty")
        return (folder / "document.pdf").read_bytes()


def _run(program: str, folder: Path) -> str:
    """Make one pass and return its log."""
    try:
        done = subprocess.run(
            [program, *_OPTIONS, _START],
            cwd=folder,
            env=os.environ | _SETTINGS,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=MAX_SECONDS_PER_PASS,
        )
    except subprocess.TimeoutExpired:
        raise Undecided(f"pdflatex did not finish in {MAX_SECONDS_PER_PASS} s") from None
    written = folder / "document.log"
    log = (written.read_bytes() if written.exists() else done.stdout).decode(errors="replace")
    if not done.returncode:
        return log
    if missing := re.search(r"File `(.+?\.(?:sty|cls))' not found", log):
        raise InputError(f"a .pdf needs the LaTeX package {missing[1]}. {_INSTALL}")
    complaint = "\n".join(re.findall(r"^(?:! |l\.\d+ ).*", log, re.MULTILINE)[:2]) or log[-300:]
    raise InputError(f"pdflatex failed; write a .tex file to look into it:\n{complaint}")
