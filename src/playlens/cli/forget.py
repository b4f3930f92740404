"""playlens forget"""

import click

from playlens.cli.options import folder_argument
from playlens.study import Study


@click.command("forget")
@folder_argument
@click.argument("child")
@click.confirmation_option(prompt="Delete everything derived from this child, for good?")
def command(study: Study, child: str) -> None:
    """Withdraw a child's consent: delete all that was derived from them, and retrain without them."""
    from playlens.running.batch import run_study
    from playlens.running.removal import forget_child

    inputs = forget_child(study, child)
    click.echo(f"Everything that playlens derived from {child} is deleted. Building the study again without it...")
    run_study(study, sessions=False)
    click.echo("playlens never changes your own files, and will not process these again. Please delete:")
    for place in [*inputs, "any exports, reports, overlays and backups that you made"]:
        click.echo(f"  {place}")
