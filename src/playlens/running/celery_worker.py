"""A Celery worker that takes one Dagster run at a time. Started by `playlens worker`."""

import os
import socket

from dagster_celery.make_app import make_app
from dagster_celery.tasks import create_execute_job_task

from playlens.readers.settings import read_settings
from playlens.resources.cluster import CELERY_SETTINGS, QUEUE
from playlens.resources.workbench import study_from_environment

if __name__ == "__main__":
    redis_url = read_settings(study_from_environment().root).cluster.redis_url
    app = make_app({"broker": redis_url, "backend": redis_url, "config_source": CELERY_SETTINGS})
    create_execute_job_task(app)
    # A thread, because Celery's own child processes may not start the processes that decode the cameras.
    pool = ["--pool=threads", "--concurrency=1"]
    name = f"--hostname=playlens-{os.getpid()}@{socket.gethostname()}"
    app.worker_main(
        ["worker", *pool, name, f"--queues={QUEUE}", "--without-mingle", "--without-gossip", "--loglevel=info"]
    )
