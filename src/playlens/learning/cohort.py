"""Turns the warehouse's long tables into rows to learn from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from playlens.config.learning import LearningSettings
from playlens.learning.names import AMOUNTS, WORDS
from playlens.learning.sample import Sample
from playlens.learning.validation import can_leave_out

SEGMENT = ("session_id", "segment_no")


def prefer_real(rows: pl.DataFrame) -> pl.DataFrame:
    """Simulated rows count only where there are no real ones."""
    return rows if rows["simulated"].all() else rows.filter(~pl.col("simulated"))


def matching(features: pl.DataFrame, pattern: str) -> list[str]:
    names = features["feature"].unique().sort()
    return names.filter(names.str.contains(pattern)).to_list()


def well_observed(features: pl.DataFrame, names: Sequence[str], settings: LearningSettings) -> pl.DataFrame:
    """Those features, less each modality of which a segment has too little, and less segments left with none.

    Speech has no share of the time, so its coverage is multiplied by its words: a dozen must not weigh as a thousand.
    """
    is_words = pl.col("feature").str.ends_with(WORDS)
    needed = pl.when(is_words).then(settings.min_words).otherwise(settings.min_seen_s)
    amounts = features.filter(pl.col("feature").is_in(matching(features, AMOUNTS)))
    enough = amounts.filter(pl.col("value") >= needed)
    weights = enough.select(*SEGMENT, "modality", weight=pl.when(is_words).then("value").otherwise(1).cast(pl.Float32))
    wanted = features.filter(pl.col("feature").is_in(names))
    # Synchrony and the like have no amount of their own, and stand with the rest of their segment.
    is_personal = pl.col("modality").str.contains("^(child|therapist)_")
    personal = wanted.filter(is_personal).join(weights, on=[*SEGMENT, "modality"])
    personal = personal.with_columns(pl.col("coverage") * pl.col("weight")).drop("weight")
    return pl.concat([personal, wanted.filter(~is_personal).join(enough, on=SEGMENT, how="semi")])


def to_sample(segments: pl.DataFrame, features: pl.DataFrame, names: Sequence[str], unit: str = "child_id") -> Sample:
    """A row for each of the segments and a column for each of the names, in their order."""
    columns = pl.DataFrame({"feature": names}, schema={"feature": pl.String}).with_row_index("column")
    cells = features.join(columns, on="feature").join(segments.select(SEGMENT).with_row_index("row"), on=SEGMENT)
    values, coverage = np.full((segments.height, len(names)), np.nan), np.zeros((segments.height, len(names)))
    places = cells["row"].to_numpy(), cells["column"].to_numpy()
    values[places], coverage[places] = cells["value"].to_numpy(), cells["coverage"].to_numpy()
    modality = dict(cells.unique("column").select("feature", "modality").rows())
    child, left_out = (np.array(segments[column].to_list(), str) for column in ("child_id", unit))
    return Sample(
        list(names), np.array([modality.get(name, "") for name in names], str), values, coverage, child, left_out
    )


@dataclass(frozen=True)
class Cohort:
    """The segments that have both features and a target."""

    sample: Sample
    targets: np.ndarray
    simulated: bool
    shortfall: str | None  # why there is too little to learn from

    @classmethod
    def of(cls, known: pl.DataFrame, features: pl.DataFrame, settings: LearningSettings) -> Self:
        """`known` has a row per segment, with its session's columns and a `target`."""
        known, unit = prefer_real(known), f"{settings.leave_out}_id"
        observed = known.join(features, on=SEGMENT, how="semi")
        segments = observed.drop_nulls(unit).sort("child_id", "session_no", "segment_no")
        names = matching(features.join(segments, on=SEGMENT, how="semi"), "")
        sample = to_sample(segments, features, names, unit)
        shortfall = None
        if sample.n_children < settings.min_children:
            counts = f"{sample.n_children} of the {settings.min_children} needed"
            shortfall = f"too few labelled children have enough data ({counts})"
            if unnamed := observed.height - segments.height:
                shortfall += f", and {unnamed} labelled segments have no therapist in session.toml to leave out"
        elif not can_leave_out(sample):
            shortfall = "leaving a therapist out needs at least three therapists who saw different children"
        return cls(sample, segments["target"].to_numpy(), bool(known.height and known["simulated"].all()), shortfall)

    @classmethod
    def of_scale(
        cls, sessions: pl.DataFrame, labels: pl.DataFrame, features: pl.DataFrame, settings: LearningSettings
    ) -> Self:
        """The target is the mean of the raters' scores."""
        means = labels.group_by(SEGMENT).agg(target=pl.col("score").sort().mean())
        return cls.of(means.join(sessions, on="session_id"), features, settings)
