"""Chooses a camera's source of skeletons. Models are compiled once per process."""

from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from playlens.config.video import VideoSettings
from playlens.readers.openpose import frame_files, read_people
from playlens.readers.video import Recording
from playlens.readers.video_picture import Picture
from playlens.readers.video_probe import packet_stamps
from playlens.tables.video import SEEN
from playlens.video.blazepose import FULL, QUICK, Detector, Landmarks
from playlens.video.body import Body, standing_height
from playlens.video.one_stage import OneStageModel
from playlens.video.sources import SkeletonSource, WholeFrameSource
from playlens.video.top_down import TopDownSource

_FEWEST_JOINTS = 5


class OpenPoseFrames:
    """OpenPose numbers frames and knows no time, so the video's own timestamps say which file is which moment."""

    def __init__(self, recording: Recording, folder: Path) -> None:
        self._files = frame_files(folder)
        stamps = [(part, np.array(packet_stamps(part.path))) for part in recording.parts]
        self._times = np.concatenate([times - times[0] + part.start_s for part, times in stamps])

    def __call__(self, picture: Picture) -> list[Body]:
        path = self._files.get(int(np.searchsorted(self._times, picture.t_s - 0.002)))
        people = (
            [joints for joints in read_people(path) if (joints[:, 2] >= SEEN).sum() >= _FEWEST_JOINTS] if path else []
        )
        return [Body(joints, standing_height(joints), float(joints[:, 2].mean())) for joints in people]


@cache
def _blazepose() -> tuple[Landmarks, Landmarks, Detector]:
    return Landmarks(FULL), Landmarks(QUICK), Detector()


@lru_cache(maxsize=1)
def _one_stage(path: Path, _modified: int) -> OneStageModel:
    return OneStageModel(path)


def open_source(recording: Recording, settings: VideoSettings, openpose: Path | None) -> SkeletonSource:
    if openpose:
        return WholeFrameSource(OpenPoseFrames(recording, openpose))
    if settings.pose_model:
        return WholeFrameSource(_one_stage(settings.pose_model, settings.pose_model.stat().st_mtime_ns))
    return TopDownSource(*_blazepose(), recording.width, recording.height)
