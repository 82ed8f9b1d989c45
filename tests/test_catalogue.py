import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from symfm import InputError, catalogue
from symfm.proof.record import Derivation

SYMFM = Path(sys.executable).with_name("symfm")
forks = pytest.mark.skipif(sys.platform != "linux", reason="derivations are forked on Linux only")


def test_the_order_names_every_file():
    from symfm.derivations import ORDER

    assert catalogue.names() == list(ORDER)


def test_the_order_of_work_knows_every_use():
    for name in catalogue.names():
        assert set(catalogue._uses(name)) == {each.name for each in catalogue.load(name).depends}


@forks
def test_forked_derivations_are_linked_to_the_ones_that_they_use():
    script = """
from symfm import catalogue
counter, spread, flow = catalogue.load_all(["counter", "spread-bound", "flow-balance"])
assert counter.depends == spread.depends == [flow]
assert flow["detailed"] in counter["balance"].uses
print(counter.status, spread.status)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "proved proved\n", done.stderr


@forks
def test_an_error_in_a_fork_is_raised_here():
    from symfm.proof.forking import check_in_forks

    done = {}

    def check(name):
        if name == "bad":
            raise InputError("a mistake")
        return done.setdefault(name, Derivation(name, str(os.getpid())))

    with pytest.raises(InputError, match="a mistake"):
        list(check_in_forks({"good": [], "bad": ["good"]}, check, done))
    assert done["good"].title != str(os.getpid())


@forks
def test_ctrl_c_leaves_no_process():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    unbuffered = os.environ | {"PYTHONUNBUFFERED": "1"}
    with subprocess.Popen(
        [SYMFM, "derive"], start_new_session=True, env=unbuffered, **pipes
    ) as run:
        assert "flow-balance" in run.stdout.readline()
        os.killpg(run.pid, signal.SIGINT)
        assert "Traceback" not in run.communicate()[1]
    assert run.returncode == 130
    with pytest.raises(ProcessLookupError):
        os.killpg(run.pid, 0)
