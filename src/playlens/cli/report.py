"""playlens report"""

from pathlib import Path

import click

from playlens.cli.options import study_argument
from playlens.presenting.wording import LANGUAGES
from playlens.problems import PlaylensError
from playlens.study import Study


@click.command("report")
@study_argument
@click.argument("session_id")
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--language", type=click.Choice(list(LANGUAGES)), help="Of the page. By default, the study's language.")
def command(study: Study, session_id: str, out: Path, language: str | None) -> None:
    """Write one printable page about a session to OUT, an .html file."""
    from playlens.exports.report import write_report
    from playlens.presenting.queries import reading
    from playlens.readers.settings import read_settings

    if out.suffix.lower() not in (".html", ".htm"):
        raise PlaylensError(f"{out} should end in .html. For a PDF, open the page in a browser and print it.")
    with reading(study) as db:
        write_report(db, session_id, out, language or read_settings(study.root).language)
    click.echo(f"Wrote {out}")
