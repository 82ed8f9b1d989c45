from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from symfm.algebra import alarm
from symfm.algebra.alarm import finish_within
from symfm.errors import Undecided


@pytest.fixture(autouse=True)
def no_grace(monkeypatch):
    monkeypatch.setattr(alarm, "GRACE_SECONDS", 0)


def spin():
    while True:
        with suppress(Exception):
            sum(range(1000))


def test_a_loop_is_stopped_in_any_thread():
    with ThreadPoolExecutor(1) as pool, pytest.raises(Undecided, match="late"):
        pool.submit(finish_within, 0.01, spin, "late").result()


def test_the_outer_limit_passes_the_inner_one():
    with pytest.raises(Undecided, match="outer"):
        finish_within(0.05, lambda: finish_within(60, spin, "inner"), "outer")


def test_work_that_ends_as_the_time_does_leaves_no_interruption_behind():
    for size in range(0, 60_000, 300):
        with suppress(Undecided):
            assert finish_within(0.0003, range(size).__len__, "late") == size
        with suppress(Undecided):
            finish_within(0.0003, lambda size=size: sum(range(size)), "late")
