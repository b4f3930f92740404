"""The machinery under the assets, on a graph of two made-up steps."""

import time

import polars as pl
import pytest

from playlens.assets.building import build
from playlens.assets.declare import session_asset
from playlens.planning.planner import Planner
from playlens.planning.steps import Graph
from playlens.problems import InputError
from playlens.resources.workbench import _attempt
from playlens.sensors.settling import QUIET_S, Watch
from playlens.study import Study
from playlens.tables.schema import SESSION_ID, VALENCE, Table

MOOD = Table("mood", "", [SESSION_ID, VALENCE], key=(), group="", coverage_of="valence", low_coverage=0.6)


@session_asset(MOOD, version=1, inputs=("transcript",))
def mood(job):
    match text := job.files.transcript.read_text():
        case "unreadable":
            raise InputError(job.files.transcript, "is not a mood")
        case "hiccup":
            raise OSError("the drive did not answer")
        case "bug":
            raise KeyError("what the child said")
    return pl.DataFrame({"valence": [float(word) for word in text.split()]})


@pytest.fixture
def session(tmp_path):
    (tmp_path / "sessions/C01/1").mkdir(parents=True)

    def look(text=None):
        if text is not None:
            (tmp_path / "sessions/C01/1/transcript.txt").write_text(text)
        return Planner(Study(tmp_path), Graph([mood])).target("session", "C01-1")

    return look


@pytest.fixture
def wait(monkeypatch):
    def skip_ahead(seconds):
        now = time.time()
        monkeypatch.setattr(time, "time", lambda: now + seconds)

    return skip_ahead


def built(target):
    with target.partition.lock, _attempt(target):
        build(target, mood, cores=1)
    return target.partition


def test_a_broken_invariant_is_not_stored_and_the_last_good_rows_stay(session):
    good = built(session("0.5")).manifest.tables["mood"]
    manifest = built(session("7")).manifest
    assert "valence is at least -1 and at most 1" in manifest.problem and manifest.tables["mood"] == good
    assert built(session("0.5")).manifest.problem is None


def test_low_coverage_only_warns(session):
    partition = built(session("0.5 nan"))
    assert partition.manifest.problem is None and partition.manifest.tables["mood"].coverage == 0.5
    assert len(partition.findings["mood"].failed("warn")) == 1


def test_an_unexpected_error_is_not_quoted(session):
    with pytest.raises(KeyError):
        built(session("bug"))
    assert session().partition.manifest.problem == "mood stopped on KeyError, which its run in Dagster's UI explains"


def test_a_lasting_failure_waits_for_a_change(session, wait):
    built(session("unreadable"))
    wait(86400)
    assert not session().is_due() and session("0.1").is_due()


def test_a_passing_failure_is_retried_after_a_pause_and_not_for_ever(session, wait):
    attempts = 0
    while session("hiccup").is_due():
        built(session())
        attempts += 1
        assert not session().is_due()
        wait(86400)
    assert attempts == 4


def test_files_settle_only_after_they_stop_growing(session, wait):
    def tick(text=None):
        nonlocal sightings
        watch = Watch(sightings)
        settled, sightings = watch.has_settled(session(text)), watch.sightings
        wait(QUIET_S)
        return settled

    sightings = {}
    assert [tick(), tick(), tick("0."), tick("0.5"), tick()] == [False, False, False, False, True]
