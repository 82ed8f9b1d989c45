"""Time symfm beside its peers, in CPU seconds, and print a Markdown table.

python tests/benchmarks/run.py                 every case but the large ones
python tests/benchmarks/run.py --large det     the cases whose names hold "det"
"""

import argparse
import contextlib
import importlib
import multiprocessing
import os
import resource
import shutil
import signal
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from harness import cpu_seconds

HERE = Path(__file__).resolve().parent
MEMORY_CAP = 16 << 30
SETUP_SECONDS = 1


class Timing(NamedTuple):
    seconds: float | None = None
    megabytes: int | None = None
    cut_off: bool = False
    failure: str = ""

    def __str__(self):
        return self.failure or f"{'over ' if self.cut_off else ''}{self.seconds:.3g}"


def work(job, limit, answer):
    os.setsid()
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (limit + SETUP_SECONDS,) * 2)
    try:
        seconds = job()
    except (ModuleNotFoundError, FileNotFoundError) as error:
        answer.send(Timing(failure=f"missing ({error})"))
    except Exception as error:
        answer.send(Timing(failure=f"failed ({' '.join(str(error).split())})"))
    else:
        scopes = (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
        answer.send(Timing(seconds, max(resource.getrusage(s).ru_maxrss for s in scopes) // 1024))


def measure(job, limit):
    """Run a job in a child, so that no cache is warm and a slow peer can be cut off."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(target=work, args=(job, limit, sender))
    began = cpu_seconds()
    child.start()
    sender.close()
    try:
        timing = receiver.recv() if receiver.poll(20 * limit) else Timing(failure="failed (hung)")
    except EOFError:
        timing = Timing(failure="failed (crashed)")
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)
        child.join()
    out_of_time = timing.failure and cpu_seconds() - began >= limit
    return Timing(limit, cut_off=True) if out_of_time else timing


def best(job, limit, repeats):
    """The least of several timings; a job that takes over a second runs once."""
    first = measure(job, limit)
    if first.failure or first.cut_off or first.seconds > 1:
        return first
    timings = [first, *(measure(job, limit) for _ in range(repeats - 1))]
    return min(timings, key=lambda timing: timing.seconds or 0)


def ratio(case, ours, peers):
    timed = [timing for timing in peers.values() if not timing.failure]
    if ours.failure or ours.cut_off or not timed:
        return ""
    fastest = min(timed, key=lambda timing: timing.seconds)
    times = fastest.seconds / ours.seconds
    short = f" (target {case.target:g})" if case.target and times < case.target else ""
    return f"{'over ' if fastest.cut_off else ''}{times:.1f}{short}"


def selected(words, large):
    for path in sorted(HERE.glob("bench_*.py")):
        for case in importlib.import_module(path.stem).cases():
            label = f"{path.stem} {case.name}"
            if (large or not case.large) and (not words or any(word in label for word in words)):
                yield case


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("words", nargs="*", help="part of a case's name or of its file's name")
    parser.add_argument("--large", action="store_true", help="include the slow cases")
    parser.add_argument("--alone", action="store_true", help="leave out the peers")
    parser.add_argument("--limit", type=int, default=60, help="CPU seconds for each job")
    parser.add_argument("--repeats", type=int, default=3, help="runs of each quick job")
    options = parser.parse_args()
    # Idle BLAS threads spin, which would count as CPU time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    failed = False
    print("| Case | symfm (s) | Memory (MB) | Peers (s) | Fastest peer / symfm |")
    print("|---|--:|--:|---|--:|")
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        shutil.copytree(HERE.parents[1] / "examples", "examples")
        for case in selected(options.words, options.large):
            ours = best(case.job, options.limit, options.repeats)
            jobs = {} if options.alone else case.peers
            peers = {name: best(job, options.limit, options.repeats) for name, job in jobs.items()}
            listed = ", ".join(f"{name} {timing}" for name, timing in peers.items())
            cells = (case.name, ours, ours.megabytes or "", listed, ratio(case, ours, peers))
            print("| " + " | ".join(map(str, cells)) + " |", flush=True)
            failed |= bool(ours.failure)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
