"""Small studies for tests that go through Dagster, and ways to drive the real command."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import duckdb
import psutil

from playlens.demo.footage import demo_clips
from playlens.running.batch import run_in_lanes
from playlens.study import Study

_REPLY = "\n[00:01] Terapist: Sonra ne oluyor?\n"
TALK = "[00:00] Çocuk: Zürafa çok mutlu, yaşasın! Bugün parti var, herkes gülüyor ve oynuyor." + _REPLY
OTHER_TALK = "[00:00] Çocuk: Zürafa ağlıyor, çok korkuyorum. Canavar geldi, herkes üzgün ve yalnız." + _REPLY
PLAYLENS = [sys.executable, "-m", "playlens"]


class LiveStudy:
    def __init__(self, root, lanes):
        self.root, self.lanes, self.study = root, lanes, Study(root)
        self.study.sessions.mkdir(parents=True, exist_ok=True)

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def add(self, session, talk=TALK, cameras=0):
        folder = self.study.sessions / session
        folder.mkdir(parents=True, exist_ok=True)
        for number, clip in enumerate(demo_clips()[:cameras], 1):
            shutil.copyfile(clip, folder / f"cam{number}.mp4")
        if talk:
            (folder / "transcript.txt").write_text(talk, encoding="utf-8")
        return folder

    def copy_to(self, root):
        shutil.copytree(self.root, root, symlinks=True)
        return LiveStudy(root, self.lanes)

    def run(self):
        outcome = run_in_lanes(self.study, self.lanes)
        assert outcome.errors == []
        return outcome

    def rebuilt_by_run(self):
        """The assets that a run builds, as (session or scale or None, asset)."""
        query = "select coalesce(session_id, scale), asset, built_at from provenance"
        before = set(self.rows(query))
        self.run()
        return {(owner, asset) for owner, asset, _ in set(self.rows(query)) - before}

    def rows(self, query, *parameters):
        with duckdb.connect(self.study.warehouse.resolve(), read_only=True) as db:
            return db.execute(query, parameters).fetchall()

    def value(self, query, *parameters):
        return self.rows(query, *parameters)[0][0]

    def statuses(self):
        return dict(self.rows("select session_id, status from sessions")) if self.study.warehouse.exists() else {}

    def command(self, name, *arguments, **options):
        return playlens(name, self.root, *arguments, **options)


def playlens(*arguments, env=None, **options):
    command = [*PLAYLENS, *map(str, arguments)]
    environment = os.environ | (env or {})
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=environment, timeout=900, **options)


@contextmanager
def started(*arguments, env=None):
    """The command in a process group of its own, as a terminal would start it."""
    process = subprocess.Popen(
        [*PLAYLENS, *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        env=os.environ | (env or {}),
        start_new_session=True,
    )
    try:
        yield process
    finally:
        for each in family(process):
            with suppress(psutil.NoSuchProcess):
                each.kill()
        process.communicate()


def family(process):
    try:
        parent = psutil.Process(process.pid)
        return [parent, *parent.children(recursive=True)]
    except psutil.NoSuchProcess:
        return []


def all_ended(processes):
    def has_ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(has_ended, processes))


def wait_until(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.1)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]
