"""playlens worker"""

import sys

import click

from playlens.cli.options import folder_argument
from playlens.cli.stopping import until_stopped
from playlens.problems import PlaylensError
from playlens.study import Study


@click.command("worker")
@folder_argument
def command(study: Study) -> None:
    """Take runs from a `playlens up` on another machine, one at a time, until Ctrl-C."""
    from playlens.readers.settings import read_settings
    from playlens.resources.instance import open_instance
    from playlens.running.services import dagster_environment
    from playlens.running.supervisor import supervised

    if not read_settings(study.root).cluster.redis_url:
        raise PlaylensError(f"{study.root / 'playlens.toml'} needs postgres_url and redis_url under [cluster].")
    open_instance(study).dispose()
    celery = [sys.executable, "-m", "playlens.running.celery_worker"]
    with until_stopped(), supervised(celery, dagster_environment(study), study.dagster_home) as worker:
        worker.wait()
        raise PlaylensError("The worker stopped.")
