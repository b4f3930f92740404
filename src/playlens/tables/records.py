"""What playlens records about its own work."""

import polars as pl

from playlens.tables.schema import Column, Table

_SESSION = Column("session_id", pl.String, "The session; NULL for an asset of the whole study.", nullable=True)
_SCALE = Column("scale", pl.String, "The CPTI scale, for an asset that is built per scale.", nullable=True)
_ASSET = Column("asset", pl.String, "The asset's name in Dagster.")
_SEVERITY = Column("severity", pl.String, "An error blocks what follows; a warning does not.", values=("error", "warn"))

QUALITY_RESULTS = Table(
    "quality_results",
    "The outcome of every check at each asset's latest build.",
    [
        _SESSION,
        _SCALE,
        _ASSET,
        Column("expectation", pl.String, "What was expected."),
        Column("passed", pl.Boolean, "Whether it held."),
        _SEVERITY,
        Column("detail", pl.String, "What was found, in counts or by file and line.", nullable=True),
    ],
    key=(),
    group="warehouse",
)

PROVENANCE = Table(
    "provenance",
    "When and from what each stored table was built.",
    [
        _SESSION,
        _SCALE,
        _ASSET,
        Column("built_at", pl.Datetime("us"), "When it was built.", "UTC"),
        Column("code_version", pl.String, "The version of the code that built it."),
        Column("data_version", pl.String, "The fingerprint of its inputs, settings, models and code."),
        Column("models", pl.String, "The models used, each as name@start of its SHA-256.", nullable=True),
        Column("row_count", pl.Int64, "How many rows it has.", "rows"),
        Column("coverage", pl.Float64, "How much of the session it saw.", "share", nullable=True),
    ],
    key=("session_id", "scale", "asset"),
    group="warehouse",
)

INPUT_PROBLEMS = Table(
    "input_problems",
    "Faults that belong to no one session, such as a label for a session that does not exist.",
    [Column("problem", pl.String, "The file, the line and the cause."), _SEVERITY],
    key=(),
    group="warehouse",
)
