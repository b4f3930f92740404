"""CSV and Excel files in which text stays text."""

import re
from collections.abc import Iterable
from datetime import date, datetime
from functools import partial
from pathlib import Path
from typing import BinaryIO

import polars as pl

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_FORMULA = rf"^(\s*[{re.escape(''.join(FORMULA_STARTS))}])"


def write_csv(batches: Iterable[pl.DataFrame], file: BinaryIO, decimal_comma: bool = False) -> None:
    """UTF-8 with the byte-order mark that tells Excel so. Text that Excel would run gets an apostrophe before it."""
    for number, batch in enumerate(batches):
        batch.with_columns(pl.col(pl.String).str.replace(_FORMULA, "'$1")).write_csv(
            file,
            include_bom=number == 0,
            include_header=number == 0,
            separator=";" if decimal_comma else ",",
            decimal_comma=decimal_comma,
            datetime_format="%Y-%m-%d %H:%M:%S",
        )


def write_xlsx(rows: pl.DataFrame, path: Path, sheet_name: str) -> None:
    import xlsxwriter

    options = {
        "nan_inf_to_errors": True,
        "constant_memory": True,
        "tmpdir": path.parent,  # not the system's, which other users may read
        "default_date_format": "yyyy-mm-dd",
    }
    with xlsxwriter.Workbook(path, options) as workbook:
        sheet = workbook.add_worksheet(sheet_name[:31])
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, rows.height, rows.width - 1)
        for place, name in enumerate(rows.columns):
            sheet.set_column(place, place, max(12, len(name) + 4))
        sheet.write_row(0, 0, rows.columns, workbook.add_format({"bold": True}))
        # Through text, since a 32-bit 0.1 would otherwise show as 0.100000001490116.
        tidy = rows.with_columns(pl.col(pl.Float32).cast(pl.String).cast(pl.Float64))
        # A writer for each type, since the library's general one takes {=...} for a formula whatever it is told.
        writers = {
            str: sheet.write_string,
            bool: sheet.write_boolean,
            date: sheet.write_datetime,
            datetime: partial(
                sheet.write_datetime, cell_format=workbook.add_format({"num_format": "yyyy-mm-dd hh:mm"})
            ),
        }
        by_column = [writers.get(dtype.to_python(), sheet.write_number) for dtype in tidy.dtypes]
        for number, row in enumerate(tidy.iter_rows(), 1):
            for place, value in enumerate(row):
                if value is not None:
                    by_column[place](number, place, value)
