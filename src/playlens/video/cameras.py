"""Decides which of a session's cameras have to be decoded, and keeps the stored rows of the rest."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from playlens.hashing import value_hash
from playlens.readers.folder import SessionFiles
from playlens.readers.video import probe
from playlens.tables.video import CAMERA_PASSES, TRACKLETS
from playlens.video.passes import CameraPass, PassResult


@dataclass(frozen=True)
class Versions:
    pose: str
    face: str

    def of(self, *contents: str | None) -> "Versions":
        pose = value_hash(self.pose, contents)
        return Versions(pose, value_hash(self.face, pose))


def update_tracklets(
    files: SessionFiles,
    recordings: pl.DataFrame,
    previous: Mapping[str, pl.DataFrame],
    versions: Versions,
    content_hash: Callable[[Path], str],
    run: Callable[[list[CameraPass]], dict[str, PassResult]],
) -> dict[str, pl.DataFrame]:
    """The tables of `previous`, brought up to date. A camera whose files have gone keeps its rows."""
    stored = {
        row["camera"]: Versions(row["pose_version"], row["face_version"])
        for row in previous[CAMERA_PASSES.name].to_dicts()
    }
    passes, wanted = [], {}
    for camera, content in recordings.select("camera", "content_hash").iter_rows():
        openpose = files.openpose.get(camera)
        wanted[camera] = versions.of(content, content_hash(openpose) if openpose else None)
        if camera in files.cameras and stored.get(camera) != wanted[camera]:
            poses_stand = camera in stored and stored[camera].pose == wanted[camera].pose
            poses = previous[TRACKLETS.name].filter(camera=camera) if poses_stand else None
            passes.append(CameraPass(camera, probe(files.cameras[camera]), wanted[camera].face, openpose, poses))

    fresh: dict[str, dict[str, pl.DataFrame]] = {camera: {} for camera in wanted}
    for camera, result in run(passes).items():
        record = {
            "pose_version": wanted[camera].pose,
            "face_version": wanted[camera].face,
            "read_share": result.read_share,
        }
        fresh[camera] = {**result.tables, CAMERA_PASSES.name: pl.DataFrame([record])}
    return {
        name: pl.concat(
            [
                tables[name].with_columns(camera=pl.lit(camera)) if name in tables else old.filter(camera=camera)
                for camera, tables in fresh.items()
            ],
            how="diagonal_relaxed",
        )
        for name, old in previous.items()
    }
