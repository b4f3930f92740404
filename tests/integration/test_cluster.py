"""Two workers with real Redis and PostgreSQL, one of them killed in the middle of a run."""

import os
import shutil
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import dagster as dg
import pytest
from support.studies import family, free_port, started, wait_until

from playlens.resources.instance import open_instance
from playlens.store.manifests import Store

redis = pytest.importorskip("redis")
pytest.importorskip("dagster_celery")
_INITDB = max(map(str, Path("/usr/lib/postgresql").glob("*/bin/initdb")), default=shutil.which("initdb"))
pytestmark = pytest.mark.skipif(not (_INITDB and shutil.which("redis-server")), reason="needs PostgreSQL and Redis")


@pytest.fixture
def servers():
    postgres_port, redis_port = free_port(), free_port()
    # PostgreSQL refuses to run as root.
    owner = {"user": "postgres"} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as folder:
        if owner:
            shutil.chown(folder, **owner)
        quietly = {"check": True, "stdout": subprocess.DEVNULL, "cwd": folder, **owner}
        subprocess.run([_INITDB, "-D", f"{folder}/db", "-A", "trust", "-U", "playlens", "-E", "UTF8", "-N"], **quietly)
        control = [Path(_INITDB).with_name("pg_ctl"), "-D", f"{folder}/db", "-w"]
        subprocess.run([*control, "-o", f"-h 127.0.0.1 -p {postgres_port} -k {folder} -F", "start"], **quietly)
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(redis_port), "--save", ""]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as broker:
            try:
                yield f"postgresql://playlens@127.0.0.1:{postgres_port}/postgres", f"redis://127.0.0.1:{redis_port}/0"
            finally:
                broker.kill()
                subprocess.run([*control, "-m", "immediate", "stop"], **quietly)


def test_the_other_worker_finishes_what_a_killed_one_began(live, servers):
    postgres_url, redis_url = servers
    live.write("playlens.toml", f'[cluster]\npostgres_url = "{postgres_url}"\nredis_url = "{redis_url}"\n')
    live.add("Z77Q/1", cameras=1)

    with ExitStack() as running:
        doomed = running.enter_context(started("worker", live.root))
        running.enter_context(started("up", live.root, "--port", free_port(), "--dashboard-port", free_port()))
        wait_until(lambda: Store(live.study).partition("session", "Z77Q-1").manifest.attempt)
        # Redis redelivers only what is unacknowledged, so a task under way cannot come twice however long it takes.
        wait_until(lambda: redis.Redis.from_url(redis_url).hlen("unacked") == 0, 10)
        assert Store(live.study).partition("session", "Z77Q-1").manifest.attempt

        running.enter_context(started("worker", live.root))
        for process in family(doomed):
            process.kill()
        live.add("C02/1")
        wait_until(lambda: live.statuses() == {"Z77Q-1": "ok", "C02-1": "ok"})

    assert live.value("select count(*) from skeleton_tracks") > 0
    with open_instance(live.study) as instance:
        runs = instance.get_runs(dg.RunsFilter(tags={"dagster/partition": "Z77Q-1"}))
        assert [run.status.value for run in runs] == ["SUCCESS", "FAILURE"]

    assert live.command("forget", "Z77Q", "--yes").returncode == 0
    dump = subprocess.run([Path(_INITDB).with_name("pg_dump"), postgres_url], capture_output=True, check=True).stdout
    assert b"C02-1" in dump and b"Z77Q" not in dump
