"""Skeletons that OpenPose has already written: a folder with one JSON file per frame."""

import json
import re
from collections.abc import Collection
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from playlens.problems import InputError, Problem
from playlens.readers.folder import SessionFiles, visible_entries
from playlens.readers.text import read_text

# Where each COCO joint is in OpenPose's BODY_25 and COCO models, by their number of joints.
_LAYOUTS = {
    25: [0, 16, 15, 18, 17, 5, 2, 6, 3, 7, 4, 12, 9, 13, 10, 14, 11],
    18: [0, 15, 14, 17, 16, 5, 2, 6, 3, 7, 4, 11, 8, 12, 9, 13, 10],
}
_FRAME_NUMBER = re.compile(r"(\d+)(?:_keypoints)?\.json$", re.IGNORECASE)


def without_video(files: SessionFiles, stored_cameras: Collection[str]) -> list[Problem]:
    return [
        Problem(folder, f"needs the video of {camera} beside it, for times, faces and flow")
        for camera, folder in files.openpose.items()
        if camera not in files.cameras and camera not in stored_cameras
    ]


def frame_files(folder: Path) -> dict[int, Path]:
    """The folder's files by the number of their frame, counted from 0 through the camera's whole recording."""
    files: dict[int, Path] = {}
    for path in visible_entries(folder):
        if (match := _FRAME_NUMBER.search(path.name)) and files.setdefault(int(match[1]), path) != path:
            raise InputError(path, f"{files[int(match[1])].name} is the same frame; keep one recording per folder")
    if not files:
        raise InputError(folder, "holds no OpenPose files, which are named like cam1_000000000000_keypoints.json")
    return files


def read_people(path: Path) -> list[NDArray[np.float64]]:
    """Each person's 17 COCO joints as x, y and score. A joint that was not found has NaN for x and y."""
    try:
        people = json.loads(read_text(path))["people"]
        lists = [
            person["pose_keypoints_2d" if "pose_keypoints_2d" in person else "pose_keypoints"] for person in people
        ]
        skeletons = [np.array(numbers, float).reshape(-1, 3)[_LAYOUTS[len(numbers) // 3]] for numbers in lists]
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(path, "is not OpenPose JSON with the BODY_25 or COCO model") from error
    for joints in skeletons:
        missing = ~(joints[:, 2] > 0) | ~np.isfinite(joints).all(axis=1)
        joints[missing] = np.nan, np.nan, 0
        joints[:, 2] = joints[:, 2].clip(max=1)
        if not missing.all() and np.abs(joints[~missing, :2]).max() <= 1:
            raise InputError(path, "has joints from 0 to 1; run OpenPose with --keypoint_scale 0, which gives pixels")
    return skeletons
