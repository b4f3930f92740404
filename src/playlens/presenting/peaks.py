"""The moments of a play that a clinician looks for first: the child's highest and lowest points on the timeline."""

import polars as pl

from playlens.presenting.play import Play
from playlens.presenting.wording import Wording


def _furthest(rows: pl.DataFrame, distance: pl.Expr) -> pl.DataFrame:
    return rows.filter(distance > 0).sort(distance, descending=True, maintain_order=True).head(1)


def peaks(say: Wording, play: Play) -> dict[str, float]:
    """The time of each by its name. On a line, it is the strongest second within the strongest of the steps drawn."""
    pleasant = pl.col("valence")
    found: dict[str, float] = {}
    for name, rows, distance in (
        (say("Most pleasant face"), play.faces, pleasant),
        (say("Most unpleasant face"), play.faces, -pleasant),
        (say("Most pleasant turn"), play.turns, pleasant),
        (say("Most unpleasant turn"), play.turns, -pleasant),
        (say("Most movement"), play.movement, pl.col("speed")),
    ):
        own = rows.filter(role="child").drop_nulls("t_s")
        if "second" in own.columns:
            step = _furthest(play.stepped(own, "child", *distance.meta.root_names()), distance)["step"]
            own = own.filter((pl.col("second") // play.step_s).is_in(step.to_list()))
        found |= dict(zip([name], _furthest(own, distance)["t_s"], strict=False))
    return found
