"""Wall time and peak memory of a command, with all the processes that it starts."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import psutil

PLAYLENS = (sys.executable, "-m", "playlens")


class Measurement(NamedTuple):
    seconds: float
    peak_mb: float
    output: str = ""


def tree_mb(pid: int) -> float:
    """Resident memory, summed, so libraries that the processes share count once for each."""
    total = 0
    with suppress(psutil.NoSuchProcess):
        for process in (root := psutil.Process(pid), *root.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += process.memory_info().rss
    return total / 1e6


def measure(command: Sequence[object], environment: Mapping[str, str] | None = None) -> Measurement:
    started, peak = time.perf_counter(), 0.0
    arguments = list(map(str, command))
    with subprocess.Popen(
        arguments, stdout=subprocess.PIPE, text=True, env={**os.environ, **(environment or {})}
    ) as run:
        while True:
            with suppress(subprocess.TimeoutExpired):
                # Looks often at a short command, and seldom enough at a long one to take no time from it.
                output, _ = run.communicate(timeout=min(0.5, 0.02 + (time.perf_counter() - started) / 10))
                break
            peak = max(peak, tree_mb(run.pid))
    if run.returncode:
        raise subprocess.CalledProcessError(run.returncode, arguments, output)
    return Measurement(time.perf_counter() - started, peak, output)
