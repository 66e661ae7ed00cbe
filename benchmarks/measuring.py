"""The CPU time and peak memory of a command, its start-up and its child processes included."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

STATMILL = str(Path(sys.executable).with_name("statmill"))


class Cost(NamedTuple):
    cpu_seconds: float
    peak_mb: float
    """Of the largest process."""


def measure(command: Sequence[str | Path]) -> Cost:
    one_thread = {"OMP_NUM_THREADS": "1", "ORT_INTRA_OP_NUM_THREADS": "1"}
    process = subprocess.Popen(command, env=os.environ | one_thread, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{command[0]} ended with status {process.returncode}.")
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit)
