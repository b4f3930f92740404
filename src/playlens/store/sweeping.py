"""Deletes files that no manifest names any more."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress

from playlens.store.manifests import Partition

KEEP_SUPERSEDED_S = 7 * 24 * 3600  # an analyst's open warehouse may still point at them


def sweep(partitions: Iterable[Partition]) -> None:
    for partition in partitions:
        current = {entry.file for entry in partition.manifest.tables.values()}
        with suppress(FileNotFoundError):
            for file in os.scandir(partition.folder):
                superseded = file.name.endswith((".parquet", ".part")) and file.name not in current
                if superseded and time.time() - file.stat().st_mtime >= KEEP_SUPERSEDED_S:
                    (partition.folder / file.name).unlink()
