"""Dagster's and Celery's settings for a study that several machines share."""

from importlib.util import find_spec

from playlens.config.cluster import ClusterSettings
from playlens.problems import PlaylensError

QUEUE = "dagster"
CELERY_SETTINGS = {
    # Redis hands a task out again once it has gone unacknowledged for this long, by default an hour.
    "broker_transport_options": {"visibility_timeout": 30 * 24 * 3600},
    # Acknowledged as it starts. The sensor, not the broker, retries the run of a worker that dies.
    "task_acks_late": False,
    # A busy worker must not sit on a run that an idle one could take.
    "worker_prefetch_multiplier": 1,
    "worker_disable_prefetch": True,
}


def cluster_settings(cluster: ClusterSettings) -> dict:
    if not all(find_spec(module) for module in ("dagster_celery", "dagster_postgres", "redis")):
        raise PlaylensError('playlens.toml has a [cluster] section, which needs the extra: pip install ".[cluster]"')
    launcher = {"broker": cluster.redis_url, "backend": cluster.redis_url, "config_source": CELERY_SETTINGS}
    return {
        # SQLAlchemy's default driver is not the one that dagster-postgres installs.
        "storage": {"postgres": {"postgres_url": str(cluster.postgres_url).replace("://", "+psycopg2://", 1)}},
        "run_launcher": {"module": "dagster_celery.launcher", "class": "CeleryRunLauncher", "config": launcher},
        # Runs wait in Redis for a worker, however long that takes.
        "concurrency": {"runs": {"max_concurrent_runs": -1}},
    }
