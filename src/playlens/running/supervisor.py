"""Runs a command until standard input closes, then ends it and all that it started.

A pipe closes however its owner dies, so not even a killed `playlens up` leaves a process behind.
"""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import psutil


@contextmanager
def supervised(
    command: Sequence[str], environment: Mapping[str, str], folder: Path, log: IO | None = None
) -> Iterator[subprocess.Popen]:
    """Leaving the block closes the pipe and waits."""
    with subprocess.Popen(
        [sys.executable, "-m", __name__, *command],
        stdin=subprocess.PIPE,
        stdout=log,
        stderr=log,
        env={**os.environ, **environment},
        cwd=folder,
        start_new_session=True,
    ) as supervisor:
        try:
            yield supervisor
        finally:
            supervisor.communicate()


def _main(command: Sequence[str]) -> None:
    def set_when(wait: Callable[[], object]) -> None:
        wait()
        over.set()

    over = threading.Event()
    signal.signal(signal.SIGINT, lambda *_: over.set())
    signal.signal(signal.SIGTERM, lambda *_: over.set())
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True)
    for wait in (child.wait, lambda: os.read(0, 1)):
        threading.Thread(target=set_when, args=(wait,), daemon=True).start()
    over.wait()

    # The store is whole at every moment, so nothing needs an orderly end.
    descendants = psutil.Process().children(recursive=True)
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)  # also reaches those whose parent has gone
    for process in descendants:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    psutil.wait_procs(descendants, timeout=2)


if __name__ == "__main__":
    _main(sys.argv[1:])
