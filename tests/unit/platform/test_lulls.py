import os
import time

import dagster as dg

from playlens.sensors.lulls import Lull
from playlens.study import Study


def test_a_lull_ends_with_any_change_to_files_or_runs(tmp_path):
    study, lull = Study(tmp_path), Lull()
    (folder := study.sessions / "C01" / "1").mkdir(parents=True)
    (folder / "transcript.txt").write_text("Ç: top")
    with dg.DagsterInstance.ephemeral() as instance:
        changes = [
            lambda: (folder / "transcript.txt").write_text("Ç: toplar"),
            lambda: (folder / "transcript.txt").unlink(),
            lambda: instance.add_run(dg.DagsterRun(job_name="process_session")),
            lambda: (tmp_path / "cpti.csv").touch() or os.utime(tmp_path / "cpti.csv", (0, time.time() - 60)),
        ]
        for change in changes:
            assert lull.reason_to_skip(study, instance) is None
            lull.begin()
            assert lull.reason_to_skip(study, instance)
            change()
        assert lull.reason_to_skip(study, instance) is None
