"""Assets from what users wrote down."""

from dataclasses import replace

import polars as pl

from playlens.assets.declare import Uses, session_asset, study_asset
from playlens.assets.jobs import SessionJob, StudyJob
from playlens.readers.children import read_children
from playlens.readers.details import read_details, unknown_cameras
from playlens.readers.folder import find_sheet
from playlens.readers.labels import fit_labels
from playlens.readers.segments import RecordedTime, segment_session
from playlens.readers.utterances import read_utterances
from playlens.tables.inputs import CHILDREN, CPTI_LABELS, SEGMENTS, SESSIONS, UTTERANCES


@session_asset(SESSIONS, version=1, inputs=("details",), uses=lambda s: Uses(settings=[s.simulated]), always=True)
def sessions(job: SessionJob) -> pl.DataFrame:
    files = job.files
    details = read_details(files.details)
    job.report(*unknown_cameras(details, files))
    row = {
        "child_id": files.child_id,
        "session_no": files.session_no,
        "session_date": details.date,
        "therapist_id": details.therapist,
        "simulated": job.settings.simulated or details.simulated,
        "status": "ok",
        "problem": None,
    }
    return pl.DataFrame([row])


@session_asset(
    SEGMENTS, version=1, inputs=("segments", "transcript"), uses=lambda s: Uses(settings=[s.transcript]), always=True
)
def segments(job: SessionJob, sessions: pl.DataFrame, videos: pl.DataFrame) -> pl.DataFrame:
    found = segment_session(job.files, job.settings.transcript, RecordedTime.of(videos))
    job.report(*found.problems)
    return found.frame()


@session_asset(
    UTTERANCES,
    version=1,
    inputs=("transcript", "segments"),
    uses=lambda s: Uses(settings=[s.transcript]),
    needs=("transcript",),
)
def utterances(job: SessionJob, segments: pl.DataFrame, videos: pl.DataFrame) -> pl.DataFrame:
    files = job.files
    assert files.transcript
    rows, problems = read_utterances(files.transcript, files.segments, job.settings.transcript, RecordedTime.of(videos))
    job.report(*problems)
    if rows.height:
        job.cover(UTTERANCES, rows["segment_no"].count() / rows.height)
    return rows


@session_asset(CPTI_LABELS, version=1, inputs=("labels",), needs=("labels",))
def cpti_labels(job: SessionJob, segments: pl.DataFrame) -> pl.DataFrame:
    path = find_sheet(job.root, "cpti") or job.root / "cpti.csv"
    labels, problems = fit_labels(job.labels, set(segments["segment_no"]), path)
    job.report(*problems)
    return labels


@study_asset(CHILDREN, version=1, files=lambda root: [find_sheet(root, "children")])
def children(job: StudyJob, sessions: pl.DataFrame) -> pl.DataFrame:
    rows, problems = read_children(find_sheet(job.root, "children"), sessions["child_id"], job.is_forgotten)
    # An error here would keep every model from being trained, for the sake of one cell that is now NULL.
    job.report(*(replace(problem, severity="warn") for problem in problems))
    return rows
