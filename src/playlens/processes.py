"""Worker processes that never outlive the process that started them."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor

# Workers are ended abruptly. Python's resource tracker tidies up after them, and need not say so.
sys.warnoptions.append("ignore:resource_tracker")


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _follow_parent(environment: Mapping[str, str]) -> None:
    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    os.environ.update(environment)
    # Ctrl-C reaches the whole process group; the parent decides what follows.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


def process_pool(workers: int, threads: int = 1) -> ProcessPoolExecutor:
    """Spawned workers, each of whose numeric libraries uses `threads` threads."""
    environment = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"), str(threads))
    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _follow_parent, (environment,))


def sessions_at_once() -> int:
    """Each holds about 1.5 GB of models and libraries. Further cores go to each session's cameras."""
    return min(available_cores(), 4)
