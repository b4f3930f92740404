"""A simulated study of any size, made by processing a few sessions and cloning what was stored."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

import polars as pl
from measuring import PLAYLENS, measure

from playlens.assets.graph import GRAPH
from playlens.assets.to_dagster import SESSIONS
from playlens.demo.cohort import write_cohort
from playlens.planning.planner import Planner
from playlens.planning.targets import LABELS, SessionTarget
from playlens.resources.instance import open_instance
from playlens.store.manifests import Partition, read_table
from playlens.study import Study

CHILDREN, SCORED_WEEKS = 10, (1, 40)


def _clone(source: Partition, target: SessionTarget) -> None:
    partition, found = target.partition, target.found
    names = {"session_id": partition.key, "child_id": found.child_id, "session_no": found.session_no}
    with partition.lock:
        for step in GRAPH.of("session"):
            fingerprints = target.fingerprints(step)
            for table in step.tables:
                if (entry := source.manifest.tables.get(table.name)) and table.name != LABELS:
                    own = {name: pl.lit(value) for name, value in names.items() if name in table.schema}
                    file, content = partition.write(
                        table, table.conform(read_table(table, [source]).with_columns(**own))
                    )
                    changed = {"file": file, "content": content, "fingerprint": fingerprints[table.name]}
                    partition.manifest.tables[table.name] = replace(entry, **changed)
                    partition.findings[table.name] = source.findings[table.name]
        partition.manifest.inputs = target.inputs.values
        partition.save()
        target.hashes.save()


def small_study(root: Path) -> Study:
    study = Study(root)
    write_cohort(
        study, CHILDREN, sessions=len(SCORED_WEEKS), scored=len(SCORED_WEEKS), seed=int.from_bytes(os.urandom(2))
    )
    measure([*PLAYLENS, "run", root])
    return study


def grown(small: Study, root: Path, sessions: int) -> Study:
    """The added sessions have no scores, and no runs in Dagster's history."""
    study = Study(shutil.copytree(small.root, root, symlinks=True))
    originals = Planner(study, GRAPH).sessions
    sources = {}
    for number in range(sessions - len(originals)):
        original, child, week = originals[number % len(originals)], f"COPY{number // 40:03}", number % 40 + 1
        shutil.copytree(original.found.folder, study.sessions / child / str(week))
        sources[f"{child}-{week}"] = original.partition
    for target in Planner(study, GRAPH).sessions:
        if source := sources.get(target.partition.key):
            _clone(source, target)
            shutil.copyfile(study.report_of(source.key), study.report_of(target.partition.key))
    with open_instance(study) as instance:
        instance.add_dynamic_partitions(str(SESSIONS.name), list(sources))
    measure([*PLAYLENS, "run", root])
    return study
