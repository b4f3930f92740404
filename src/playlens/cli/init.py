"""playlens init"""

from pathlib import Path

import click

from playlens.study import Study


@click.command("init")
@click.argument("study", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
def command(study: Path) -> None:
    """Make a study folder with commented templates. Files that are there already are left alone."""
    from playlens.templates import write_templates

    written = write_templates(Study(study))
    click.echo(f"Wrote {', '.join(written)} in {study}." if written else f"{study} has all its templates already.")
    click.echo(f"Put each session in {study / 'sessions'}/<child>/<number>/, then: playlens run {study}")
