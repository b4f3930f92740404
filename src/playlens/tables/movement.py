"""Tables of body movement, of what the two people do together, and of emotion read from movement."""

import polars as pl

from playlens.tables.schema import ROLE, SEGMENT_NO, SESSION_ID, Column, Table

CAPTURE_SOURCE = "capture"
INTERCEPT = "intercept"
SIGNALS = ("movement", "valence")
ROOM_FEATURES = ("distance_mean", "distance_std", "share_close", "child_range", "child_area", "child_view_share")


def _measure(name: str, description: str, unit: str, low: float | None = 0, high: float | None = None) -> Column:
    return Column(name, pl.Float32, description, unit, nullable=True, low=low, high=high)


def _index(name: str, description: str) -> Column:
    return _measure(name, description, "0 to 1", high=1)


_QUANTITY_OF_MOTION = _measure(
    "quantity_of_motion",
    "Area that the silhouette left in the last second, older layers counting less.",
    "silhouette areas",
)
_MOTION_DIRECTION = _measure(
    "motion_direction",
    "Mean gradient of the motion history image: 0 is right and 90 is up in the picture. NULL when still.",
    "degrees",
    low=-180,
    high=180,
)
_CONTRACTION_2D = _index("contraction_2d", "Area of the silhouette over that of its bounding rectangle.")

# What the video pass measures. It does not know the body's length yet, so the barycentre is in pixels.
SILHOUETTE_COLUMNS = (
    _QUANTITY_OF_MOTION,
    _MOTION_DIRECTION,
    _measure("barycentre_speed", "Speed of the silhouette's centre.", "source pixels per second"),
    _CONTRACTION_2D,
)

SKELETON_COLUMNS = (
    _measure(
        "kinetic_energy",
        "Half the sum over joints of mass share times squared speed. A body length is the standing height.",
        "squared body lengths per squared second",
    ),
    _measure("speed", "Mean speed of the joints, weighted by mass.", "body lengths per second"),
    _index("contraction", "One minus the bounding volume (area, from video) over that of the spread body."),
    _measure("density", "Mean distance of the joints from their centre.", "body lengths"),
    _index("smoothness", "How little the hands' paths curve, weighted by speed. NULL when they rest."),
    _index("fluidity", "How little the hands' speed bends in time. NULL when they rest."),
    _measure(
        "spectral_arc_length",
        "Smoothness of the hands' speed, trembling included: nearer 0 is smoother. Capture only.",
        "none",
        low=None,
        high=0,
    ),
    _index("symmetry", "How well the left limbs mirror the right, in the body's own axes."),
    _measure("leaning", "Lean of the trunk from upright, forward being positive.", "degrees", -180, 180),
    _measure("leaning_speed", "Rate of change of leaning.", "degrees per second", low=None),
    _index("directness", "Chord over path length for the hands. NULL when they rest."),
    _index("periodicity", "Share of the hands' movement that repeats with the best period."),
    _measure("period_s", "That period, up to 9 s, where the share is at least 0.25.", "seconds"),
    _measure(
        "impulsiveness",
        "Mean energy over duration during a lone short burst, otherwise 0. NULL under 15 samples a second.",
        "squared body lengths per cubed second",
    ),
)
METRIC_COLUMNS = (
    _measure("kinetic_energy_si", "Kinetic energy, where the capture's unit is known.", "joules per kg"),
    _measure("density_m", "Density, where the capture's unit is known.", "metres"),
)
OUTLINE_COLUMNS = (
    _QUANTITY_OF_MOTION,
    _MOTION_DIRECTION,
    _measure("barycentre_motion", "Speed of the silhouette's centre.", "body lengths per second"),
    _CONTRACTION_2D,
)
FEATURE_COLUMNS = (*SKELETON_COLUMNS, *OUTLINE_COLUMNS, *METRIC_COLUMNS)

# Those whose mean says something and that are not another column in a second unit.
SUMMARY_FEATURES = tuple(
    column.name
    for column in (*SKELETON_COLUMNS, *OUTLINE_COLUMNS)
    if column.name not in ("motion_direction", "period_s")
)

# Not held to the span of the videos: a capture may outlast them.
_T_S = Column("t_s", pl.Float64, "Time on the session's clock.", "seconds")
_SOURCE = Column("source", pl.String, f"A camera's name, or '{CAPTURE_SOURCE}'.")
_COVERAGE = Column("coverage", pl.Float32, "Share of the segment that the value rests on.", "0 to 1", low=0, high=1)

MOVEMENT = Table(
    "movement",
    "Expressive qualities of each person's movement, from each camera and from motion capture.",
    (
        SESSION_ID,
        _SOURCE,
        _T_S,
        ROLE,
        *FEATURE_COLUMNS,
    ),
    key=("session_id", "source", "role", "t_s"),
    group="movement",
    published_as="view",
    coverage_of="kinetic_energy",
    low_coverage=0.3,
)

POSITIONS = Table(
    "positions",
    "Where each person is on the floor. Each source has an origin and axes of its own.",
    (
        SESSION_ID,
        _SOURCE,
        _T_S,
        ROLE,
        Column("x", pl.Float32, "Along the first level axis: across a camera's view.", "child's body lengths"),
        Column("y", pl.Float32, "Along the second: away from a camera.", "child's body lengths"),
        Column("view_cell", pl.Int32, "The part of a camera's picture that the feet are in.", nullable=True),
    ),
    key=("session_id", "source", "role", "t_s"),
    group="movement",
    published_as="internal",
)

SYNCHRONY = Table(
    "synchrony",
    "How closely child and therapist follow each other, by windowed cross-correlation.",
    (
        SESSION_ID,
        SEGMENT_NO,
        Column("signal", pl.String, "What is compared.", values=SIGNALS),
        _measure("strength", "Mean absolute cross-correlation over windows and lags.", "Fisher's z"),
        _measure(
            "lead_s",
            "Lag of the strongest correlation: positive when the child leads.",
            "seconds",
            low=None,
        ),
        _measure(
            "surrogate_z",
            "Strength against that of surrogates with shuffled blocks: near 0 for unrelated people.",
            "standard deviations",
            low=None,
        ),
        _measure(
            "lead_z",
            "That strongest correlation against the surrogates' strongest. Below 2, lead_s means little.",
            "standard deviations",
            low=None,
        ),
        _measure("window_s", "The window: shorter in a short segment, which raises strength by chance.", "seconds"),
        Column("n_windows", pl.Int32, "Windows in which enough of both people was observed.", low=0),
        _COVERAGE,
    ),
    key=("session_id", "segment_no", "signal"),
    group="movement",
)

ROOM_USE = Table(
    "room_use",
    "The distance between the two and how much of the room the child uses, by segment.",
    (
        SESSION_ID,
        SEGMENT_NO,
        Column("feature", pl.String, "What is measured.", values=ROOM_FEATURES),
        _measure(
            "value",
            "Mean and spread of the distance; share of the time within one body length; the child's root mean square "
            "distance from their mean place; floor that they covered; share of the picture that their feet were in.",
            "the child's body lengths (squared for the area), or 0 to 1",
        ),
        _COVERAGE,
    ),
    key=("session_id", "segment_no", "feature"),
    group="movement",
)

_FEATURE = Column("feature", pl.String, "A column of the movement table.")
_LABEL = Column("label", pl.String, "The emotion, as named by the folder under clips/.")

MOVEMENT_CODES = Table(
    "movement_codes",
    "Sparse codes of each person's movement over the dictionaries learned from the labelled clips.",
    (
        SESSION_ID,
        SEGMENT_NO,
        Column("feature", pl.String, "<role>_<movement feature>_atom<number>, or <role>_score_<label>."),
        _measure(
            "value",
            "The atom's mean coefficient over the segment's windows, or, for capture, the SVM's score for the label.",
            "none",
            low=None,
        ),
        _COVERAGE,
    ),
    key=("session_id", "segment_no", "feature"),
    group="movement",
)

MOVEMENT_MODEL = Table(
    "movement_model",
    "The dictionary of each movement feature that was learned from the labelled clips, as plain numbers.",
    (
        _FEATURE,
        Column("centre", pl.Float64, "Taken from the feature, or from its logarithm, before coding."),
        Column("scale", pl.Float64, "What it is then divided by.", low=0),
        Column("penalty", pl.Float64, "Weight of the L1 penalty on the codes.", low=0),
        Column("atoms", pl.List(pl.List(pl.Float64)), "Each atom as a window of unit length, at 10 Hz."),
    ),
    key=("feature",),
    group="movement",
    published_as="internal",
)

MOVEMENT_WEIGHTS = Table(
    "movement_weights",
    "The linear SVM trained on all labelled clips. A label's score is the sum of weight times (code - usual).",
    (
        _LABEL,
        Column("atom", pl.String, f"As <movement feature>_atom<number>, or '{INTERCEPT}', whose code is 1."),
        Column("weight", pl.Float64, "The atom's weight for this label."),
        Column("usual", pl.Float64, "The atom's mean code in the clips, which stands in when a feature is unseen."),
    ),
    key=("label", "atom"),
    group="movement",
)

MOVEMENT_BY_LABEL = Table(
    "movement_by_label",
    "Mean and variance over time of each movement feature, averaged over the clips of each label.",
    (
        _LABEL,
        _FEATURE,
        Column("mean", pl.Float64, "Mean of the clips' means.", "the feature's"),
        Column("variance", pl.Float64, "Mean of the clips' variances.", "the feature's, squared", low=0),
        Column("n_clips", pl.Int32, "Clips in which the feature was observed.", low=1),
    ),
    key=("label", "feature"),
    group="movement",
)

MOVEMENT_SCORES = Table(
    "movement_scores",
    "How well emotion is recognised in labelled clips that were left out of training.",
    (
        Column(
            "learner",
            pl.String,
            "The classifier.",
            values=("sparse_codes", "means_and_variances", "most_frequent"),
        ),
        Column("accuracy", pl.Float64, "Share of clips given their label.", "0 to 1", low=0, high=1),
        Column("left_out", pl.String, "What each fold leaves out.", values=("group", "clip")),
        Column("n_clips", pl.Int32, "Clips scored.", low=1),
        Column("n_folds", pl.Int32, "Folds of the validation.", low=2),
    ),
    key=("learner",),
    group="movement",
)
