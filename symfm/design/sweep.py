"""Many independent jobs, run on every core or on any `concurrent.futures.Executor`."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, as_completed
from contextlib import contextmanager, nullcontext
from typing import TypeVar

from symfm.errors import Undecided

Key = TypeVar("Key")
Result = TypeVar("Result")

Progress = Callable[[int, int], None]
"""Called with the number of jobs done and the number in all."""


def sweep(
    jobs: Mapping[Key, Callable[[], Result]],
    *,
    executor: Executor | None = None,
    finished: MutableMapping[Key, Result] | None = None,
    progress: Progress | None = None,
) -> dict[Key, Result]:
    """Run each job, and return the results in the jobs' order.

    Each result goes into `finished` as it arrives, and a job that is already there is skipped, so
    the same call resumes an interrupted one. An executor that is passed in is left running.
    """
    finished = {} if finished is None else finished
    waiting = [key for key in jobs if key not in finished]
    with nullcontext(executor) if executor or len(waiting) < 2 else _all_cores() as pool:
        futures = {pool.submit(jobs[key]): key for key in waiting} if pool else {}
        arrivals = (
            ((futures[future], future.result()) for future in as_completed(futures))
            if pool
            else ((key, jobs[key]()) for key in waiting)
        )
        try:
            for done, (key, result) in enumerate(arrivals, len(jobs) - len(waiting) + 1):
                finished[key] = result
                if progress:
                    progress(done, len(jobs))
        except BrokenExecutor:
            raise Undecided("a worker process was stopped before it had finished") from None
        finally:
            for future, key in futures.items():
                if future.done() and not future.cancelled() and not future.exception():
                    finished[key] = future.result()
                elif executor:
                    future.cancel()
    return {key: finished[key] for key in jobs}


@contextmanager
def _all_cores() -> Iterator[Executor | None]:
    """A pool whose workers stop at once with the sweep, or None where there can be no gain."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    if cores == 1 or multiprocessing.current_process().daemon:
        yield None
        return
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(cores, initializer=_serve_parent) as pool:
        try:
            yield pool
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


def _serve_parent() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""

    def follow() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow, daemon=True).start()
