"""Assets of body movement: each person's features, what the two do together, and what labelled clips teach."""

from pathlib import Path

import polars as pl

from playlens.assets.declare import Uses, session_asset, study_asset
from playlens.assets.jobs import SessionJob, StudyJob
from playlens.config import Settings
from playlens.readers.capture_clips import find_clips
from playlens.readers.details import read_details
from playlens.tables.movement import (
    CAPTURE_SOURCE,
    MOVEMENT,
    MOVEMENT_BY_LABEL,
    MOVEMENT_CODES,
    MOVEMENT_MODEL,
    MOVEMENT_SCORES,
    MOVEMENT_WEIGHTS,
    POSITIONS,
    ROOM_USE,
    SYNCHRONY,
)


def _feature_settings(settings: Settings) -> Uses:
    return Uses(settings=[settings.movement.burst_energy, settings.movement.capture])


def _clip_files(root: Path) -> list[Path]:
    return [clip.path for clip in find_clips(root)[0]]


@session_asset(
    MOVEMENT,
    POSITIONS,
    version=4,
    inputs=("captures", "details"),
    uses=_feature_settings,
    needs=("captures", "skeleton_tracks"),
)
def movement(
    job: SessionJob, skeleton_tracks: pl.DataFrame, silhouettes: pl.DataFrame, videos: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    from playlens.movement.session import session_movement
    from playlens.readers.capture import read_capture

    settings = job.settings.movement
    captures = {role: read_capture(path, settings.capture) for role, path in job.files.captures.items()}
    job.report(*(problem for capture in captures.values() for problem in capture.problems))
    offset_s = read_details(job.files.details).offsets.get(CAPTURE_SOURCE, 0.0)
    return session_movement(captures, skeleton_tracks, silhouettes, videos, settings, offset_s)


@session_asset(SYNCHRONY, version=1, uses=lambda s: Uses(settings=[s.movement.synchrony]), needs=("movement",))
def synchrony(
    job: SessionJob,
    movement: pl.DataFrame,
    face_affect: pl.DataFrame,
    skeleton_tracks: pl.DataFrame,
    segments: pl.DataFrame,
) -> pl.DataFrame:
    from playlens.movement.dyad import session_synchrony

    return session_synchrony(movement, face_affect, skeleton_tracks, segments, job.settings.movement.synchrony)


@session_asset(ROOM_USE, version=1, needs=("positions",))
def room_use(job: SessionJob, positions: pl.DataFrame, segments: pl.DataFrame) -> pl.DataFrame:
    from playlens.movement import room

    return room.room_use(positions, segments)


_LEARNED = (MOVEMENT_MODEL, MOVEMENT_WEIGHTS, MOVEMENT_BY_LABEL, MOVEMENT_SCORES)


@study_asset(*_LEARNED, version=3, uses=_feature_settings, files=_clip_files)
def movement_model(job: StudyJob) -> tuple[pl.DataFrame, ...]:
    clips, problems = find_clips(job.root, job.is_forgotten)
    job.report(*problems)
    if not clips:
        return tuple(table.empty() for table in _LEARNED)
    from playlens.movement.training import learn_from_clips

    learned = learn_from_clips(clips, job.settings.movement)
    job.report(*learned.problems)
    return learned.model, learned.weights, learned.by_label, learned.scores


@session_asset(MOVEMENT_CODES, version=1, needs=("movement",))
def movement_codes(
    job: SessionJob,
    movement: pl.DataFrame,
    segments: pl.DataFrame,
    movement_model: pl.DataFrame,
    movement_weights: pl.DataFrame,
) -> pl.DataFrame:
    from playlens.movement.codebook import session_codes

    return session_codes(movement, segments, movement_model, movement_weights)
