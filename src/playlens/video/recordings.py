"""A session's row for each camera, from its files or, where they have gone, from what was stored."""

from collections.abc import Callable, Collection
from pathlib import Path

import polars as pl

from playlens.hashing import value_hash
from playlens.problems import InputError, Problem
from playlens.readers.folder import SessionFiles
from playlens.readers.openpose import without_video
from playlens.readers.video_probe import probe


def list_recordings(
    files: SessionFiles, previous: pl.DataFrame, vanished: Collection[str], content_hash: Callable[[Path], str]
) -> tuple[pl.DataFrame, list[Problem]]:
    for problem in without_video(files, vanished):
        raise InputError(problem.path, problem.cause)
    rows, problems = previous.filter(pl.col("camera").is_in(vanished)).to_dicts(), []
    for camera, paths in files.cameras.items():
        recording = probe(paths)
        problems += recording.losses
        facts = {name: getattr(recording, name) for name in ("duration_s", "fps", "width", "height", "lost_s")}
        names = [path.relative_to(files.folder).as_posix() for path in paths]
        content = value_hash([content_hash(path) for path in paths])
        rows.append({"camera": camera, **facts, "files": names, "content_hash": content})
    # The first camera sets the clock, and must go on doing so when its file has gone.
    order = [*(previous["camera"] if vanished else ()), *files.cameras]
    return pl.DataFrame(sorted(rows, key=lambda row: order.index(row["camera"]))), problems
