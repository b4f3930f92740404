"""playlens sql"""

import csv
import shutil
import sys

import click

from playlens.cli.options import study_argument
from playlens.problems import PlaylensError
from playlens.study import Study


def print_answer(study: Study, query: str, as_csv: bool = False) -> None:
    import duckdb

    from playlens.store.reading import connect

    try:
        with connect(study) as db:
            if (answer := db.sql(query)) is None:
                return
            if as_csv:
                writer = csv.writer(sys.stdout, lineterminator="\n")
                writer.writerow(answer.columns)
                writer.writerows(answer.fetchall())
            elif sys.stdout.isatty():
                answer.show(max_width=shutil.get_terminal_size().columns, max_rows=200)
            else:  # a file or a pipe has no edge, so nothing is cut
                answer.show(max_width=10**6, max_col_width=10**6, max_rows=10**6)
    except duckdb.Error as error:
        raise PlaylensError(str(error)) from error


@click.command("sql")
@study_argument
@click.argument("query")
@click.option("--csv", "as_csv", is_flag=True, help="Print every row as CSV, for other programs.")
def command(study: Study, query: str, as_csv: bool) -> None:
    """Print the answer to a query on the warehouse."""
    print_answer(study, query, as_csv)
