"""Finds Lean, z3 and cvc5, and runs them on what was exported."""

import importlib.metadata
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from symfm.errors import Undecided

MAX_LEAN_SECONDS = 900
# With the hints cvc5 only has to multiply out, while z3 either answers at once or searches long.
MAX_QUERY_SECONDS = {"z3": 2, "cvc5": 20}
LEAN_AXIOMS = frozenset({"propext", "Classical.choice", "Quot.sound"})
"""Lean's own logic. A proof that failed rests on `sorryAx` as well."""

_STARTING_SECONDS = 20
_OVERRUN_SECONDS = 1


@dataclass(frozen=True)
class Checker:
    name: str
    version: str | None
    """None if it is not installed."""
    install: str
    command: tuple[str, ...] = ()


def find_lean() -> Checker:
    install = "micromamba install -c conda-forge lean4=4.33, or see https://lean-lang.org/install"
    program = shutil.which("lean")
    return Checker("Lean", _version(program), install, (program or "lean",))


def find_z3() -> Checker:
    # The package puts the program beside Python, which need not be on the path.
    folders = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    program = shutil.which("z3", path=folders)
    command = program or "z3", "-in", f"-t:{MAX_QUERY_SECONDS['z3'] * 1000}"
    return Checker("z3", _version(program), "pip install z3-solver", command)


def find_cvc5() -> Checker:
    found = next(iter(importlib.metadata.distributions(name="cvc5")), None)
    limit = str(MAX_QUERY_SECONDS["cvc5"] * 1000)
    command = sys.executable, "-P", "-m", "symfm.export.checking.cvc5_shell", limit
    return Checker("cvc5", found.version if found else None, "pip install cvc5", command)


def _version(program: str | None) -> str | None:
    try:
        said = _output([program, "--version"], _STARTING_SECONDS) if program else ""
    except (OSError, subprocess.TimeoutExpired):
        return None
    found = re.search(r"version (\d[\w.-]*)", said)
    return found[1] if found else None


def _output(command: Sequence[str], seconds: float, folder: str | None = None) -> str:
    return subprocess.run(
        command,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        timeout=seconds,
        encoding="utf-8",
        errors="replace",
    ).stdout


@dataclass(frozen=True)
class LeanRun:
    axioms: dict[str, frozenset[str]]
    """What `#print axioms` says of each theorem that Lean could state."""
    errors: list[str]

    def accepts(self, theorem: str) -> bool:
        return theorem in self.axioms and self.axioms[theorem] <= LEAN_AXIOMS


def run_lean(lean: Checker, text: str, theorems: Iterable[str]) -> LeanRun:
    questions = "".join(f"#print axioms {name}\n" for name in theorems)
    with tempfile.TemporaryDirectory(prefix="symfm-") as folder:
        Path(folder, "Results.lean").write_text(text + questions, encoding="utf-8")
        try:
            said = _output(
                [*lean.command, "-DmaxErrors=0", "Results.lean"], MAX_LEAN_SECONDS, folder
            )
        except subprocess.TimeoutExpired:
            raise Undecided(f"Lean did not finish in {MAX_LEAN_SECONDS} s") from None
    answers = re.findall(
        r"^'(\S+)' (?:does not depend|depends on axioms: \[(.*?)\])", said, re.M | re.S
    )
    axioms = {name: frozenset(re.findall(r"[^,\s]+", listed)) for name, listed in answers}
    return LeanRun(axioms, re.findall(r"^Results\.lean:\d+:\d+: error.*", said, re.M))


def run_solver(
    solver: Checker, queries: Sequence[str], tick: Callable[[int], None] = lambda _: None
) -> list[str]:
    """For each query "unsat", "sat", "unknown" or "error"."""
    answers: list[str] = []
    while len(answers) < len(queries):
        for answer in _answers(solver, queries[len(answers) :]):
            answers.append(answer)
            tick(len(answers))
    return answers


def _answers(solver: Checker, queries: Sequence[str]) -> Iterator[str]:
    """Up to the first query at which the solver overruns its own time limit, or stops."""
    with tempfile.TemporaryFile() as script:
        script.write("".join(queries).encode())
        script.seek(0)
        child = subprocess.Popen(
            solver.command, stdin=script, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
    with child:
        try:
            # The first label says that the solver has started.
            _line(child, _STARTING_SECONDS)
            for _ in queries:
                answer = _answer(child, MAX_QUERY_SECONDS[solver.name] + _OVERRUN_SECONDS)
                yield answer or "unknown"
                if not answer:
                    return
        finally:
            child.kill()


def _answer(child: subprocess.Popen[bytes], seconds: float) -> str | None:
    failed = False
    while line := _line(child, seconds):
        failed |= line.startswith(b"(error")
        if answer := re.match(rb"(unsat|sat|unknown)(\s*$| \()", line):
            return "error" if failed else answer[1].decode()
    return "error" if failed else None


def _line(child: subprocess.Popen[bytes], seconds: float) -> bytes:
    """Empty if the child has ended, or is ended for being late."""
    alarm = threading.Timer(seconds, child.kill)
    alarm.daemon = True
    alarm.start()
    try:
        return child.stdout.readline() if child.stdout else b""
    finally:
        alarm.cancel()
