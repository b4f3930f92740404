"""playlens up"""

import click

from playlens.cli.options import folder_argument
from playlens.cli.stopping import until_stopped
from playlens.loopback import HOST, require_free_port
from playlens.problems import PlaylensError
from playlens.study import Study

_PORT = click.IntRange(1, 65535)


@click.command("up")
@folder_argument
@click.option("--port", type=_PORT, default=3000, show_default=True, help="Port of Dagster's UI.")
@click.option("--dashboard-port", type=_PORT, default=8050, show_default=True, help="Port of the dashboard.")
def command(study: Study, port: int, dashboard_port: int) -> None:
    """Start the dashboard, Dagster's UI and the sensors on 127.0.0.1, until Ctrl-C."""
    from playlens.dashboard.server import serving
    from playlens.readers.settings import read_settings
    from playlens.running.services import dagster_running

    read_settings(study.root)
    require_free_port(dashboard_port, "--dashboard-port")
    with until_stopped(), serving(study, dashboard_port) as dashboard_url:
        require_free_port(port, "--port")
        click.echo(f"Dashboard:  {dashboard_url}")
        with dagster_running(study, port) as attend:
            click.echo(f"Dagster:    http://{HOST}:{port}/asset-groups")
            click.echo(f"Watching {study.sessions} for sessions. Ctrl-C stops everything.")
            attend()
            raise PlaylensError(f"Dagster stopped. Its log is {study.dagster_log}.")
