"""Tables from video. The internal ones know tracklets and run on each camera's own clock; the rest know roles."""

import polars as pl

from playlens.tables.face import FACE_COLUMNS
from playlens.tables.movement import SILHOUETTE_COLUMNS
from playlens.tables.schema import CAMERA, ROLE, SESSION_ID, T_S, Column, Table

JOINTS = (
    "nose", "left_eye", "right_eye", "left_ear", "right_ear", "left_shoulder", "right_shoulder", "left_elbow",
    "right_elbow", "left_wrist", "right_wrist", "left_hip", "right_hip", "left_knee", "right_knee", "left_ankle",
    "right_ankle",
)  # fmt: skip
SEEN = 0.5  # a joint with a lower score is a guess
LOOK_PARTS = ("hair", "chest", "belly", "upper_arms", "forearms", "thighs", "shins")
OFFSET_SOURCES = ("reference", "given", "movement", "unknown")
REVIEW_REASONS = ("roles_unclear", "identity_unclear", "close_contact")

_PIXELS = "displayed pixels"
_OWN_T_S = Column("t_s", pl.Float64, "Time since the camera's first frame.", "seconds", low=0)
_TRACKLET = Column("tracklet", pl.Int32, "One unbroken spell of following somebody, numbered within the camera.")
_ROLE_CONFIDENCE = Column(
    "role_confidence", pl.Float32, "How sure the role is; 1 once reviewed.", "0 to 1", low=0, high=1
)
_RECORDING = (
    Column("duration_s", pl.Float64, "How much of the recording can be read.", "seconds", low=0),
    Column("fps", pl.Float64, "Mean frame rate.", "frames per second", low=0),
    Column("width", pl.Int32, "Width after rotation and pixel shape are applied.", _PIXELS, low=1),
    Column("height", pl.Int32, "Height after rotation and pixel shape are applied.", _PIXELS, low=1),
    Column("lost_s", pl.Float64, "What the files promise and do not hold, as when cut short.", "seconds", low=0),
    Column("files", pl.List(pl.String), "The camera's files in playing order, relative to the session folder."),
)
_SKELETON = (
    Column(
        "x0",
        pl.Float32,
        "Left edge of the body's box. In an embrace it leaves out arms that lie on the other person.",
        _PIXELS,
    ),
    Column("y0", pl.Float32, "Top edge of that box.", _PIXELS),
    Column("x1", pl.Float32, "Right edge of that box.", _PIXELS),
    Column("y1", pl.Float32, "Bottom edge of that box.", _PIXELS),
    Column(
        "keypoints",
        pl.Array(pl.Float32, (len(JOINTS), 3)),
        f"x, y and a score from 0 to 1 for each COCO joint: {', '.join(JOINTS)}. "
        "A joint with a score under 0.5 was guessed rather than seen; one that was not placed has NULL x and y.",
        _PIXELS,
    ),
    Column("body_px", pl.Float32, "The body length: how tall the person would stand at this spot.", _PIXELS, low=0),
    Column("measured", pl.Boolean, "False when carried forward or bridged instead of measured in this frame."),
)
_SUMMED = "summed over the box and divided by the root of its area"
FLOW_COLUMNS = (
    Column("flow_x", pl.Float32, f"Rightward optical flow, {_SUMMED}.", "squared pixels per second"),
    Column("flow_y", pl.Float32, f"Downward optical flow, {_SUMMED}.", "squared pixels per second"),
    Column("magnitude", pl.Float32, f"Length of the optical flow, {_SUMMED}.", "squared pixels per second", low=0),
    Column("velocity_x", pl.Float32, "Mean rightward flow on the body.", "pixels per second"),
    Column("velocity_y", pl.Float32, "Mean downward flow on the body.", "pixels per second"),
    Column("speed", pl.Float32, "Mean length of the flow on the body.", "body lengths per second", low=0),
)


def _role_free(name: str, description: str, *columns: Column) -> Table:
    key = (SESSION_ID, CAMERA, _TRACKLET, _OWN_T_S)
    return Table(name, description, (*key, *columns), [column.name for column in key], "video", "internal")


def _by_role(name: str, description: str, *columns: Column, low_coverage: float = 0.0) -> Table:
    shared = (SESSION_ID, CAMERA, T_S, ROLE)
    # Several visitors share the role `other`, so the tracklet is part of the key.
    key = [column.name for column in (*shared, _TRACKLET)]
    return Table(name, description, (*shared, *columns, _TRACKLET), key, "video", "view", low_coverage=low_coverage)


RECORDINGS = Table(
    "recordings",
    "What each camera's files hold, from their packets alone.",
    (SESSION_ID, CAMERA, *_RECORDING, Column("content_hash", pl.String, "Of the camera's files together.")),
    key=("session_id", "camera"),
    group="video",
    published_as="internal",
)
TRACKLETS = _role_free(
    "tracklets",
    "Every body that was followed, before anybody knows who it is.",
    *_SKELETON,
    Column(
        "look",
        pl.Array(pl.Float32, (len(LOOK_PARTS), 3)),
        f"Brightness and two colour axes, with changes of light taken out, of: {', '.join(LOOK_PARTS)}.",
    ),
    Column("score", pl.Float32, "How clearly the body was seen when last measured.", "0 to 1", low=0, high=1),
    Column("overlap", pl.Float32, "Share of the box that another body's box covers.", "0 to 1", low=0, high=1),
    Column("novelty", pl.Float32, "Share of the body that differs from the usual room.", "0 to 1", nullable=True),
    Column("stir", pl.Float32, "Share of the body that changed since the last moment.", "0 to 1", nullable=True),
)
TRACKLET_FLOW = _role_free("tracklet_flow", "Optical flow of each tracklet.", *FLOW_COLUMNS)
TRACKLET_SILHOUETTES = _role_free("tracklet_silhouettes", "Silhouette measures of each tracklet.", *SILHOUETTE_COLUMNS)
TRACKLET_FACES = _role_free("tracklet_faces", "The faces of each tracklet.", *FACE_COLUMNS)
CAMERA_PASSES = Table(
    "camera_passes",
    "What each camera's tracklets were made from, so that an unchanged camera is never decoded again.",
    (
        SESSION_ID,
        CAMERA,
        Column("pose_version", pl.String, "Fingerprint of the files, settings and models behind the poses."),
        Column("face_version", pl.String, "The same for the faces."),
        Column("read_share", pl.Float32, "Share of the sampled moments that could be decoded.", "0 to 1", low=0),
    ),
    key=("session_id", "camera"),
    group="video",
    published_as="internal",
)
TRACKLET_PEOPLE = _role_free(
    "tracklet_people",
    "Which of a camera's two people each living tracklet is. Dolls and posters have no rows.",
    Column("person", pl.Int8, "0 or 1, in no particular order, or 2 for anybody else.", low=0, high=2),
    Column("confidence", pl.Float32, "The chance that it is that person.", "0 to 1", low=0, high=1),
)
TRACKLET_ROLES = _role_free(
    "tracklet_roles",
    "The role of each tracklet at each moment, after hints and corrections.",
    Column("session_s", pl.Float64, "The same moment on the session's clock.", "seconds", session_clock=True),
    ROLE,
    _ROLE_CONFIDENCE,
)

VIDEOS = Table(
    "videos",
    "Each camera's recording and its place on the session's clock.",
    (
        SESSION_ID,
        CAMERA,
        *_RECORDING,
        Column("offset_s", pl.Float64, "Time of the camera's first frame on the session's clock.", "seconds"),
        Column("offset_source", pl.String, "Where the offset is from; `unknown` leaves it 0.", values=OFFSET_SOURCES),
    ),
    key=("session_id", "camera"),
    group="video",
)
SKELETON_TRACKS = _by_role(
    "skeleton_tracks",
    "Who was where: a skeleton per person, camera and moment.",
    *_SKELETON,
    _ROLE_CONFIDENCE,
    low_coverage=0.5,
)
FACE_AFFECT = _by_role("face_affect", "The expression of each face that was seen.", *FACE_COLUMNS, low_coverage=0.02)
FLOW = _by_role("flow", "Optical flow between neighbouring frames on each person.", *FLOW_COLUMNS, low_coverage=0.5)
SILHOUETTES = _by_role("silhouettes", "How each person's outline moves, while nobody overlaps it.", *SILHOUETTE_COLUMNS)
REVIEW_QUEUE = Table(
    "review_queue",
    "Spells in which child and therapist may be confused, and that no correction has settled.",
    (
        SESSION_ID,
        CAMERA,
        Column("start_s", pl.Float64, "Start of the spell on the session's clock.", "seconds", session_clock=True),
        Column("end_s", pl.Float64, "End of the spell on the session's clock.", "seconds", session_clock=True),
        Column(
            "reason",
            pl.String,
            "`roles_unclear`: the two are told apart, but which is the child is in doubt for the whole camera. "
            "`identity_unclear`: somebody looks like neither or both. `close_contact`: the same, while they overlap.",
            values=REVIEW_REASONS,
        ),
        Column("confidence", pl.Float32, "Lowest role confidence in the spell.", "0 to 1", low=0, high=1),
    ),
    key=("session_id", "camera", "start_s", "reason"),
    group="video",
)
