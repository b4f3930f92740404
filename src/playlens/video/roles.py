"""Names each camera's two people child and therapist, from all cameras and the user's hints together."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
import polars as pl
from scipy.special import softmax

from playlens.readers.details import Hint
from playlens.video.assignment import OTHER
from playlens.video.body import TOUCHING, Floats
from playlens.video.hints import hinted_row
from playlens.video.identity import Anchor, identify
from playlens.video.offsets import activity, agreement_at
from playlens.video.stature import compare_statures

ROW = ["tracklet", "t_s"]
_HINTED = 80.0  # log odds
_LOOK_LIMIT, _MOVEMENT_LIMIT = 5.0, 12.0
_LONE_CHILD = 0.1  # a person who is alone all session is called the child


@dataclass
class View:
    """What one camera saw."""

    camera: str
    duration_s: float
    offset_s: float
    tracklets: pl.DataFrame
    people: pl.DataFrame  # as `identify` gives them
    flow: pl.DataFrame

    @property
    def rows(self) -> pl.DataFrame:
        return self.tracklets.join(self.people.select(*ROW, "person", "confidence"), on=ROW, maintain_order="left")

    def activity(self) -> Floats:
        return activity(self.rows.join(self.flow, on=ROW), self.duration_s)


def views_of(cameras: pl.DataFrame, tracklets: pl.DataFrame, people: pl.DataFrame, flow: pl.DataFrame) -> list[View]:
    """`cameras` has camera and duration_s, and offset_s once that is known."""
    return [
        View(row["camera"], row["duration_s"], row.get("offset_s", 0.0), *tables)
        for row in cameras.iter_rows(named=True)
        for tables in [[table.filter(camera=row["camera"]) for table in (tracklets, people, flow)]]
    ]


def _contrast(rows: pl.DataFrame) -> Floats:
    """How the first person's look differs from the second's, which a camera's white balance leaves alone."""
    clear = rows.filter("measured", pl.col("overlap") < TOUCHING)
    looks = [clear.filter(person=person)["look"].to_numpy().reshape(-1, 21) for person in (0, 1)]
    if not all(map(len, looks)):
        return np.zeros(21)
    first, second = (pl.from_numpy(each).fill_nan(None).median().to_numpy()[0] for each in looks)
    return np.nan_to_num(first - second).clip(-3, 3)


def _couplings(views: Sequence[View]) -> Floats:
    """Log odds, for each two cameras, that they number the two people alike."""
    couplings = np.zeros((len(views), len(views)))
    contrasts, activities = [_contrast(view.rows) for view in views], [view.activity() for view in views]
    for a, b in combinations(range(len(views)), 2):
        lags_s, scores = agreement_at(activities[a], activities[b])
        straight, crossed = scores[:, np.abs(lags_s - (views[b].offset_s - views[a].offset_s)).argmin()].clip(min=2)
        by_movement = np.clip((straight**2 - crossed**2) / 4, -_MOVEMENT_LIMIT, _MOVEMENT_LIMIT)
        couplings[a, b] = by_movement + np.clip(contrasts[a] @ contrasts[b] / 3, -_LOOK_LIMIT, _LOOK_LIMIT)
    return couplings


def _apply_hints(view: View, hints: Sequence[Hint], odds: float) -> tuple[float, list[Hint]]:
    """The odds that the first person is the child, given the hints, and those that point at nobody."""
    rows = view.rows
    found = [(hint, hinted_row(hint, rows, hint.t_s - view.offset_s)) for hint in hints]
    placed = [(hint.role == "child", row) for hint, row in found if row]
    if placed:
        votes = sum(1 if is_child == (row["person"] == 0) else -1 for is_child, row in placed if row["person"] != OTHER)
        first_is_child = (votes or odds) >= 0
        odds = _HINTED if first_is_child else -_HINTED
        anchors = [Anchor(row["tracklet"], row["t_s"], int(is_child != first_is_child)) for is_child, row in placed]
        if any(
            anchor.person != row["person"] or row["confidence"] < 0.99
            for anchor, (_, row) in zip(anchors, placed, strict=True)
        ):
            view.people = identify(view.tracklets, view.duration_s, anchors)
    return odds, [hint for hint, row in found if not row]


def name_roles(views: Sequence[View], hints: Sequence[Hint] = ()) -> tuple[pl.DataFrame, list[Hint]]:
    """Every row's role, with `confidence` in its person and `naming` in that person's role; and unplaced hints."""
    odds, unplaced = np.zeros(len(views)), []
    for number, view in enumerate(views):
        if (rows := view.rows).height:
            odds[number] = compare_statures(rows, rows["person"].to_numpy()).first_is_child + _LONE_CHILD
        own = [hint for hint in hints if (hint.camera or views[0].camera) == view.camera]
        odds[number], missed = _apply_hints(view, own, odds[number])
        unplaced += missed
    couplings = _couplings(views) if len(views) > 1 else np.zeros((1, 1))
    if (hinted := np.abs(odds) == _HINTED).any():
        # A hint overrules size, so it does in every camera that is known to see the same two people.
        odds[~hinted] *= 0.5 / max(np.abs(odds[~hinted]).sum(), 1)
    signs = np.array(list(product((1, -1), repeat=len(views))))
    chances = softmax((signs @ odds + np.einsum("na,ab,nb->n", signs, couplings, signs)) / 2)

    named = []
    for number, (view, sign) in enumerate(zip(views, signs[chances.argmax()], strict=True)):
        roles = dict(enumerate((*("child", "therapist")[::sign], "other")))
        named.append(
            view.rows.select(
                *ROW,
                "overlap",
                pl.col("confidence").cast(float),
                camera=pl.lit(view.camera),
                session_s=(pl.col("t_s") + view.offset_s).round(4),
                role=pl.col("person").replace_strict(roles, return_dtype=pl.String),
                naming=pl.lit(min(float(chances[signs[:, number] == sign].sum()), 1.0)),
            )
        )
    return pl.concat(named), unplaced
