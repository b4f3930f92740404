"""Kills, full disks, two runs at once and missing models."""

import os
import resource
import signal
import socket

import dagster as dg
import pytest
from support.studies import all_ended, family, playlens, started, wait_until

from playlens.resources.instance import open_instance
from playlens.store.manifests import Store


def has_stored(live, session_id, table):
    return table in Store(live.study).partition("session", session_id).manifest.tables


def assert_whole(live, skeletons):
    assert live.value("select count(*) from skeleton_tracks where session_id = 'C01-1'") == skeletons


@pytest.mark.parametrize(
    ("moment", "stop"),
    [
        (lambda live: has_stored(live, "C03-1", "recordings"), lambda run: run.kill()),
        (lambda live: has_stored(live, "C03-1", "utterances"), lambda run: os.killpg(run.pid, signal.SIGINT)),
        (lambda live: not (live.study.home / "warehouse/state.json").exists(), lambda run: os.killpg(run.pid, 9)),
    ],
    ids=["killed while decoding", "Ctrl-C", "killed while publishing"],
)
def test_a_stopped_run_leaves_no_process_and_no_damage(copied, moment, stop):
    skeletons = copied.value("select count(*) from skeleton_tracks")
    copied.add("C03/1", cameras=2)
    with started("run", copied.root) as run:
        wait_until(lambda: moment(copied))
        processes = family(run)
        stop(run)
        assert run.wait() != 0
        wait_until(lambda: all_ended(processes), 30)
    assert_whole(copied, skeletons)
    copied.run()
    assert set(copied.statuses().values()) == {"ok"}
    assert copied.value("select count(*) from skeleton_tracks") == 2 * skeletons


def test_a_full_disk_is_named_and_the_next_run_finishes(copied):
    def no_room():  # past this size a write fails as it does on a full disk
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    size = copied.study.warehouse.stat().st_size // 2
    skeletons = copied.value("select count(*) from skeleton_tracks")
    copied.add("C03/1")
    result = copied.command("run", preexec_fn=no_room)
    assert result.returncode == 1 and "Error" in result.stderr and "Traceback" not in result.stderr
    assert_whole(copied, skeletons)
    copied.run()
    assert copied.statuses()["C03-1"] == "ok"


def test_two_runs_at_once_do_the_work_once(live):
    live.add("C01/1")
    with started("run", live.root) as first, started("run", live.root) as second:
        assert (first.wait(), second.wait()) == (0, 0)
    assert live.statuses() == {"C01-1": "ok"}
    with open_instance(live.study) as instance:
        assert instance.get_runs_count(dg.RunsFilter(job_name="process_session")) == 1


def test_a_missing_model_gets_a_clear_message_and_is_retried(live, tmp_path):
    live.add("C01/1")
    result = live.command("run", env={"PLAYLENS_MODELS": str(tmp_path / "none"), "HF_HUB_OFFLINE": "1"})
    assert result.returncode == 1 and "sentence_encoder is missing" in result.stderr
    assert "playlens models" in live.value("select problem from sessions")
    assert playlens("models", "--offline", env={"PLAYLENS_MODELS": str(tmp_path / "none")}).returncode == 1
    live.run()
    assert live.statuses() == {"C01-1": "ok"}


def test_a_busy_port_gets_a_clear_message(live):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = live.command("up", "--dashboard-port", taken.getsockname()[1])
    assert result.returncode == 1 and "--dashboard-port" in result.stderr and "Traceback" not in result.stderr
