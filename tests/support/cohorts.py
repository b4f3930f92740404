"""Simulated cohorts of the thesis's shape, for tests and benchmarks. No real child is behind any of them."""

import numpy as np
import polars as pl

from playlens.learning.features import summarise_segments
from playlens.tables import TABLES
from playlens.tables.face import EMOTIONS
from playlens.tables.movement import SUMMARY_FEATURES

SIGNALS = ("single", "sparse", "dense", "factor", "modality")
RATING_FIDELITY = 0.96  # the correlation of `rate`'s output with its input
UPSTREAM = (
    "segments", "videos", "face_affect", "flow", "text_affect", "text_chunks", "movement", "synchrony", "room_use",
    "movement_codes",
)  # fmt: skip


def rate(level):
    """Half steps from 0 to 5, about a quarter of them zeros."""
    return np.clip(np.round(2 * (1.2 + 1.5 * level)) / 2, 0, 5)


def clustered(rng, child, width, child_share):
    """Unit normal columns with that share of their variance between children."""
    between = rng.normal(size=(child.max() + 1, width))[child]
    return child_share**0.5 * between + (1 - child_share) ** 0.5 * rng.normal(size=(len(child), width))


def feature_table(seed, r=0.0, signal="sparse", children=52, width=40, rows=(1, 5), identifying=False):
    """A row per segment. The best weighting of the observed features correlates `r` with `score`.

    The first half of the features are two faces, each missing from most rows. `identifying` features are all but
    constant within a child, as are then the scores.
    """
    rng = np.random.default_rng(seed)
    child = np.repeat(np.arange(children), rng.integers(rows[0], rows[1] + 1, children))
    loadings = rng.normal(0, 0.4 if signal == "factor" else 0.15, (3, width))
    share = 0.99 if identifying else 0.3
    values = clustered(rng, child, width, share) + clustered(rng, child, 3, share) @ loadings
    quarter = width // 4
    values[rng.random(len(child)) < 0.75, :quarter] = np.nan
    values[rng.random(len(child)) < 0.55, quarter : 2 * quarter] = np.nan
    weights = {
        "single": np.arange(width) == width - 1,
        "sparse": np.isin(np.arange(width), rng.choice(width, 4, replace=False)) * rng.choice([-1, 1], width),
        "dense": rng.normal(size=width),
        "factor": loadings[0],
        "modality": rng.normal(size=width) * (np.arange(width) >= 3 * quarter),
    }[signal]
    truth, strength = np.nan_to_num(values) @ weights, r / RATING_FIDELITY
    noise = clustered(rng, child, 1, 0.8 if identifying else 0.3)[:, 0]
    level = strength * (truth - truth.mean()) / truth.std() + (1 - strength**2) ** 0.5 * noise
    features = {f"feature_{column}": values[:, column] for column in range(width)}
    return pl.DataFrame({"child_id": [f"C{number:02}" for number in child], "score": rate(level), **features})


def table(name, **columns):
    """Rows of a declared table. Columns that are not given are NULL."""
    schema = TABLES[name].schema
    given = pl.DataFrame(columns, strict=False)
    return given.select(pl.col(c).cast(t) if c in columns else pl.lit(None, t).alias(c) for c, t in schema.items())


def summarise(**given):
    """segment_features of one session, from whichever of its upstream tables are given."""
    return summarise_segments(*(given.get(name, TABLES[name].empty()) for name in UPSTREAM))


def _session(rng, mood, vigour, video):
    """One minute of play. Mood shows in the child's words and face, and vigour in its movement."""

    def affect(count, level):
        return {"valence": np.tanh(rng.normal(0.2 * level, 0.4, count)), "arousal": rng.uniform(-1, 1, count)}

    parts = {name: [] for name in UPSTREAM}
    parts["segments"].append(table("segments", segment_no=[1], kind="play", start_s=0.0, end_s=60.0))
    for role, level, energy in (("child", mood, vigour), ("therapist", 0.0, 0.0)):
        for method in ("lexicon", "context"):
            said, who = affect(12, level), {"role": role, "method": method, "segment_no": 1}
            parts["text_affect"].append(table("text_affect", **said, **who, n_words=5))
            means = {axis: [values.mean()] for axis, values in said.items()}
            parts["text_chunks"].append(table("text_chunks", **means, **who, n_words=60))
        if video:
            t_s, who = np.arange(0, 60, 0.4), {"role": role, "camera": "cam1"}
            seen = rng.integers(10, 60) * (rng.random() < 0.4)
            emotions = rng.choice(EMOTIONS[:-1], seen)
            parts["face_affect"].append(
                table("face_affect", t_s=t_s[:seen], emotion=emotions, **affect(seen, level), **who)
            )
            flow = {name: rng.lognormal(0.1 * energy, 1, 150) for name in ("flow_x", "flow_y", "magnitude", "speed")}
            parts["flow"].append(table("flow", t_s=t_s, **flow, **who))
            moves = {name: rng.random(150) for name in SUMMARY_FEATURES}
            parts["movement"].append(table("movement", t_s=t_s, source="cam1", role=role, **moves))
    return summarise(**{name: pl.concat(frames) for name, frames in parts.items() if frames})


def study_tables(seed, children=12, sessions=3, video=False, scales=("pleasure", "anger", "macrosphere")):
    """sessions, children, cpti_labels and segment_features. Only pleasure and macrosphere leave a trace."""
    rng = np.random.default_rng(seed)
    child = np.repeat(np.arange(children), sessions)
    child_ids, numbers = [f"C{each:02}" for each in child], np.tile(np.arange(sessions) + 1, children)
    ids = [f"{name}-{number}" for name, number in zip(child_ids, numbers, strict=True)]
    levels = dict(zip(scales, clustered(rng, child, len(scales), 0.3).T, strict=True))
    features = [
        _session(rng, mood, vigour, video).select(pl.lit(session_id).alias("session_id"), pl.all())
        for session_id, mood, vigour in zip(ids, levels["pleasure"], levels["macrosphere"], strict=True)
    ]
    labels = [table("cpti_labels", session_id=ids, segment_no=1, scale=s, score=rate(v)) for s, v in levels.items()]
    who = {"child_id": child_ids, "session_no": numbers, "therapist_id": [f"T{each % 4}" for each in child]}
    diagnoses = rng.choice(["internalizing", "externalizing", "comorbid", "none"], children)
    return (
        table("sessions", session_id=ids, **who, simulated=False, status="ok"),
        table("children", child_id=child_ids[::sessions], diagnosis=diagnoses),
        pl.concat(labels),
        pl.concat(features),
    )
