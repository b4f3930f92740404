"""Spells out a feature's name, such as child_face_valence_top10pct, for the codebook."""

import re

import polars as pl

from playlens.tables.movement import MOVEMENT, SYNCHRONY
from playlens.tables.schema import Column
from playlens.tables.text import TEXT_AFFECT
from playlens.tables.video import FACE_AFFECT, FLOW

_SOURCES = {"face": FACE_AFFECT, "text": TEXT_AFFECT, "flow": FLOW, "movement": MOVEMENT, "synchrony": SYNCHRONY}
# The end of a name, what it means, and its unit where that is not the signal's.
_SUMMARIES = (
    (r"chunk_mean", "mean over 150-word chunks", None),
    (r"harmonic_mean", "harmonic mean, after a shift to positive values", None),
    (r"(mean|median|mode|range)", r"\1", None),
    (r"(min|max)", r"\1imum", None),
    (r"std", "standard deviation", None),
    (r"variance", "variance", "the signal's, squared"),
    (r"mad", "mean absolute deviation", None),
    (r"(top|bottom)(\d+)pct", r"mean of the \1 \2% of values", None),
    (r"(top|bottom)(\d+)", r"mean of the \1 \2 values", None),
    (r"in_(excited|tense|gloomy|calm)", r"mean within the \1 quadrant of the circumplex", None),
    (r"in_([a-z]+)", r"mean over faces showing \1", None),
    (r"count", "number of faces with this expression", "count"),
    (r"share", "share of the whole", "0 to 1"),
    (r"seen_s", "time observed", "seconds"),
    (r"words", "words spoken", "count"),
)


def describe_feature(modality: str, feature: str) -> Column:
    signal, summary, unit = feature.removeprefix(f"{modality}_"), "", None
    for ending, meaning, own_unit in _SUMMARIES:
        if found := re.search(f"(?:^|_){ending}$", signal):
            signal, summary, unit = signal[: found.start()], found.expand(meaning), own_unit
            break
    table = _SOURCES.get(modality.rpartition("_")[2])
    measured = [each for each in table.columns if f"_{signal}".endswith(f"_{each.name}")] if table else []
    source = max(measured, key=lambda column: len(column.name), default=None)
    name = ", ".join(part.replace("_", " ") for part in (modality.capitalize(), signal, summary) if part)
    description = f"{name}. {source.description}" if source else f"{name}."
    return Column(feature, pl.Float64, description, unit or (source.unit if source else None), nullable=True)
