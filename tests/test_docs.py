"""The examples in the README and the manual run, and print what they show.

A page's blocks run in order, in one scratch folder that holds a copy of examples/:
- a block marked title="NAME" is saved under that name;
- in a console block each `$ ` line runs, without a shell, and must exit with 0 or with the status
  in a closing `# exit N`; each line shown after it must appear in its output, `...` being any text;
- a pycon block is a doctest, and shares its names with the page's other ones.
"""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^(`{3,})(\w*)([^\n]*)\n(.*?)^\1$", re.MULTILINE | re.DOTALL)
PROGRAMS = {"symfm", "pytest", "python", "pdflatex", "lean", "cat"}


def run_page(text, require):
    names = {}
    for _, language, info, body in BLOCK.findall(text):
        if title := re.search(r'title="(.+?)"', info):
            Path(title[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(title[1]).write_text(body, encoding="utf-8")
        elif language == "console":
            for session in re.split(r"^\$ ", body.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
                command, *shown = session.splitlines()
                run_command(command, shown, require)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(body, names, "the page", None, 0)
            report = []
            runner = doctest.DocTestRunner(
                verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            )
            assert not runner.run(test, out=report.append, clear_globs=False).failed, "".join(
                report
            )
            names = test.globs


def run_command(command, shown, require):
    program, *arguments = shlex.split(command, comments=True)
    if program not in PROGRAMS:
        return
    if any(argument.endswith(".pdf") for argument in arguments):
        require("pdflatex")
    if "--verify" in arguments:
        require("lean")
        require(module="cvc5")
    ours = {"python": sys.executable}.get(program)
    path = ours or shutil.which(program, path=sysconfig.get_path("scripts")) or require(program)
    done = subprocess.run(
        [path, *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        env=os.environ | {"COLUMNS": "100", "PYTHONUTF8": "1"},
        timeout=300,
    )
    status = re.search(r"# exit (\d)$", command)
    assert done.returncode == (int(status[1]) if status else 0), f"$ {command}\n{done.stdout}"
    printed = " ".join(done.stdout.split())
    for line in shown:
        for part in line.split("..."):
            assert " ".join(part.split()) in printed, f"$ {command}\nlacks: {line}\n{done.stdout}"


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_examples_run_and_print_what_they_show(page, scratch, require):
    run_page(page.read_text(encoding="utf-8"), require)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_to_files(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    targets = re.findall(r"\]\((?!\w+:|#)([^)#\s]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(
    "block",
    [
        "```console\n$ python -c 'print(1 + 1)'\n3\n```",
        "```console\n$ python -c 'raise SystemExit(2)'\n```",
        "```console\n$ python -c pass  # exit 1\n```",
        "```pycon\n>>> 1 + 1\n3\n```",
    ],
)
def test_a_wrong_example_is_caught(block, require):
    with pytest.raises(AssertionError):
        run_page(block, require)
