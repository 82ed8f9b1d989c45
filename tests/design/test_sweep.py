import multiprocessing
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from symfm.automata.problem import Problem
from symfm.design.finite import design_for_samples, design_sweep
from symfm.design.sweep import sweep

COIN = Problem.of("3/4", "1/4")


def interrupt(done, total):
    raise KeyboardInterrupt


def test_results_come_in_order_with_progress():
    seen = []
    jobs = {n: partial(pow, n, 2) for n in (3, 1, 2)}
    results = sweep(jobs, progress=lambda *counts: seen.append(counts))
    assert list(results.items()) == [(3, 9), (1, 1), (2, 4)]
    assert seen == [(1, 3), (2, 3), (3, 3)]


def test_an_interruption_keeps_finished_work_and_stops_the_workers():
    before, finished = set(multiprocessing.active_children()), {}
    jobs = {"quick": partial(pow, 2, 3), "endless": partial(time.sleep, 3600)}
    with pytest.raises(KeyboardInterrupt):
        sweep(jobs, finished=finished, progress=interrupt)
    assert finished == {"quick": 8}
    assert set(multiprocessing.active_children()) <= before
    resumed = {"quick": partial(pytest.fail, "ran twice"), "endless": partial(pow, 3, 2)}
    assert sweep(resumed, finished=finished) == {"quick": 8, "endless": 9}


def test_a_failing_job_is_reported_and_the_executor_is_left_running():
    finished = {}
    with ThreadPoolExecutor(1) as executor:
        jobs = {1: partial(divmod, 1, 1), 0: partial(divmod, 1, 0)}
        with pytest.raises(ZeroDivisionError):
            sweep(jobs, executor=executor, finished=finished)
        assert executor.submit(abs, -1).result() == 1
    assert finished == {1: (1, 0)}


def test_a_saved_machine_cannot_bring_its_own_laws():
    finished = {}
    (honest,) = design_sweep(COIN, [3], [16], finished=finished)
    for machine in finished.values():
        machine["H0"] = {"H": "1", "T": "0"}
    assert design_sweep(COIN, [3], [16], finished=finished)[0].error == honest.error


def test_dask_gives_the_same_designs(require):
    distributed = require(module="distributed")
    # Dask opens its status ports on every interface unless it is given an address.
    local = dict.fromkeys(("dashboard_address", "worker_dashboard_address"), "127.0.0.1:0")
    local |= {"host": "127.0.0.1", "protocol": "tcp://", "processes": True}
    with (
        distributed.LocalCluster(n_workers=1, threads_per_worker=2, **local) as cluster,
        distributed.Client(cluster) as client,
    ):
        designs = design_sweep(COIN, [3, 4], [16, 256], executor=client.get_executor())
    alone = [design_for_samples(COIN, m, n) for m in (3, 4) for n in (16, 256)]
    assert [each.machine for each in designs] == [each.machine for each in alone]
