"""Runs the pass over whole cameras: stretch by stretch, side by side, each one saved as it is finished."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import as_completed
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import polars as pl

from playlens.config import Settings
from playlens.hashing import value_hash
from playlens.processes import end_pool, process_pool
from playlens.readers.video import Recording, tick_at
from playlens.store.files import write_bytes
from playlens.video.stretch import Stretch, watch

STRETCH_S = 120
MAX_WORKERS = 8  # at about 350 MB each
_WORTH_A_PROCESS_S = 40  # of video; less is done before a worker has loaded its models


@dataclass(frozen=True)
class CameraPass:
    camera: str
    recording: Recording
    version: str  # of the files, settings and models
    openpose: Path | None = None
    poses: pl.DataFrame | None = None  # the stored tracklets, when only the faces are out of date

    def stretches(self, settings: Settings) -> list[Stretch]:
        rate_hz = settings.video.rate_hz
        ticks = tick_at(self.recording.duration_s - 1 / self.recording.fps, rate_hz) + 1
        # Of equal length, so that none is too short to tell a person from a poster.
        length = math.ceil(ticks / max(round(ticks / rate_hz / STRETCH_S), 1))
        stretches = []
        for number, start in enumerate(range(0, ticks, length)):
            span = range(start, min(start + length, ticks))
            within = pl.col("t_s").is_between(start / rate_hz - 1, span.stop / rate_hz + 1)
            poses = None if self.poses is None else self.poses.filter(within)
            stretches.append(Stretch(self.recording, self.version, number, span, settings, self.openpose, poses))
        return stretches


class PassResult(NamedTuple):
    tables: dict[str, pl.DataFrame]
    read_share: float  # of the moments that were sampled


def _checkpoint(work_dir: Path, camera: str, stretch: Stretch) -> Path:
    key = value_hash(camera, stretch.version, str(stretch.ticks), stretch.poses is None)
    return work_dir / f"{key}.stretch"


def _save(stretch: Stretch, checkpoint: Path) -> None:
    tables, read = watch(stretch)
    for name, rows in tables.items():
        write_bytes(checkpoint.with_suffix(f".{name}"), rows.write_ipc(None).getvalue())
    write_bytes(checkpoint, str(read).encode())


def _in_workers(todo: Sequence[tuple[Stretch, Path]], workers: int, finished: Callable[[], None]) -> None:
    pool = process_pool(workers)
    try:
        for future in as_completed([pool.submit(_save, *task) for task in todo]):
            future.result()
            finished()
    finally:
        end_pool(pool)


def run_passes(
    cameras: Sequence[CameraPass],
    settings: Settings,
    work_dir: Path,
    cores: int = 1,
    progress: Callable[[float, float], None] = lambda done, total: None,
) -> dict[str, PassResult]:
    tasks = {
        each.camera: [(stretch, _checkpoint(work_dir, each.camera, stretch)) for stretch in each.stretches(settings)]
        for each in cameras
    }
    everything = [task for each in tasks.values() for task in each]
    todo = [(stretch, checkpoint) for stretch, checkpoint in everything if not checkpoint.exists()]

    def finished() -> None:
        progress(sum(checkpoint.exists() for _, checkpoint in everything), len(everything))

    seconds = sum(len(stretch.ticks) for stretch, _ in todo) / settings.video.rate_hz
    if min(cores, len(todo)) > 1 and seconds > _WORTH_A_PROCESS_S:
        _in_workers(todo, min(cores, len(todo), MAX_WORKERS), finished)
    else:
        for task in todo:
            _save(*task)
            finished()
    return {camera: _gather(each) for camera, each in tasks.items()}


def _gather(tasks: Sequence[tuple[Stretch, Path]]) -> PassResult:
    first = tasks[0][1]
    suffixes = {path.suffix for path in first.parent.glob(f"{first.stem}.tracklet*")}
    tables = {
        suffix[1:]: pl.concat(pl.read_ipc(checkpoint.with_suffix(suffix).read_bytes()) for _, checkpoint in tasks)
        for suffix in suffixes
    }
    read = sum(int(checkpoint.read_bytes()) for _, checkpoint in tasks)
    video, ticks = tasks[0][0].settings.video, sum(len(stretch.ticks) for stretch, _ in tasks)
    return PassResult(tables, min(read / ticks * max(video.rate_hz / tasks[0][0].recording.fps, 1), 1.0))
