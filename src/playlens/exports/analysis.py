"""The table that a statistician starts from: a row per segment, with its child, scores, estimates and features."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from playlens.exports.datasets import Dataset, Selection
from playlens.presenting.feature_names import read_feature_name
from playlens.presenting.queries import fetch, in_scale_order, segment_scores
from playlens.presenting.wording import Wording
from playlens.tables.inputs import CHILDREN, SEGMENTS, SESSIONS
from playlens.tables.learning import CPTI_PREDICTIONS, POINTS, SEGMENT_FEATURES
from playlens.tables.movement import MOVEMENT, SYNCHRONY
from playlens.tables.schema import Column
from playlens.tables.text import TEXT_AFFECT
from playlens.tables.video import FACE_AFFECT, FLOW

NAME = "analysis_segments"
_KEY = ("session_id", "segment_no")
_SCORE_PARTS = (
    Column("score", pl.Float64, "The mean of the clinicians' scores.", POINTS),
    *(each for each in CPTI_PREDICTIONS.columns if each.name in ("predicted", "lower", "upper", "beats_baseline")),
)
_COVERAGE = next(column for column in SEGMENT_FEATURES.columns if column.name == "coverage")
_SOURCES = {"face": FACE_AFFECT, "text": TEXT_AFFECT, "flow": FLOW, "movement": MOVEMENT, "synchrony": SYNCHRONY}
_SPSS_NAME_BYTES = 64


def feature_column(feature: str) -> Column:
    """Described for the codebook, under a name that SPSS takes: a feature may be named after a user's folder."""
    named = read_feature_name(Wording("en"), feature)
    table = _SOURCES.get(named.modality.rpartition("_")[2])
    signal = feature if table is SYNCHRONY else f"_{named.signal}"
    measured = [each for each in table.columns if signal.endswith(f"_{each.name}")] if table else []
    source = max(measured, key=lambda column: len(column.name), default=None)
    description = f"{named.title}. {source.description}" if source else f"{named.title}."
    name = re.sub(r"\W", "_", feature).encode()[:_SPSS_NAME_BYTES].decode(errors="ignore")
    return Column(name, pl.Float64, description, named.unit or (source.unit if source else None), nullable=True)


def _with_scores(selection: Selection, rows: pl.DataFrame) -> tuple[pl.DataFrame, list[Column]]:
    scores, columns = segment_scores(selection.db, selection.sessions["session_id"].to_list()), []
    for scale in in_scale_order(scores["scale"]):
        names = {part.name: f"{scale}_{part.name}" for part in _SCORE_PARTS}
        of_scale = scores.filter(scale=scale).select(*_KEY, *names).rename(names)
        rows = rows.join(of_scale, on=_KEY, how="left", maintain_order="left")
        columns += [
            replace(part, name=names[part.name], description=f"CPTI {scale}. {part.description}")
            for part in _SCORE_PARTS
        ]
    return rows, columns


def _features(selection: Selection, segments: pl.DataFrame) -> tuple[pl.DataFrame, list[Column]]:
    """Each modality's coverage and features, in the order of `segments`."""
    db, (where, values) = selection.db, selection.where("session_id")
    features = fetch(db, f"SELECT DISTINCT modality, feature FROM segment_features {where} ORDER BY ALL", **values)
    db.register("feature_places", features.with_row_index("place").to_arrow())
    db.register("segment_places", segments.select(_KEY).with_row_index("row").to_arrow())
    # Millions of cells come as numbers alone, since their names would take ten times the memory.
    query = """SELECT row, place, value, coverage FROM segment_features
                JOIN segment_places USING (session_id, segment_no) JOIN feature_places USING (modality, feature)"""
    cells = fetch(db, query)
    found, coverage = np.full((2, features.height, segments.height), np.nan)
    found[cells["place"], cells["row"]], coverage[cells["place"], cells["row"]] = cells["value"], cells["coverage"]

    series, columns = [], []
    for (modality,), own in features.with_row_index("place").group_by("modality", maintain_order=True):
        columns.append(replace(_COVERAGE, name=f"{modality}_coverage"))
        series.append(np.fmax.reduce(coverage[own["place"]]))
        columns += [feature_column(feature) for feature in own["feature"]]
        series += list(found[own["place"]])
    frame = pl.DataFrame({column.name: each for column, each in zip(columns, series, strict=True)}, nan_to_null=True)
    return frame, columns


def analysis_segments(selection: Selection) -> Dataset:
    rows = (
        selection.sessions.join(fetch(selection.db, "FROM children"), on="child_id", how="left")
        .join(fetch(selection.db, "FROM segments"), on="session_id")
        .sort("child_id", "session_no", "segment_no")
    )
    known = {column.name: column for table in (SESSIONS, CHILDREN, SEGMENTS) for column in table.columns}
    del known["problem"]
    rows, score_columns = _with_scores(selection, rows)
    features, feature_columns = _features(selection, rows)
    description = "A row per segment, with its child, its CPTI scores and estimates, and the features of play segments."
    columns = [*known.values(), *score_columns, *feature_columns]
    return Dataset.of(NAME, description, columns, rows.hstack(features.get_columns()))
