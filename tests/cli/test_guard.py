import json
import os
import select
import signal
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="this needs Linux's signals")

# `symfm prove`, with other work in place of the proof. `sum` is one call that nothing interrupts.
PROGRAM = """
import os, signal, subprocess, sys
import symfm.claims
from symfm.algebra.alarm import finish_within
from symfm.cli.app import main

def stuck():
    print("started", file=sys.stderr, flush=True)
    sum(range(10**13))

signal.signal(signal.SIGINT, signal.default_int_handler)
symfm.claims.prove = lambda *_, **__: {work}
main()
"""
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


def start(work):
    command = sys.executable, "-c", PROGRAM.format(work=work), "prove", "x = x", "--json"
    return subprocess.Popen(command, **PIPES)


def test_a_call_that_cannot_be_interrupted_ends_at_the_time_limit():
    with start("finish_within(0.01, stuck, 'late')") as run:
        out, err = run.communicate(timeout=60)
    assert (run.returncode, json.loads(out)["status"]) == (3, "unknown")
    assert "symfm: stopped at the time limit" in err


@pytest.mark.parametrize("work", ["os.abort()", "bytes(10**18)"])
def test_running_out_of_memory_is_a_message(work):
    with start(work) as run:
        assert run.communicate(timeout=60)[1].startswith("symfm: out of memory")
    assert run.returncode == 3


def test_a_fault_is_not_taken_for_a_refutation():
    with start("1 / 0") as run:
        assert "ZeroDivisionError" in run.communicate(timeout=60)[1]
    assert run.returncode == 70


@pytest.mark.parametrize(
    ("work", "stop", "status"),
    [
        ("stuck()", signal.SIGINT, 130),
        ("stuck()", signal.SIGKILL, -9),
        ("subprocess.run(['sh', '-c', 'sleep 1; echo on >&2; exec sleep 99'])", 15, 143),
    ],
)
def test_a_signal_leaves_no_process(work, stop, status):
    with start(work) as run:
        assert select.select([run.stderr], [], [], 60)[0]
        run.send_signal(stop)
        # The pipes close only once every process that holds them has gone.
        assert "Traceback" not in run.communicate(timeout=30)[1]
    assert run.returncode == status


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_closed_pipe_is_not_taken_for_a_refutation(unbuffered):
    reader, writer = os.pipe()
    os.close(reader)
    command = sys.executable, "-c", "from symfm.cli.app import main; main()", "prove", "x = x"
    settings = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    run = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, env=settings)
    os.close(writer)
    assert (run.returncode, run.stderr) == (141, b"")
