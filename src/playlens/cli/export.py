"""playlens export"""

from pathlib import Path

import click

from playlens.cli.options import study_argument
from playlens.study import Study

_FORMATS = click.Choice(["csv", "parquet", "xlsx", "sav", "eaf", "duckdb"], case_sensitive=False)


@click.command("export")
@study_argument
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@click.option("--format", "kind", type=_FORMATS, default="csv", show_default=True, help="sav is SPSS, and eaf is ELAN.")
@click.option("--with-text", is_flag=True, help="Include what was said: the transcripts and the word-by-word table.")
@click.option("--table", "tables", multiple=True, metavar="NAME", help="Only this table. May be repeated.")
@click.option("--child", "children", multiple=True, metavar="CHILD", help="Only this child's rows. May be repeated.")
@click.option("--decimal-comma", is_flag=True, help="CSV with semicolons and decimal commas, as Turkish Excel expects.")
def command(
    study: Study,
    out: Path,
    kind: str,
    with_text: bool,
    tables: tuple[str, ...],
    children: tuple[str, ...],
    decimal_comma: bool,
) -> None:
    """Write a table with a row per segment, its codebook and the warehouse's other tables into the folder OUT."""
    from playlens.exports.datasets import Selection
    from playlens.exports.export import export
    from playlens.presenting.queries import reading

    with reading(study) as db:
        outcome = export(study, Selection(db, children, with_text), out, kind, tables, decimal_comma)
    click.echo(" ".join([f"Wrote {len(outcome.written)} tables to {out}.", *outcome.remarks]))
    for name, reason in outcome.left_out.items():
        click.echo(f"Left out: {name}, as {reason}.")
