"""playlens dashboard"""

import time

import click

from playlens.cli.options import study_argument
from playlens.cli.stopping import until_stopped
from playlens.study import Study


@click.command("dashboard")
@study_argument
@click.option("--port", type=click.IntRange(0, 65535), default=8050, show_default=True, help="0 takes any free port.")
def command(study: Study, port: int) -> None:
    """Serve the dashboard alone on 127.0.0.1, until Ctrl-C. Nothing is processed."""
    from playlens.dashboard.server import serving

    with until_stopped(), serving(study, port) as url:
        click.echo(f"Dashboard:  {url}")
        while True:
            time.sleep(3600)
