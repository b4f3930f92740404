"""Who is the smaller body at the same place on the floor. The taller box may be a child who is nearer."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from playlens.tables.video import SEEN
from playlens.video.body import ANKLES, HEAD, TOUCHING, Floats
from playlens.video.pieces import Ints

# A body that steps its own height down the picture grows by about its height over the camera's.
_USUAL_GROWTH, _GROWTH_SPREAD = 0.5, 0.25
# A child of 4 to 10 against an adult, as a logarithm of height, and the noise of one spell's measurement.
_CHILD_SMALLER_BY, _CHILD_SPREAD, _NOISE = 0.33, 0.14, 0.1
_SPELL_S = 4.0
_HEAD_WEIGHT, _HEAD_LIMIT = 5.0, 1.0


@dataclass(frozen=True)
class Statures:
    at_same_place: Floats  # each row's log size with perspective taken out
    first_is_child: float  # log odds


def _head_shares(joints: Floats, px: Floats) -> Floats:
    head = joints[:, HEAD, :2]
    return np.fmax.reduce(np.linalg.norm(head[:, :, None] - head[:, None], axis=-1), axis=(1, 2)) / px


def compare_statures(rows: pl.DataFrame, people: Ints) -> Statures:
    """Fits how size grows down the picture, within each of the two people, and compares them at one place."""
    px, floor = rows["body_px"].to_numpy().astype(float), rows["y1"].to_numpy()
    joints = rows["keypoints"].to_numpy()
    size, place = np.log(px), (floor - np.median(floor)) / np.median(px)
    doubt = (rows["overlap"].to_numpy() >= TOUCHING) | (joints[:, ANKLES, 2].max(axis=1) < SEEN)
    spells = (
        pl.DataFrame({"person": people, "size": size, "place": place, "head": _head_shares(joints, px)})
        .with_columns(spell=rows["t_s"] // _SPELL_S, weight=np.where(doubt, 0.05, 1.0))
        .filter(pl.col("person") < 2)
        .group_by("person", "spell", "weight", maintain_order=True)
        .agg(pl.col("size", "place", "head").fill_nan(None).median())
    )
    person, weight, sizes, places = (spells[name].to_numpy() for name in ("person", "weight", "size", "place"))
    # Somebody who stays in one spot repeats one error, so no number of spells makes them sure.
    totals = np.bincount(person, weight, 2)
    weight = weight / np.maximum(totals / 12, 1)[person] / _NOISE**2
    design = np.column_stack([person == 0, person == 1, places])
    prior = np.diag([1e-6, 1e-6, _GROWTH_SPREAD**-2])
    fit = np.array([0, 0, _USUAL_GROWTH])
    trusted = weight
    for _ in range(3):
        covariance = np.linalg.inv(design.T * trusted @ design + prior)
        fit = covariance @ (design.T * trusted @ sizes + prior[2] * _USUAL_GROWTH)
        trusted = weight / (1 + np.square((sizes - design @ fit) / (2 * _NOISE)))
    if not totals.all():
        return Statures(size - fit[2] * place, 0.0)

    contrast = np.array([-1, 1, 0])
    odds = 2 * _CHILD_SMALLER_BY * (contrast @ fit) / (_CHILD_SPREAD**2 + contrast @ covariance @ contrast)
    # A child's head is the larger share of the body, though the network draws everybody rather like an adult.
    heads = [spells.filter(person=each)["head"].median() for each in (0, 1)]
    if isinstance(heads[0], float) and isinstance(heads[1], float) and min(heads[0], heads[1]) > 0:
        odds += np.clip(_HEAD_WEIGHT * np.log(heads[0] / heads[1]), -_HEAD_LIMIT, _HEAD_LIMIT)
    return Statures(size - fit[2] * place, float(odds))
