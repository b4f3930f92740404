"""Finds the body that a role hint in session.toml points at."""

import polars as pl

from playlens.readers.details import Hint

_NEAR_S = 1.0
_SIDE_WAIT_S = 30.0  # people may still be coming in at the time that a hint names


def hinted_row(hint: Hint, rows: pl.DataFrame, t_s: float) -> dict | None:
    """Among one camera's rows of people, with `t_s` on that camera's clock."""
    away = (pl.col("t_s") - t_s).abs()
    x, y = (pl.col("x0") + pl.col("x1")) / 2, (pl.col("y0") + pl.col("y1")) / 2
    if hint.side:
        together = rows.filter(away <= _SIDE_WAIT_S, pl.len().over("t_s") >= 2)
        found = together.sort(away, x, descending=[False, hint.side == "right"])
    else:
        margin = 0.1 * pl.col("body_px")
        beside = (x - hint.x).abs() <= (pl.col("x1") - pl.col("x0")) / 2 + margin
        level = (y - hint.y).abs() <= (pl.col("y1") - pl.col("y0")) / 2 + margin
        found = rows.filter(away <= _NEAR_S, beside, level).sort(away, (x - hint.x) ** 2 + (y - hint.y) ** 2 / 4)
    return found.row(0, named=True) if found.height else None
