"""The real daemon, from a folder that is dropped in to the warehouse."""

import json
import os
import signal
import time
import urllib.request

import dagster as dg
import psutil
from support.studies import TALK, all_ended, family, free_port, started, wait_until

from playlens.demo.footage import demo_clips
from playlens.resources.instance import open_instance


def terminate(port, run_id):
    query = json.dumps({"query": f'mutation {{ terminateRun(runId: "{run_id}") {{ __typename }} }}'}).encode()
    request = urllib.request.Request(f"http://127.0.0.1:{port}/graphql", query, {"Content-Type": "application/json"})
    with urllib.request.urlopen(request) as answer:
        return answer.read().decode()


def test_a_dropped_folder_reaches_the_warehouse_unasked(live):
    port = free_port()
    with started("up", live.root, "--port", port, "--dashboard-port", free_port()) as up:
        lines = [up.stdout.readline() for _ in range(3)]
        assert "Watching" in lines[2], lines
        with urllib.request.urlopen(f"http://127.0.0.1:{port}/server_info") as answer:
            assert answer.status == 200

        # The copy stalls half way for long enough that the fragment is tried, and fails.
        folder, video = live.add("C01/1", talk=None), demo_clips()[0].read_bytes()
        (folder / "cam1.mp4").write_bytes(video[:2000])
        wait_until(lambda: live.statuses().get("C01-1") == "failed")
        (folder / "cam1.mp4").write_bytes(video)
        time.sleep(1)
        (folder / "transcript.txt").write_text(TALK, encoding="utf-8")
        live.write("cpti.csv", "child,session,segment,anger\nC01,1,1,2\n")
        wait_until(lambda: live.statuses().get("C01-1") == "ok" and live.value("select count(*) from regressors"))
        assert live.value("select count(*) from skeleton_tracks") and live.value("select count(*) from text_affect")

        # Terminating from the UI ends a run that playlens itself executes.
        live.add("C02/1", cameras=1, talk=None)
        with open_instance(live.study) as instance:
            started_runs = dg.RunsFilter(tags={"dagster/partition": "C02-1"}, statuses=[dg.DagsterRunStatus.STARTED])
            (run,) = wait_until(lambda: instance.get_runs(started_runs))
            assert "TerminateRunSuccess" in terminate(port, run.run_id)
            wait_until(lambda: instance.get_run_by_id(run.run_id).status == dg.DagsterRunStatus.CANCELED, 30)

        processes = family(up)
        listening = [
            connection.laddr.ip
            for connection in psutil.net_connections()
            if connection.status == "LISTEN" and connection.pid in {process.pid for process in processes}
        ]
        assert set(listening) == {"127.0.0.1"}
        os.killpg(up.pid, signal.SIGINT)
        assert up.wait(60) == 0
        wait_until(lambda: all_ended(processes), 30)

    with open_instance(live.study) as instance:
        runs = instance.get_runs(dg.RunsFilter(job_name="process_session"))
    assert all(run.tags["dagster/sensor_name"] == "session_sensor" for run in runs)
    assert sum(run.status == dg.DagsterRunStatus.FAILURE for run in runs) == 1
