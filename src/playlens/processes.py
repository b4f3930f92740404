"""Worker processes that never outlive the process that started them."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager

# Workers are ended abruptly. Python's resource tracker tidies up after them, and need not say so.
sys.warnoptions.append("ignore:resource_tracker")

# By default glibc hands freed arrays back, and each new one faults in afresh. Huge pages speed the video's pass.
_ALLOCATOR = {
    "MALLOC_TRIM_THRESHOLD_": str(256 << 20),
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
}


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _follow_parent(environment: Mapping[str, str]) -> None:
    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    os.environ.update(environment)
    gc.set_threshold(50_000)  # the libraries about to be imported make many objects that never die
    # Ctrl-C reaches the whole process group; the parent decides what follows.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


def process_pool(workers: int, threads: int = 1) -> ProcessPoolExecutor:
    """Spawned workers, each of whose numeric libraries uses `threads` threads."""
    for name, value in _ALLOCATOR.items():  # read as a process starts, so too early for its initialiser
        os.environ.setdefault(name, value)
    environment = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"), str(threads))
    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _follow_parent, (environment,))


def end_pool(pool: ProcessPoolExecutor) -> None:
    """Whatever a worker has stored is whole, so none needs a slow, orderly end."""
    # Until Python 3.14 the pool has no public way to stop work that has begun.
    for process in list((pool._processes or {}).values()):
        process.kill()
    pool.shutdown(cancel_futures=True)


@contextmanager
def importing_for_good() -> Iterator[None]:
    """A large library makes a million objects that never die, and sifting them is a third of its import."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def sessions_at_once() -> int:
    """Each holds about 1.5 GB of models and libraries. Further cores go to each session's cameras."""
    return min(available_cores(), 4)
