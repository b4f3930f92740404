"""Finds the skeletons that may be made of two people.

When two bodies of one size line up, the network draws a single skeleton through both, and one of the tracks ends.
"""

import numpy as np
import polars as pl

from playlens.video.body import TOUCHING

_ALIKE_IN_SIZE = 1.5
_COVERED = 0.3  # of the box that vanishes or appears
_LONGEST_S, _UNPAIRED_S = 4.0, 0.7
_HIDDEN_OVERLAP = 0.6
_VISIT_S, _FEWEST_SIGHTINGS = 5.0, 4
_GHOST_S, _GHOST_SCORE = 2.0, 0.45  # a visitor as brief and as faint as this is a sleeve or a shadow
_FLICKER_S = 1.0  # a body that is found on top of another and lost within this was a part of that one
_EITHER = 0.7  # with less confidence, a body on a visitor's may as well be the visitor
_SUNK, _SINKING_S = 0.85, 0.45
_MURKY = 0.85  # of the tracklet's usual score


def covered_by_right() -> pl.Expr:
    """After a join of boxes with boxes, the share of the left one that the right one covers."""
    width, height = (
        (pl.min_horizontal(f"{axis}1", f"{axis}1_right") - pl.max_horizontal(f"{axis}0", f"{axis}0_right")).clip(0)
        for axis in "xy"
    )
    return width * height / ((pl.col("x1") - pl.col("x0")) * (pl.col("y1") - pl.col("y0")))


def _on_a_peer(rows: pl.DataFrame, others: pl.DataFrame, covered: float) -> pl.DataFrame:
    """Each row with each of `others` that is of its size and covers some of it at that moment."""
    columns = ["tracklet", "t_s", "x0", "y0", "x1", "y1", "body_px"]
    return (
        rows.select(columns)
        .join(others.select(columns), on="t_s")
        .filter(
            pl.col("tracklet") != pl.col("tracklet_right"),
            (pl.col("body_px") / pl.col("body_px_right")).log().abs() < np.log(_ALIKE_IN_SIZE),
            covered_by_right() > covered,
        )
    )


def _hosts(rows: pl.DataFrame, edge: pl.Expr, covered: float = _COVERED) -> dict[int, list[float]]:
    """By tracklet, the times at which another of its size had an `edge` (its first or last moment) on top of it."""
    pairs = _on_a_peer(rows.filter(pl.col("t_s") == edge.over("tracklet")), rows, covered)
    return dict(pairs.sort("t_s").group_by("tracklet_right").agg("t_s").iter_rows())


def mark_hiding(rows: pl.DataFrame) -> pl.DataFrame:
    """Adds `hiding`, and raises `overlap` while a body hides another. The rows are in order of tracklet and time."""
    t_s, tracklet = rows["t_s"].to_numpy(), rows["tracklet"].to_numpy()
    vanished, appeared = _hosts(rows, pl.max("t_s")), _hosts(rows, pl.min("t_s"))
    emerged = _hosts(rows, pl.min("t_s"), covered=0)  # found late, somebody may have stepped nearly clear
    hiding = np.zeros(len(rows), bool)
    for host in vanished.keys() | appeared.keys():
        own = slice(*np.searchsorted(tracklet, [host, host + 1]))
        spells = [(end_s - _UNPAIRED_S, end_s) for end_s in appeared.get(host, [])]
        for start_s in vanished.get(host, []):
            ends = [end_s for end_s in emerged.get(host, []) if start_s < end_s <= start_s + _LONGEST_S]
            spells.append((start_s, min(ends, default=start_s + 2 * _UNPAIRED_S)))
        for start_s, end_s in spells:
            hiding[own] |= (t_s[own] > start_s) & (t_s[own] < end_s)
    hides = pl.lit(pl.Series(hiding))
    return rows.with_columns(
        hiding=hides, overlap=pl.when(hides).then(pl.col("overlap").clip(_HIDDEN_OVERLAP)).otherwise("overlap")
    )


def _unseen_visitor(rows: pl.DataFrame, visitors: pl.DataFrame) -> pl.DataFrame:
    """Where a visitor was at the moments between two sightings, had they walked straight."""
    if visitors.height < 2:
        return visitors.clear()
    visitors = visitors.sort("t_s")
    seen_s, moments = visitors["t_s"].to_numpy(), rows["t_s"].unique().to_numpy()
    after = np.searchsorted(seen_s, moments).clip(1, len(seen_s) - 1)
    moments = moments[
        (seen_s[after - 1] < moments) & (moments < seen_s[after]) & (np.diff(seen_s)[after - 1] < _LONGEST_S)
    ]
    places = {name: np.interp(moments, seen_s, visitors[name]) for name in ("x0", "y0", "x1", "y1", "body_px")}
    return pl.DataFrame({"t_s": moments, **places}).with_columns(tracklet=-1)


def without_blends(rows: pl.DataFrame) -> pl.DataFrame:
    """Leaves out what was drawn on somebody else: as a body went behind another, or merged with a visitor's.

    The rows are those of `mark_hiding`, with `is_visitor` and `confidence`.
    """
    t_s, visitors = rows["t_s"].to_numpy(), rows.filter("is_visitor")
    visits = visitors.filter(pl.col("overlap") < TOUCHING)["t_s"].sort().to_numpy()
    sightings = np.searchsorted(visits, t_s + _VISIT_S) - np.searchsorted(visits, t_s - _VISIT_S)
    visited = pl.lit(pl.Series(sightings >= _FEWEST_SIGHTINGS))
    row = pl.struct("tracklet", "t_s")
    on_visitor, hides_visitor = (
        row.is_in(_on_a_peer(rows, others, covered).select(row).to_series().implode())
        for others, covered in ((visitors, TOUCHING), (_unseen_visitor(rows, visitors), _COVERED))
    )
    murky = pl.col("score") < _MURKY * pl.col("score").median().over("tracklet")
    either = pl.col("confidence") < _EITHER
    merged = visited & (pl.col("hiding") | hides_visitor | ((murky | either) & on_visitor)) & ~pl.col("is_visitor")
    sinking = murky & (pl.col("overlap") > _SUNK) & (pl.col("t_s") > pl.max("t_s").over("tracklet") - _SINKING_S)
    is_brief = pl.max("t_s") - pl.min("t_s") < _GHOST_S
    ghost = (pl.col("is_visitor").all() & is_brief & (pl.mean("score") < _GHOST_SCORE)).over("tracklet")
    flicker = ((pl.max("t_s") - pl.min("t_s") < _FLICKER_S) & (pl.mean("overlap") > _HIDDEN_OVERLAP)).over("tracklet")
    return rows.filter(~merged, ~sinking, ~ghost, ~flicker)
