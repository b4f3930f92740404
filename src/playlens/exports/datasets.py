"""The warehouse's tables as they leave: without what was said unless asked, and marked where simulated."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import polars as pl

from playlens.presenting.queries import Connection, fetch
from playlens.problems import PlaylensError
from playlens.tables import TABLES, VIEWS
from playlens.tables.inputs import SESSIONS
from playlens.tables.records import INPUT_PROBLEMS
from playlens.tables.schema import Column, Table, View
from playlens.tables.text import WORD_AFFECT
from playlens.tables.video import JOINTS

PUBLISHED: dict[str, Table | View] = {
    **{name: table for name, table in TABLES.items() if table.published_as != "internal"},
    **VIEWS,
}
SIMULATED = next(column for column in SESSIONS.columns if column.name == "simulated")
_BATCH_ROWS = 100_000


@dataclass(frozen=True)
class Dataset:
    name: str
    description: str
    columns: Sequence[Column]
    rows: int
    batches: Callable[[], Iterator[pl.DataFrame]]  # at least one, so that an empty table still has its columns

    @classmethod
    def of(cls, name: str, description: str, columns: Sequence[Column], rows: pl.DataFrame) -> "Dataset":
        typed = rows.select(pl.col(column.name).cast(column.dtype) for column in columns)
        return cls(name, description, columns, typed.height, lambda: iter([typed]))


def _flat_columns(column: Column) -> list[tuple[Column, pl.Expr]]:
    value = pl.col(column.name)
    if column.name == "keypoints":
        parts = {"x": column.unit, "y": column.unit, "score": "0 to 1; under 0.5 the joint was guessed"}
        return [
            (
                Column(f"{joint}_{part}", pl.Float32, f"The {joint.replace('_', ' ')}'s {part}.", unit, nullable=True),
                value.arr.get(row).arr.get(place),
            )
            for row, joint in enumerate(JOINTS)
            for place, (part, unit) in enumerate(parts.items())
        ]
    if isinstance(column.dtype, pl.List):
        return [(replace(column, dtype=pl.String), value.list.join(" | "))]
    return [(column, value)]


def flattened(dataset: Dataset) -> Dataset:
    """For formats whose cells hold one value each."""
    flat = [pair for column in dataset.columns for pair in _flat_columns(column)]
    values = [value.alias(column.name) for column, value in flat]
    columns = [column for column, _ in flat]
    return replace(dataset, columns=columns, batches=lambda: (batch.select(values) for batch in dataset.batches()))


@dataclass
class Selection:
    """What was asked for."""

    db: Connection
    children: Sequence[str] = ()  # none: all
    with_text: bool = False

    @cached_property
    def sessions(self) -> pl.DataFrame:
        sessions = fetch(self.db, "FROM sessions ORDER BY child_id, session_no")
        if unknown := set(self.children) - set(sessions["child_id"]):
            raise PlaylensError(f"The warehouse has no session of {', '.join(sorted(unknown))}.")
        return sessions.filter(pl.col("child_id").is_in(self.children)) if self.children else sessions

    def withheld(self, name: str) -> str | None:
        """Why the table stays out, if it does."""
        if name == WORD_AFFECT.name and not self.with_text:
            return "it lists every word that was said; --with-text includes it"
        if name == INPUT_PROBLEMS.name and self.children:
            return "it may name other children"
        return None

    def where(self, owner: str | None) -> tuple[str, dict[str, object]]:
        """The clause that keeps the chosen children's rows, by session_id or child_id, with its parameters."""
        if not (self.children and owner):
            return "", {}
        return f"WHERE {owner} IN (SELECT unnest($ids::VARCHAR[]))", {"ids": self.sessions[owner].to_list()}

    def dataset(self, name: str) -> Dataset:
        declared = PUBLISHED[name]
        columns = [column for column in declared.columns if self.with_text or not column.verbatim]
        names = [column.name for column in columns]
        owner = next((each for each in ("session_id", "child_id") if each in names), None)
        where, values = self.where(owner)
        # A table with a row per frame is in order already, and too large to sort.
        order = "" if isinstance(declared, Table) and declared.published_as == "view" else "ORDER BY ALL"
        query = f"""SELECT {", ".join(f'"{each}"' for each in names)} FROM {name} {where} {order}"""
        if SIMULATED.name not in names and (owner or isinstance(declared, View)):
            columns.append(replace(SIMULATED, nullable=True))
        schema = pl.Schema({column.name: column.dtype for column in columns})
        simulated = self.sessions.filter("simulated")
        mark = pl.col(owner).is_in(simulated[owner].to_list()) if owner else pl.lit(simulated.height > 0)

        def batches() -> Iterator[pl.DataFrame]:
            yield pl.DataFrame(schema=schema)
            for batch in self.db.sql(query, params=values).to_arrow_reader(_BATCH_ROWS):
                rows = pl.DataFrame(batch)
                yield (rows.with_columns(simulated=mark) if len(columns) > len(names) else rows).cast(schema)

        rows = fetch(self.db, f"SELECT count(*) FROM {name} {where}", **values).item()
        return Dataset(name, declared.description, columns, rows, batches)


def codebook(datasets: Sequence[Dataset]) -> Dataset:
    headings = {
        "table": "The table.",
        "column": "The column.",
        "type": "What kind of value it holds.",
        "unit": "Its unit or range.",
        "description": "What it means. An empty cell was not observed, and is never a zero.",
        "values": "The values that it can take, where they are few.",
    }
    rows = [
        (
            dataset.name,
            each.name,
            str(each.dtype.base_type()),
            each.unit,
            each.description,
            ", ".join(each.values or ()),
        )
        for dataset in datasets
        for each in dataset.columns
    ]
    columns = [Column(name, pl.String, description) for name, description in headings.items()]
    frame = pl.DataFrame(rows, dict.fromkeys(headings, pl.String), orient="row")
    return Dataset.of("codebook", "What each column of this export means.", columns, frame)
