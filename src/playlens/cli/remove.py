"""playlens remove"""

import click

from playlens.cli.options import folder_argument
from playlens.study import Study


@click.command("remove")
@folder_argument
@click.argument("session_id")
@click.confirmation_option(prompt="Delete this session's results?")
def command(study: Study, session_id: str) -> None:
    """Drop one session's results. Your own files are left alone."""
    from playlens.running.batch import run_study
    from playlens.running.removal import remove_session

    folder = remove_session(study, session_id)
    run_study(study, sessions=False)
    click.echo(f"Removed the results of {session_id}.")
    if folder:
        click.echo(f"{folder} is still there. Move it out of the study, or it will be processed again.")
