import subprocess
import sys
from pathlib import Path

import pytest

RUN = Path(__file__).with_name("run.py")


@pytest.mark.skipif(sys.platform == "win32", reason="the benchmarks fork")
def test_the_command_loads_every_file_and_times_a_chosen_case():
    command = [sys.executable, RUN, "--repeats", "1", "time constant, counter 100"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    _, _, row = done.stdout.splitlines()
    name, seconds, *_ = row.strip("| ").split(" | ")
    assert name == "time constant, counter 100"
    assert float(seconds) > 0
