"""Tables of features, models and the statistics that say how far to trust them."""

from dataclasses import replace

import polars as pl

from playlens.tables.schema import CHILD_ID, ROLE, SCALE, SEGMENT_NO, SESSION_ID, Column, Table, View

GROUP = "learning"
SIGNIFICANCE = 0.05
POINTS = "CPTI points, 0 to 5"
MODALITIES = (
    *(f"{role}_{kind}" for kind in ("face", "text", "flow", "movement") for role in ("child", "therapist")),
    "synchrony",
    "room_use",
    "movement_codes",
)

_SIMULATED = Column(
    "simulated", pl.Boolean, "True when this rests on simulated sessions and says nothing of real ones."
)
_N_CHILDREN = Column("n_children", pl.Int32, "Children behind this row.", "count", low=0)
_N_SEGMENTS = Column("n_segments", pl.Int32, "Play segments behind this row.", "count", low=0)
_BEATS_BASELINE = Column(
    "beats_baseline",
    pl.Boolean,
    "True when, on children left out, the scale's model erred less than guessing the mean, with p below 0.05.",
)


def _number(name: str, description: str, unit: str, low: float | None = None, high: float | None = None) -> Column:
    return Column(name, pl.Float64, description, unit, nullable=True, low=low, high=high)


def _share(name: str, description: str) -> Column:
    return _number(name, description, "0 to 1", 0, 1)


def _correlation(name: str, description: str) -> Column:
    return _number(name, description, "-1 to 1", -1, 1)


_Q_VALUE = _share("q_value", "The p value corrected for this scale's number of tests (Benjamini-Hochberg).")

SEGMENT_FEATURES = Table(
    "segment_features",
    "Summaries of every signal over each play segment. A summary of something not observed has no row.",
    [
        SESSION_ID,
        SEGMENT_NO,
        Column("modality", pl.String, "Whose signal, and of what kind.", values=MODALITIES),
        Column("feature", pl.String, "Modality, signal and summary, as in child_face_valence_mean."),
        Column("value", pl.Float64, "The summary.", "that of the signal"),
        Column(
            "coverage",
            pl.Float32,
            "Share of the segment's time in which the signal was observed; for text, of the utterances scored.",
            "0 to 1",
            low=0,
            high=1,
        ),
    ],
    key=("session_id", "segment_no", "feature"),
    group=GROUP,
    published_as="view",
)

REGRESSORS = Table(
    "regressors",
    "The deployed model of each CPTI scale, and how it did on children that it had not seen.",
    [
        SCALE,
        Column("learner", pl.String, "The kind of model with most weight. NULL when none was trained.", nullable=True),
        Column("data_version", pl.String, "Fingerprint of the data, settings and code that made the model."),
        _N_CHILDREN,
        _N_SEGMENTS,
        _number("mse", "Mean squared error on children left out.", "squared CPTI points", 0),
        _number("baseline_mse", "The same for guessing the other children's mean.", "squared CPTI points", 0),
        _correlation("r", "Correlation of the scores with the held-out predictions, less their fold's mean."),
        _share("p_value", "How often the whole procedure did as well with scores swapped between children."),
        _BEATS_BASELINE,
        _share("interval_coverage", "Share of held-out scores inside their 90% interval."),
        Column("validation", pl.String, "Who is left out in turn.", values=("child", "therapist")),
        _SIMULATED,
        Column("note", pl.String, "The verdict in plain words, or why there is no model."),
    ],
    key=("scale",),
    group=GROUP,
)

REGRESSOR_WEIGHTS = Table(
    "regressor_weights",
    "Each scale's fitted models as plain numbers: one for new children, and one without each labelled child.",
    [
        SCALE,
        Column("held_out", pl.String, "The child or therapist that this model never saw; empty for the full model."),
        Column("children", pl.List(pl.String), "The labelled children left out of this model."),
        Column("model", pl.String, "Features, scaling, coefficients and interval width, as JSON."),
    ],
    key=("scale", "held_out"),
    group=GROUP,
    published_as="internal",
)

CPTI_PREDICTIONS = Table(
    "cpti_predictions",
    "Estimated CPTI scores, each from a model that never saw the child's scores. Too little data gives no row.",
    [
        SESSION_ID,
        SEGMENT_NO,
        SCALE,
        Column("predicted", pl.Float64, "The estimate.", POINTS, low=0, high=5),
        Column("lower", pl.Float64, "Lower end of the 90% prediction interval.", POINTS, low=0, high=5),
        Column("upper", pl.Float64, "Upper end of the 90% prediction interval.", POINTS, low=0, high=5),
        _BEATS_BASELINE,
        Column("out_of_fold", pl.Boolean, "True for a labelled child, whose scores were left out of this model."),
        _SIMULATED,
    ],
    key=("session_id", "segment_no", "scale"),
    group=GROUP,
)

_POINTS_OR_CLASSES = "CPTI points; for classes, low is 0, medium 1 and high 2"
_SPREADS = [
    _number("predicted_mean", "Mean of the held-out predictions. NULL for diagnosis.", _POINTS_OR_CLASSES),
    _number("predicted_sd", "Their standard deviation.", _POINTS_OR_CLASSES, 0),
    _number("scored_mean", "Mean of the raters' scores of the same segments.", _POINTS_OR_CLASSES),
    _number("scored_sd", "Their standard deviation.", _POINTS_OR_CLASSES, 0),
]
_SCORE_COLUMNS = [
    Column("target", pl.String, "A CPTI scale, or diagnosis."),
    Column("task", pl.String, "Scores, or classes of them.", values=("regression", "classification")),
    Column("learner", pl.String, "decision_tree, elm, svr (svm for classes), fused, selected; baselines mean, random."),
    Column("modalities", pl.String, "The inputs joined by +; all for every feature, none for a baseline."),
    Column(
        "pooling",
        pl.String,
        "How faces are averaged over a segment.",
        values=("class", "quadrant", "overall", "functionals", "none"),
    ),
    Column("metric", pl.String, "What the value measures.", values=("mse", "accuracy")),
    Column("value", pl.Float64, "The metric on children left out.", "squared CPTI points, or 0 to 1", low=0),
    _number("lower", "Lower end of the value's 95% interval, by resampling children.", "that of value", 0),
    _number("upper", "Upper end of the value's 95% interval.", "that of value", 0),
    _number("baseline", "The metric for guessing the mean, or the commonest class.", "that of value", 0),
    _share("p_value", "How often scores swapped between children were matched as well."),
    _Q_VALUE,
    *_SPREADS,
    _N_CHILDREN,
    _N_SEGMENTS,
    _SIMULATED,
]
MODEL_SCORES = Table(
    "model_scores",
    "Every learner on every combination of inputs. The best row of many is partly luck: read q_value, or selected.",
    _SCORE_COLUMNS,
    key=("target", "task", "learner", "modalities", "pooling", "metric"),
    group=GROUP,
)


def _part_of_scores(name: str, description: str) -> Table:
    return replace(MODEL_SCORES, name=name, description=description, published_as="internal")


GRID_SCORES = _part_of_scores("grid_scores", "One scale's results for the thesis's learners and the baselines.")
REGRESSOR_SCORES = _part_of_scores("regressor_scores", "One scale's results for the deployed procedure.")
DIAGNOSIS_SCORES = _part_of_scores("diagnosis_scores", "The accuracy of the votes on diagnosis. For research only.")

FEATURE_CORRELATIONS = Table(
    "feature_correlations",
    "Each feature against each scale, and the best weighted pair of features.",
    [
        SCALE,
        Column("feature", pl.String, "A feature of segment_features, or two joined by ' + '."),
        Column("kind", pl.String, "One feature, or the best pair.", values=("single", "pair")),
        _correlation("r", "Pearson's r. For the pair, on children left out of its choice and weighting."),
        Column("n", pl.Int32, "Labelled segments in which the feature was observed.", "count", low=0),
        _share("p_value", "From swapping scores between children; the pair is searched for anew in each swap."),
        _Q_VALUE,
        _correlation("fitted_r", "The pair's r on the data that chose it, which flatters it."),
        _number("first_weight", "Weight of the pair's first feature.", "CPTI points per standard deviation"),
        _number("second_weight", "Weight of the pair's second feature.", "CPTI points per standard deviation"),
        _SIMULATED,
    ],
    key=("scale", "feature"),
    group=GROUP,
)

DIAGNOSIS_PREDICTIONS = Table(
    "diagnosis_predictions",
    "For research only, never for diagnosing a child: the thesis found this near chance. A vote of a child's segments.",
    [
        CHILD_ID,
        Column("modalities", pl.String, "The inputs, joined by +."),
        Column("predicted", pl.String, "For research only: the CBCL class that most of the child's segments got."),
        Column("actual", pl.String, "The CBCL class in the table of children."),
        _share("vote_share", "Share of the child's segments that got the predicted class."),
        _N_SEGMENTS,
        _SIMULATED,
        Column("note", pl.String, "The warning that goes wherever this row goes."),
    ],
    key=("child_id", "modalities"),
    group=GROUP,
)

RATER_AGREEMENT = Table(
    "rater_agreement",
    "How well raters agree on the segments that several of them scored. Models train on their mean.",
    [
        SCALE,
        _number("icc", "ICC(2,1): absolute agreement of one rater with another.", "at most 1", high=1),
        _number("lower", "Lower end of its 95% interval, by resampling children.", "at most 1", high=1),
        _number("upper", "Upper end of its 95% interval.", "at most 1", high=1),
        _number("icc_of_mean", "ICC(2,k): reliability of the raters' mean.", "at most 1", high=1),
        Column("n_raters", pl.Int32, "Raters of those segments.", "count", low=2),
        _N_SEGMENTS,
        _SIMULATED,
    ],
    key=("scale",),
    group=GROUP,
)

EMOTION_COUNTS = View(
    "emotion_counts",
    "Faces of each expression during play, by role. Two cameras seeing one face at one moment count once.",
    [
        ROLE,
        Column("emotion", pl.String, "The expression."),
        Column("faces", pl.Int64, "Faces seen with it.", "count"),
        _share("share", "Its share of the role's faces."),
        _SIMULATED,
    ],
    """
    WITH counted AS (
        SELECT split_part(feature, '_', 1) AS role, split_part(feature, '_', 3) AS emotion, simulated,
               sum(value)::BIGINT AS faces
        FROM segment_features JOIN sessions USING (session_id)
        WHERE modality IN ('child_face', 'therapist_face') AND ends_with(feature, '_count') GROUP BY ALL
    )
    SELECT role, emotion, faces, faces / sum(faces) OVER (PARTITION BY role, simulated) AS share, simulated
    FROM counted ORDER BY simulated, role, faces DESC, emotion
    """,
)

_SPREAD_COLUMNS = [*(c for c in _SCORE_COLUMNS if c.name in ("task", "learner", "modalities", "pooling")), *_SPREADS]
PREDICTION_SPREAD = View(
    "prediction_spread",
    "Mean and spread of each model's held-out predictions, beside those of the raters' scores.",
    [SCALE, *_SPREAD_COLUMNS, _SIMULATED],
    f"""
    SELECT target AS scale, {", ".join(column.name for column in _SPREAD_COLUMNS)}, simulated
    FROM model_scores WHERE predicted_mean IS NOT NULL ORDER BY ALL
    """,
)
