"""Prepares one camera's tracklets for deciding who is who: joins them up, drops what is not alive, and cuts them."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from playlens.video.blends import mark_hiding
from playlens.video.body import TOUCHING, Floats
from playlens.video.look import look_gaps

Ints = NDArray[np.int64]

# Log odds that two spells which follow each other are one person.
_UNBROKEN, _IN_CONTACT, _FOUND_AGAIN = 12.0, 2.5, 2.5
_CLEAR_PIECE_S, _CONTACT_PIECE_S, _LONGEST_GAP_S = 6.0, 1.0, 3.0
_ALIKE = 1.6  # in units of look
_TOO_SHORT_TO_TELL_S = 12.0  # a person may keep as still as a poster for this long
_LIVELY, _NOVEL, _PLAIN = 0.04, 0.4, 0.47
# Shares of a body's moments in which it has to stir. The less it looks like a person, the more.
_RESTLESS_SHARE, _LIVELY_SHARE, _QUIET_SHARE, _SHIFTING = 0.3, 0.04, 0.005, 8


@dataclass(frozen=True)
class Links:
    before: Ints
    after: Ints
    strength: Floats


@dataclass(frozen=True)
class Pieces:
    """Spells short enough to hold one person each."""

    rows: pl.DataFrame  # the living tracklets' rows, in the order of their pieces
    of_row: Ints
    start_s: Floats
    end_s: Floats
    links: Links

    def __len__(self) -> int:
        return len(self.start_s)

    def chains(self, weakest: float = 0.0) -> Ints:
        return _groups(len(self), self.links, self.links.strength > weakest)


def _groups(count: int, links: Links, used: NDArray[np.bool_]) -> Ints:
    graph = coo_array((np.ones(used.sum()), (links.before[used], links.after[used])), shape=(count, count))
    return np.asarray(connected_components(graph, directed=False)[1], np.int64)


def _join(rows: pl.DataFrame, first: Ints, last: Ints) -> tuple[Links, NDArray[np.bool_]]:
    """Which tracklet takes up where which left off, and whether the two look alike."""
    t_s, px = rows["t_s"].to_numpy(), rows["body_px"].to_numpy()
    boxes = rows.select("x0", "y0", "x1", "y1").to_numpy()
    looks, measured = rows["look"].to_numpy(), np.flatnonzero(rows["measured"].to_numpy())
    last_looks = looks[measured[np.searchsorted(measured, last, "right") - 1]]
    by_start = np.argsort(t_s[first], kind="stable")
    spans = np.searchsorted(t_s[first][by_start], [t_s[last] + 1e-3, t_s[last] + _LONGEST_GAP_S]).T
    pairs = [(before, after) for before, (low, high) in enumerate(spans) for after in by_start[low:high]]
    before, after = np.array(pairs, np.int64).reshape(-1, 2).T
    end, start = last[before], first[after]
    gap_s = t_s[start] - t_s[end]
    moved = np.abs(boxes[start] - boxes[end]).mean(axis=1) / np.minimum(px[start], px[end])
    unlike = look_gaps(last_looks[before], looks[start])
    cost = moved / (0.2 + 0.25 * gap_s) + np.maximum(unlike - 1, 0) / 3 + gap_s / 10

    kept, ended, started = [], set(), set()
    for pair in np.argsort(cost, kind="stable")[: (cost < 1.3).sum()]:
        if before[pair] not in ended and after[pair] not in started:
            kept.append(pair)
            ended.add(before[pair])
            started.add(after[pair])
    apart = np.maximum(*(rows["overlap"].to_numpy()[each] for each in (end, start))) < TOUCHING
    seamless = (cost < 0.5) & (gap_s < 0.7) & apart
    strength = np.where(seamless, _UNBROKEN / 2, _FOUND_AGAIN * (1.3 - cost) / 1.3)
    return Links(before[kept], after[kept], strength[kept]), ((unlike < _ALIKE) & (moved < 0.3))[kept]


def _is_alive(rows: pl.DataFrame, group: Ints, duration_s: float) -> NDArray[np.bool_]:
    """Dolls and posters look like people and never move, except as somebody passes in front."""
    clear, stirs = pl.col("overlap") < TOUCHING, pl.col("stir") > _LIVELY
    novel = pl.col("novelty") > _NOVEL
    lively = (stirs & clear).sum()
    is_plain = pl.col("score").mean() > _PLAIN
    alive = (
        (lively >= pl.max_horizontal(_RESTLESS_SHARE * clear.sum(), 2))
        | (lively >= pl.max_horizontal(_LIVELY_SHARE * clear.sum(), pl.when(is_plain).then(3).otherwise(_SHIFTING)))
        # Somebody quiet, who is not part of the usual room or has shifted from their place in it.
        | (is_plain & (novel.mean() > 0.5) & (lively >= pl.max_horizontal(_QUIET_SHARE * clear.sum(), 3)))
        | (is_plain & ((stirs & clear & novel).sum() >= pl.max_horizontal(_QUIET_SHARE * clear.sum(), _SHIFTING)))
        # Somebody who is never seen apart from another.
        | (is_plain & (novel.mean() > 0.5) & (clear.mean() < 0.3) & (stirs.mean() > 0.3))
    )
    if duration_s < _TOO_SHORT_TO_TELL_S:
        alive |= pl.col("t_s").max() - pl.col("t_s").min() >= duration_s / 2 - 0.5
    alive |= pl.col("stir").is_null().all()
    return rows.with_columns(group=group).select(alive.over("group")).to_series().to_numpy()


def _bounds(labels: Ints) -> tuple[Ints, Ints]:
    """The first and last index of each run of equal labels."""
    changes = np.flatnonzero(np.diff(labels))
    return np.r_[0, changes + 1][: len(labels)], np.r_[changes, len(labels) - 1][: len(labels)]


def cut_pieces(tracklets: pl.DataFrame, duration_s: float) -> Pieces:
    rows = tracklets.sort("tracklet", "t_s")
    first, last = _bounds(rows["tracklet"].to_numpy())
    joins, alike = _join(rows, first, last)
    rows = rows.filter(_is_alive(rows, _groups(len(first), joins, alike).repeat(last - first + 1), duration_s))

    rows = mark_hiding(rows)

    # A track slides on to somebody else where two people touch or where it was lost for a moment.
    t_s, tracklet = rows["t_s"].to_numpy(), rows["tracklet"].to_numpy()
    touching = rows["overlap"].to_numpy() >= TOUCHING
    step_s = np.diff(t_s, prepend=0)
    is_first = np.diff(tracklet, prepend=-1) != 0
    resumed = step_s > 1.9 * np.median(step_s[~is_first]) if not is_first.all() else is_first
    block = np.floor(t_s / np.where(touching, _CONTACT_PIECE_S, _CLEAR_PIECE_S) + 1e-3)
    cuts = is_first | resumed | np.diff(touching, prepend=False) | (np.diff(block, prepend=0) != 0)
    of_row = np.cumsum(cuts) - 1
    starts, ends = _bounds(of_row)

    inner = np.flatnonzero(~is_first[starts])
    depth = np.maximum.reduceat(rows["overlap"].to_numpy(), starts) if len(starts) else np.zeros(0)
    shaky = np.interp(np.maximum(depth[inner], depth[inner - 1]), [TOUCHING, 0.6], [_UNBROKEN, _IN_CONTACT])
    strength = np.where(resumed[starts[inner]], np.minimum(shaky, _UNBROKEN / 3), shaky)
    first, last = _bounds(tracklet)
    joins, _ = _join(rows, first, last)
    links = Links(
        np.r_[inner - 1, of_row[last[joins.before]]],
        np.r_[inner, of_row[first[joins.after]]],
        np.r_[strength, joins.strength],
    )
    return Pieces(rows, of_row, t_s[starts], t_s[ends], links)
