"""What a file of benchmark cases needs.

A file `bench_AREA.py` in this folder defines `cases()`, which yields `Case`s:

    def cases():
        yield Case("bound, shell", symfm("bound", "--h0", "3/4", "--h1", "1/4", "--states", "5"))
        yield Case("parse", call(parse, text), {"SymPy": call(sympify, text)}, target=10)

A job is a function that does the work once and returns the seconds to count. Each job runs in a
child process, in a scratch folder that holds a copy of examples/.
"""

import resource
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

Job = Callable[[], float]


@dataclass(frozen=True)
class Case:
    """One piece of work, done by symfm and by each peer.

    `target` is the least wanted ratio of the fastest peer's time to symfm's. A `large` case runs
    only with --large.
    """

    name: str
    job: Job
    peers: dict[str, Job] = field(default_factory=dict)
    target: float | None = None
    large: bool = False


def cpu_seconds():
    """The CPU time of this process and of its finished children."""
    # time.process_time counts only whole ticks of the kernel once a CPU limit is set.
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def call(function, *args, setup=None):
    """A job that times `function(*args)`.

    `setup()` runs first and is not timed: import there. What it returns, unless that is None,
    becomes the function's first argument.
    """

    def job():
        prepared = setup() if setup else None
        first = () if prepared is None else (prepared,)
        began = cpu_seconds()
        function(*first, *args)
        return cpu_seconds() - began

    return job


def process(*command, setup=None, status=0):
    """A job that times a whole process, whose output goes to a file. `setup()` may write inputs."""

    def run(*_):
        with open("output", "wb") as output:
            done = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, text=True)
        if done.returncode != status:
            raise RuntimeError(f"exit status {done.returncode}: {done.stderr[-300:]}")

    return call(run, setup=setup)


def symfm(*arguments, setup=None, status=0):
    """A job that times the symfm command."""
    return process(Path(sys.executable).with_name("symfm"), *arguments, setup=setup, status=status)
