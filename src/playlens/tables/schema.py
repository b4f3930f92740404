"""How a table is declared. Parquet types, DuckDB comments, expectations and the docs all come from here."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import polars as pl

PEOPLE = ("child", "therapist")
ROLES = (*PEOPLE, "other")


@dataclass(frozen=True)
class Column:
    name: str
    dtype: pl.DataType | type[pl.DataType]
    description: str
    unit: str | None = None
    nullable: bool = False
    low: float | None = None
    high: float | None = None
    values: Sequence[str] | None = None
    session_clock: bool = False  # a time that must lie within the recording
    verbatim: bool = False  # words said in a session: left out of checks, Dagster's UI and default exports

    @property
    def comment(self) -> str:
        allowed = f" One of: {', '.join(self.values)}." if self.values else ""
        return f"{self.description}{allowed} Unit: {self.unit or 'none'}."


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    columns: Sequence[Column]
    key: Sequence[str]
    group: str
    # A view reads the Parquet files in place, for tables with a row per frame or word.
    # An internal table is an asset that only other assets read.
    published_as: Literal["table", "view", "internal"] = "table"
    coverage_of: str | None = None  # coverage is the share of rows in which this column is known
    low_coverage: float = 0.0  # less than this warns

    @cached_property
    def schema(self) -> pl.Schema:
        return pl.Schema({column.name: column.dtype for column in self.columns})

    def empty(self) -> pl.DataFrame:
        return pl.DataFrame(schema=self.schema)

    def conform(self, frame: pl.DataFrame) -> pl.DataFrame:
        """The declared columns, in order and type. NaN becomes NULL, which is how "not observed" is stored."""
        if frame.is_empty():
            return self.empty()
        typed = frame.select(pl.col(column.name).cast(column.dtype) for column in self.columns)
        return typed.with_columns(pl.col(pl.Float32, pl.Float64).fill_nan(None))


@dataclass(frozen=True)
class View:
    """A query over published tables that the warehouse offers under a name."""

    name: str
    description: str
    columns: Sequence[Column]
    query: str


SESSION_ID = Column("session_id", pl.String, "The child and the session number, as in C01-3.")
CHILD_ID = Column("child_id", pl.String, "The child, as named by the folder under sessions/.")
SEGMENT_NO = Column("segment_no", pl.Int32, "The segment's number within its session.", low=0)
CAMERA = Column("camera", pl.String, "The camera, named by its file or folder.")
ROLE = Column("role", pl.String, "Whose row this is.", values=ROLES)
T_S = Column("t_s", pl.Float64, "Time on the session's clock.", "seconds", session_clock=True)
VALENCE = Column("valence", pl.Float32, "Unpleasant to pleasant.", "-1 to 1", nullable=True, low=-1, high=1)
AROUSAL = Column("arousal", pl.Float32, "Calm to excited.", "-1 to 1", nullable=True, low=-1, high=1)

AFFECT_SCALES = ("anger", "anxiety", "fear", "boredom", "pleasure", "sadness", "shame", "guilt")
SCALES = (*AFFECT_SCALES, "microsphere", "macrosphere")
SCALE = Column("scale", pl.String, "The CPTI scale.", values=SCALES)
