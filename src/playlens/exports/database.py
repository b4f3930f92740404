"""One DuckDB file that holds every row itself, unlike the warehouse, which points into the study."""

from collections.abc import Sequence
from pathlib import Path

import duckdb

from playlens.exports.datasets import Dataset
from playlens.store.files import replacing
from playlens.store.loading import literal


def write_database(datasets: Sequence[Dataset], path: Path) -> None:
    with replacing(path) as scratch, duckdb.connect(config={"autoinstall_known_extensions": False}) as db:
        db.execute(f"ATTACH {literal(scratch)} AS playlens (STORAGE_VERSION 'v1.0.0'); USE playlens; BEGIN")
        for dataset in datasets:
            batches = dataset.batches()
            db.from_arrow(next(batches).to_arrow()).create(dataset.name)
            for batch in batches:
                db.from_arrow(batch.to_arrow()).insert_into(dataset.name)
            comments = [f"TABLE {dataset.name} IS {literal(dataset.description)}"]
            comments += [f'COLUMN {dataset.name}."{each.name}" IS {literal(each.comment)}' for each in dataset.columns]
            db.execute("; ".join(f"COMMENT ON {comment}" for comment in comments))
        db.execute("COMMIT; CHECKPOINT playlens")
