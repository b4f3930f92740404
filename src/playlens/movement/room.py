"""The distance between child and therapist, and how much of the room the child uses."""

from collections import defaultdict

import numpy as np
import polars as pl

from playlens.movement.floor import VIEW_CELLS
from playlens.movement.series import Floats, norm
from playlens.movement.timeline import Span, last_moment, on_grid, spans
from playlens.tables.movement import CAPTURE_SOURCE, ROOM_USE
from playlens.tables.schema import PEOPLE

RATE_HZ = 5.0
CLOSE = 1.0  # body lengths: about as far as the two can reach each other
PATCH = 0.5  # body lengths: the side of a square of floor
LEAST_FRAMES = 5


def room_use(positions: pl.DataFrame, segments: pl.DataFrame) -> pl.DataFrame:
    """Each source has a floor plan of its own. A capture's measure stands; cameras' are averaged by coverage."""
    last_s = last_moment(positions)
    measures: dict[tuple[int, str], dict[str, tuple[float, float]]] = defaultdict(dict)
    for (source,), rows in positions.sort("source").partition_by("source", as_dict=True).items():
        people = [rows.filter(pl.col("role") == role) for role in PEOPLE]
        child, therapist = (on_grid(person, ["x", "y"], RATE_HZ, last_s) for person in people)
        for span in spans(segments, last_s):
            frames = span.frames(RATE_HZ)
            found = _distances(child[:, frames], therapist[:, frames]) | _extent(child[:, frames], people[0], span)
            for feature, (value, seen) in found.items():
                measures[span.segment_no, feature][str(source)] = (value, seen / (frames.stop - frames.start))
    table = []
    for (segment_no, feature), by_source in measures.items():
        chosen = [by_source[CAPTURE_SOURCE]] if CAPTURE_SOURCE in by_source else list(by_source.values())
        values, coverages = np.array(chosen).T
        value = np.average(values, weights=coverages)
        table.append({"segment_no": segment_no, "feature": feature, "value": value, "coverage": coverages.max()})
    return pl.DataFrame(table, schema=ROOM_USE.schema)


def _distances(child: Floats, therapist: Floats) -> dict[str, tuple[float, int]]:
    """Each measure with the number of frames that it rests on."""
    distance = norm(child - therapist)
    distance = distance[~np.isnan(distance)]
    if len(distance) < LEAST_FRAMES:
        return {}
    found = {"distance_mean": distance.mean(), "distance_std": distance.std(), "share_close": (distance < CLOSE).mean()}
    return {feature: (float(value), len(distance)) for feature, value in found.items()}


def _extent(child: Floats, rows: pl.DataFrame, span: Span) -> dict[str, tuple[float, int]]:
    places = child[:, ~np.isnan(child[0])]
    if places.shape[1] < LEAST_FRAMES:
        return {}
    # Centred on the usual place, or a still child on the corner of four squares would cover them all.
    patches = np.unique(np.round((places - np.median(places, axis=1, keepdims=True)) / PATCH).astype(int), axis=1)
    found = {"child_range": np.sqrt(places.var(axis=1).sum()), "child_area": patches.shape[1] * PATCH**2}
    cells = rows.filter(pl.col("t_s").is_between(span.start_s, span.end_s, closed="left"))["view_cell"].drop_nulls()
    if len(cells):
        found["child_view_share"] = cells.n_unique() / VIEW_CELLS**2
    return {feature: (float(value), places.shape[1]) for feature, value in found.items()}
