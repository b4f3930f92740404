"""One DuckDB file that holds every row itself, unlike the warehouse, which points into the study."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow

from playlens.exports.datasets import Dataset
from playlens.store.files import replacing
from playlens.store.loading import literal, writing


def write_database(datasets: Sequence[Dataset], path: Path) -> None:
    with replacing(path) as scratch, writing(scratch, "playlens") as db:
        for dataset in datasets:
            # One statement for the table, which DuckDB writes out as it goes instead of holding it until a commit.
            schema = next(dataset.batches()).to_arrow().schema
            batches = (batch for rows in dataset.batches() for batch in rows.to_arrow().to_batches())
            db.from_arrow(pyarrow.RecordBatchReader.from_batches(schema, batches)).create(dataset.name)
            comments = [f"TABLE {dataset.name} IS {literal(dataset.description)}"]
            comments += [f'COLUMN {dataset.name}."{each.name}" IS {literal(each.comment)}' for each in dataset.columns]
            db.execute("; ".join(["BEGIN", *(f"COMMENT ON {comment}" for comment in comments), "COMMIT"]))
