"""Runs one step for one partition: computes, checks, and stores what passed."""

import shutil
import time
from importlib.metadata import version

import polars as pl

from playlens.assets.jobs import Job, SessionJob, StudyJob
from playlens.planning.session_inputs import KEPT_DETAILS
from playlens.planning.steps import Step
from playlens.planning.targets import LABELS, SessionTarget, StudyTarget, Target
from playlens.problems import InputError, PlaylensError
from playlens.quality.checking import examine
from playlens.store.files import write_bytes
from playlens.store.manifests import Check, Entry, Findings, content_hash
from playlens.tables.schema import Table

PROBLEMS_NAMED = 3
READABLE = "the input can be used"


def _compute(target: Target, step: Step, job: Job) -> dict[str, pl.DataFrame]:
    result = step.compute(job, *(target.read(step, table) for table in step.upstream))
    frames = dict(zip((table.name for table in step.tables), result if len(step.tables) > 1 else [result], strict=True))
    owner = {"session": "session_id", "scale": "scale"}.get(step.scope)
    conformed = {}
    for table in step.tables:
        if table.name in job.stale:
            rows = frames[table.name]
            if owner and rows.height:
                rows = rows.with_columns(pl.lit(target.partition.key).alias(owner))
            conformed[table.name] = table.conform(rows)
    return conformed


def _store(
    target: Target, step: Step, table: Table, rows: pl.DataFrame, fingerprint: str, coverage: float | None
) -> None:
    file, content = target.partition.write(table, rows)
    code_version = f"{version('playlens')}+{step.version}"
    models = step.uses_of(table, target.recipes.settings).pins
    entry = Entry(file, content, fingerprint, rows.height, time.time(), code_version, models, coverage)
    if table.name == LABELS:  # so that a changed score retrains its own scale alone
        entry.content_by_scale = {str(scale): content_hash(part) for (scale,), part in rows.group_by("scale")}
    target.partition.retire(table.name)
    target.partition.manifest.tables[table.name] = entry


def _remember_inputs(target: Target, step: Step) -> None:
    if isinstance(target, SessionTarget):
        target.partition.manifest.inputs |= {kind: target.inputs.values[kind] for kind in step.inputs}
        if "details" in step.inputs and target.found.details:
            write_bytes(target.partition.folder / KEPT_DETAILS, target.found.details.read_bytes())


def _fail(target: Target, step: Step, causes: list[str], lasting: bool) -> None:
    more = f"; and {len(causes) - PROBLEMS_NAMED} more, listed in quality_results" * (len(causes) > PROBLEMS_NAMED)
    target.partition.manifest.failures[step.name] = "; ".join(causes[:PROBLEMS_NAMED]) + more
    target.failures_may_pass.append(not lasting)


def _build(target: Target, step: Step, stale: list[str], cores: int) -> None:
    partition, study = target.partition, target.store.study
    fingerprints = target.fingerprints(step)
    job: Job
    if isinstance(target, SessionTarget):
        job = SessionJob(target, step, stale, cores)
        job.report(*(target.found.problems if "folder" in step.inputs else ()))
    else:
        assert isinstance(target, StudyTarget)
        job = StudyJob(target, step, stale, cores)
    frames = _compute(target, step, job)

    problems = [Check(READABLE, False, each.severity, study.shorten(each)) for each in dict.fromkeys(job.problems)]
    causes = [str(check.detail) for check in problems if check.severity == "error"]
    coverages, broken = {}, []
    for table in step.tables:
        if table.name in frames:
            checks, coverages[table.name] = examine(target, step, table, frames, job.coverage.get(table.name), problems)
            partition.findings[table.name] = Findings(problems + checks, job.descriptions[table.name], has_page=True)
            broken += [
                f"{table.name} failed the check that {check.expectation} ({check.detail})"
                for check in Findings(checks).failed("error")
            ]
            problems = []  # they are told once, with the step's first table

    # A step's tables belong together, so one broken invariant keeps them all out of the store.
    if not broken:
        for table in step.tables:
            if table.name in frames:
                _store(target, step, table, frames[table.name], fingerprints[table.name], coverages[table.name])
        _remember_inputs(target, step)
    if causes or broken:
        _fail(target, step, causes + broken, lasting=True)


def build(target: Target, step: Step, cores: int) -> None:
    """Leaves the outcome in the partition's manifest and findings. Does nothing if the step is fresh."""
    partition = target.partition
    if not (stale := target.outdated(step)):
        return
    partition.manifest.failures.pop(step.name, None)
    try:
        if target.is_frozen(step):
            pass
        elif target.applies(step):
            _build(target, step, stale, cores)
        else:
            for table in stale:
                partition.retire(table)
                partition.findings.pop(table, None)
            _remember_inputs(target, step)
    except Exception as error:
        expected = isinstance(error, PlaylensError | OSError)
        # Another library's message may quote a transcript, so only its kind is kept where analysts read.
        unexpected = f"{step.name} stopped on {type(error).__name__}, which its run in Dagster's UI explains"
        cause = target.store.study.shorten(error) if expected else unexpected
        _fail(target, step, [cause], lasting=isinstance(error, InputError))
        partition.findings[stale[0]] = Findings(
            [Check(READABLE if expected else "the step ran", False, "error", cause)]
        )
        partition.save()
        if not expected:
            raise
        return
    partition.save()
    shutil.rmtree(partition.work_folder / step.name, ignore_errors=True)
