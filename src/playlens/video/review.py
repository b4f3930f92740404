"""Applies people's corrections to the roles, and lists the spells that are still in doubt."""

import polars as pl

from playlens.tables.video import REVIEW_QUEUE
from playlens.video.body import TOUCHING

DOUBTFUL, NAMING_DOUBTFUL = 0.8, 0.95
_SHORTEST_S, _JOINED_WITHIN_S, _CONTEXT_S = 0.7, 2.0, 0.5
_STAND_IN_S = 20.0  # a visitor who stays this long while one of the two is missing may be that one


def apply_corrections(roles: pl.DataFrame, corrections: pl.DataFrame) -> pl.DataFrame:
    """In order, each on what the ones before left: swapping a spell twice restores it."""
    roles = roles.with_columns(reviewed=False)
    for row in corrections.iter_rows(named=True):
        covered = pl.col("session_s").is_between(row["start_s"], row["end_s"])
        if row["camera"] is not None:
            covered &= pl.col("camera") == row["camera"]
        if row["action"] == "ignore":
            roles = roles.filter(~covered)
            continue
        if row["action"] == "swap":
            swapped = pl.col("role").replace({"child": "therapist", "therapist": "child"})
            roles = roles.with_columns(role=pl.when(covered).then(swapped).otherwise("role"))
        roles = roles.with_columns(reviewed=pl.col("reviewed") | covered)
    sure = pl.col("confidence") * pl.when(pl.col("role") == "other").then(1).otherwise("naming")
    return roles.with_columns(role_confidence=pl.when("reviewed").then(1.0).otherwise(sure))


def _spells(rows: pl.DataFrame, shortest_s: float) -> pl.DataFrame:
    begins = (pl.col("session_s").diff() > _JOINED_WITHIN_S).fill_null(True)
    return (
        rows.sort("camera", "session_s")
        .with_columns(spell=begins.cum_sum().over("camera"))
        .group_by("camera", "spell")
        .agg(
            start_s=pl.min("session_s"),
            end_s=pl.max("session_s"),
            confidence=pl.min("role_confidence"),
            touching=(pl.col("overlap") >= TOUCHING).mean() > 0.5,
        )
        .filter(pl.col("end_s") - pl.col("start_s") >= shortest_s)
    )


def review_queue(roles: pl.DataFrame, videos: pl.DataFrame) -> pl.DataFrame:
    """`roles` are as `apply_corrections` leaves them."""
    is_other = pl.col("role") == "other"
    open_rows = roles.with_columns(vacancy=(~is_other).sum().over("camera", "t_s") < 2).filter(~pl.col("reviewed"))
    # While both roles are taken, nothing is lost if a third person is in doubt.
    doubtful = open_rows.filter(pl.col("confidence") < DOUBTFUL, ~is_other | pl.col("vacancy"))
    stand_ins = open_rows.filter(is_other, "vacancy", pl.col("confidence") >= DOUBTFUL)
    spells = pl.concat([_spells(doubtful, _SHORTEST_S), _spells(stand_ins, _STAND_IN_S)]).with_columns(
        reason=pl.when("touching").then(pl.lit("close_contact")).otherwise(pl.lit("identity_unclear"))
    )
    unnamed = (
        open_rows.filter(pl.col("naming") < NAMING_DOUBTFUL)
        .group_by("camera")
        .agg(start_s=pl.min("session_s"), end_s=pl.max("session_s"), confidence=pl.min("naming"))
        .with_columns(reason=pl.lit("roles_unclear"))
    )
    columns = [name for name in REVIEW_QUEUE.schema if name != "session_id"]
    return (
        pl.concat([spells.select(columns), unnamed.select(columns)])
        .join(videos.select("camera", "offset_s", "duration_s"), on="camera")
        .with_columns(
            start_s=pl.max_horizontal(pl.col("start_s") - _CONTEXT_S, "offset_s"),
            end_s=pl.min_horizontal(pl.col("end_s") + _CONTEXT_S, pl.col("offset_s") + pl.col("duration_s")),
        )
        .sort("camera", "start_s", "reason", "end_s")
        .unique(["camera", "start_s", "reason"], keep="last", maintain_order=True)
        .select(columns)
    )
