"""Assets from video: one pass that knows only tracklets, and then who is who, which never decodes."""

from functools import partial

import polars as pl

from playlens.assets.declare import Uses, session_asset
from playlens.assets.jobs import SessionJob
from playlens.config import Settings
from playlens.face.models import face_models
from playlens.problems import Problem
from playlens.readers.corrections import fit_corrections
from playlens.readers.details import read_details
from playlens.readers.times import clock
from playlens.tables import video as tables

POSE_TABLES = (tables.TRACKLETS, tables.TRACKLET_FLOW, tables.TRACKLET_SILHOUETTES)
PASS_TABLES = (*POSE_TABLES, tables.TRACKLET_FACES, tables.CAMERA_PASSES)
DAMAGED_BELOW = 0.98
FACES_VERSION = 2  # apart from the pass's own, so that raising it keeps the stored poses


def _pose_uses(settings: Settings) -> Uses:
    video = settings.video
    models = [video.pose_model] if video.pose_model else ["pose_detection", "pose_landmark_full"]
    return Uses([video.rate_hz, video.carry_s], models)


def _face_uses(settings: Settings) -> Uses:
    pose = _pose_uses(settings)
    own = [settings.face, settings.video.face_rate_hz, FACES_VERSION]
    return Uses([*pose.settings, *own], [*pose.models, *face_models(settings.face)])


@session_asset(tables.RECORDINGS, version=1, inputs=("cameras", "openpose"))
def recordings(job: SessionJob) -> pl.DataFrame:
    from playlens.video.recordings import list_recordings

    rows, problems = list_recordings(job.files, job.previous(tables.RECORDINGS), job.vanished_cameras, job.content_hash)
    job.report(*problems)
    return rows


@session_asset(
    *PASS_TABLES,
    version=1,
    inputs=("openpose",),
    uses={table.name: _pose_uses if table in POSE_TABLES else _face_uses for table in PASS_TABLES},
)
def tracklets(job: SessionJob, recordings: pl.DataFrame) -> tuple[pl.DataFrame, ...]:
    from playlens.video.cameras import Versions, update_tracklets
    from playlens.video.passes import run_passes

    versions = Versions(job.fingerprint(_pose_uses(job.settings)), job.fingerprint(_face_uses(job.settings)))
    run = partial(run_passes, settings=job.settings, work_dir=job.work_dir, cores=job.cores, progress=job.progress)
    previous = {table.name: job.previous(table) for table in PASS_TABLES}
    made = update_tracklets(job.files, recordings, previous, versions, job.content_hash, run)
    for camera, share in made[tables.CAMERA_PASSES.name].select("camera", "read_share").iter_rows():
        if share < DAMAGED_BELOW and camera in job.files.cameras:
            cause = f"has gaps or damage: no frame could be read for {1 - share:.0%} of the recording"
            job.report(Problem(job.files.cameras[camera][0], cause, severity="warn"))
    return tuple(made.values())


@session_asset(tables.TRACKLET_PEOPLE, version=2)
def tracklet_people(job: SessionJob, recordings: pl.DataFrame, tracklets: pl.DataFrame) -> pl.DataFrame:
    from playlens.video.identity import identify

    return pl.concat(
        identify(tracklets.filter(camera=camera), duration_s).with_columns(camera=pl.lit(camera))
        for camera, duration_s in recordings.select("camera", "duration_s").iter_rows()
    )


@session_asset(
    tables.VIDEOS, version=1, inputs=("details",), needs=("recordings",), uses=lambda s: Uses([s.video.max_offset_s])
)
def videos(
    job: SessionJob,
    recordings: pl.DataFrame,
    tracklets: pl.DataFrame,
    tracklet_people: pl.DataFrame,
    tracklet_flow: pl.DataFrame,
) -> pl.DataFrame:
    from playlens.video.clock import place_cameras
    from playlens.video.roles import views_of

    views = views_of(recordings, tracklets, tracklet_people, tracklet_flow)
    places = place_cameras(views, read_details(job.files.details).offsets, job.settings.video.max_offset_s)
    placed = recordings.join(places, on="camera", maintain_order="left")
    for names in placed.filter(offset_source="unknown")["files"]:
        cause = "its offset could not be told from movement and is taken as 0; [offsets] in session.toml can give it"
        job.report(Problem(job.files.folder / names[0], cause, severity="warn"))
    return placed


@session_asset(
    tables.TRACKLET_ROLES, tables.REVIEW_QUEUE, version=1, inputs=("details", "corrections"), needs=("videos",)
)
def tracklet_roles(
    job: SessionJob,
    videos: pl.DataFrame,
    tracklets: pl.DataFrame,
    tracklet_people: pl.DataFrame,
    tracklet_flow: pl.DataFrame,
) -> tuple[pl.DataFrame, pl.DataFrame]:
    from playlens.video.review import apply_corrections, review_queue
    from playlens.video.roles import name_roles, views_of

    views = views_of(videos, tracklets, tracklet_people, tracklet_flow)
    roles, unplaced = name_roles(views, read_details(job.files.details).hints)
    for hint in unplaced:
        cause = f"the hint for the {hint.role} at {clock(hint.t_s)} points at nobody, so it was left out"
        job.report(Problem(job.files.folder / "session.toml", cause, severity="warn"))
    end_s = max(view.offset_s + view.duration_s for view in views)
    corrections, problems = fit_corrections(job.corrections, end_s, videos["camera"].to_list())
    job.report(*problems)
    roles = apply_corrections(roles, corrections)
    return roles, review_queue(roles, videos)


@session_asset(tables.SKELETON_TRACKS, tables.FLOW, tables.SILHOUETTES, version=1)
def skeleton_tracks(
    job: SessionJob,
    videos: pl.DataFrame,
    tracklet_roles: pl.DataFrame,
    tracklets: pl.DataFrame,
    tracklet_flow: pl.DataFrame,
    tracklet_silhouettes: pl.DataFrame,
) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    from playlens.video import by_role

    skeletons = by_role.skeleton_tracks(tracklets, tracklet_roles)
    flow = by_role.with_roles(tracklet_flow, tracklet_roles)
    job.cover(tables.SKELETON_TRACKS, by_role.share_seen(skeletons, videos))
    job.cover(tables.FLOW, by_role.share_seen(flow, videos))
    return skeletons, flow, by_role.with_roles(tracklet_silhouettes, tracklet_roles)


@session_asset(tables.FACE_AFFECT, version=1)
def face_affect(
    job: SessionJob, videos: pl.DataFrame, tracklet_roles: pl.DataFrame, tracklet_faces: pl.DataFrame
) -> pl.DataFrame:
    from playlens.video import by_role

    faces = by_role.with_roles(tracklet_faces, tracklet_roles)
    job.cover(tables.FACE_AFFECT, by_role.share_seen(faces.drop_nulls("valence"), videos))
    return faces
