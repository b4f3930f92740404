"""One Dagster run, in the calling process. Only worker processes import this."""

import os
from functools import cache
from importlib import import_module
from pathlib import Path

import dagster as dg
from dagster._core.execution.api import execute_run
from dagster._utils.hosted_user_process import recon_job_from_origin

from playlens.assets.graph import GRAPH
from playlens.assets.selections import JOBS, logging_from
from playlens.assets.to_dagster import SESSIONS
from playlens.definitions import defs
from playlens.models.catalogue import MODELS
from playlens.models.shelf import condition
from playlens.planning.planner import Planner, Work, work_for
from playlens.processes import importing_for_good
from playlens.resources.instance import open_instance
from playlens.resources.workbench import CORES_TAG
from playlens.store.manifests import Store
from playlens.study import Study


@cache
def _instance(root: Path) -> dg.DagsterInstance:
    return open_instance(Study(root))


@cache
def _job(name: str, assets: frozenset[str]) -> dg.JobDefinition:
    return defs.resolve_job_def(name).get_subset(asset_selection={dg.AssetKey(asset) for asset in assets})


def warm_up() -> None:
    """Loads what nearly every run needs, and fetches nothing."""
    with importing_for_good():
        from playlens.text.context import context_words

        for module in ("quality.suites", "learning.thesis_learners", "exports.report"):
            import_module(f"playlens.{module}")
    if condition(MODELS["sentence_encoder"]) == "ready":
        context_words(["merhaba"], "tr")


def execute_started(study: Study, run_id: str) -> None:
    """A run that a sensor or Dagster's UI has asked for."""
    os.environ["PLAYLENS_STUDY"] = str(study.root)
    instance = _instance(study.root)
    if (run := instance.get_run_by_id(run_id)) and run.job_code_origin:
        execute_run(recon_job_from_origin(run.job_code_origin), run, instance)


def execute(study: Study, work: Work, cores: int) -> str | None:
    """Returns the error of a run that failed. Steps also record theirs in the store."""
    os.environ["PLAYLENS_STUDY"] = str(study.root)
    instance = _instance(study.root)
    with Store(study).partition(work.scope, work.key).lock:
        if work.scope != "study":
            # Another run may have done the work while this one waited for the lock.
            if not (left := work_for(Planner(study, GRAPH).target(work.scope, work.key))):
                return None
            work = left
        if work.scope == "session":
            instance.add_dynamic_partitions(str(SESSIONS.name), [work.key])
        result = _job(JOBS[work.scope].name, frozenset(work.assets)).execute_in_process(
            logging_from("CRITICAL"), instance, work.key or None, raise_on_error=False, tags={CORES_TAG: str(cores)}
        )
    errors = [event.step_failure_data.error for event in result.get_step_failure_events()]
    if result.success:
        return None
    return "; ".join((error.cause or error).message.strip() for error in errors if error) or "the run failed"
