"""A writer for each format that has a file per table."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import polars as pl

from playlens.exports import spreadsheets
from playlens.exports.datasets import Dataset

_SPSS_LABEL_BYTES = 255


class Format(NamedTuple):
    write: Callable[[Dataset, Path], None]
    flat: bool = True  # a cell holds one value
    most_rows: float = float("inf")
    most_cells: float = float("inf")


def write_csv(dataset: Dataset, path: Path, decimal_comma: bool = False) -> None:
    with path.open("wb") as file:
        spreadsheets.write_csv(dataset.batches(), file, decimal_comma)


def _write_xlsx(dataset: Dataset, path: Path) -> None:
    spreadsheets.write_xlsx(pl.concat(dataset.batches()), path, dataset.name)


def _write_parquet(dataset: Dataset, path: Path) -> None:
    import pyarrow.parquet

    batches = dataset.batches()
    first = next(batches).to_arrow()
    with pyarrow.parquet.ParquetWriter(path, first.schema, compression="zstd") as writer:
        writer.write_table(first)
        for batch in batches:
            writer.write_table(batch.to_arrow())


def _write_sav(dataset: Dataset, path: Path) -> None:
    import pyreadstat

    rows = pl.concat(dataset.batches())
    flags = [column.name for column in dataset.columns if column.dtype == pl.Boolean]
    labels = [column.comment.encode()[:_SPSS_LABEL_BYTES].decode(errors="ignore") for column in dataset.columns]
    pyreadstat.write_sav(
        rows.with_columns(pl.col(pl.Boolean).cast(pl.Int32), pl.col(pl.String).fill_null("")),
        path,
        file_label=dataset.name,
        column_labels=list(labels),
        variable_value_labels={name: {0: "false", 1: "true"} for name in flags},
        row_compress=True,
    )


FORMATS = {
    "csv": Format(write_csv),
    "parquet": Format(_write_parquet, flat=False),
    # Excel's own limit on rows. The limits on cells keep an export to about a minute a table.
    "xlsx": Format(_write_xlsx, most_rows=1_048_575, most_cells=10_000_000),
    "sav": Format(_write_sav, most_cells=50_000_000),
}
