"""The last assets: everything that is stored, published for analysts, and a page per session for clinicians."""

from typing import Any

import dagster as dg

from playlens.assets.graph import GRAPH
from playlens.planning.planner import REPORTS, WAREHOUSE, Planner
from playlens.presenting.batches import at_hand
from playlens.quality.data_docs import write_index
from playlens.store.files import replacing
from playlens.store.reading import connect
from playlens.store.sweeping import sweep
from playlens.store.warehouse import Edition, publishing_lock
from playlens.study import Study

_PUBLISHED = [table.name for step in GRAPH.steps for table in step.tables if table.published_as != "internal"]


def _publish(edition: Edition) -> Edition:
    if not edition.is_published:
        write_index(edition.study, edition.partitions)
        edition.publish()
        sweep(edition.partitions)
    return edition


def publish(study: Study) -> Edition:
    with publishing_lock(study):
        return _publish(Planner(study, GRAPH).edition())


@dg.asset(
    name=WAREHOUSE,
    deps=_PUBLISHED,
    group_name="warehouse",
    kinds={"duckdb"},
    required_resource_keys={"workbench"},
    description="warehouse.duckdb, switched in whole, with quality_results, provenance and the index of the Data Docs.",
)
def warehouse(context: dg.AssetExecutionContext) -> dg.MaterializeResult:
    study = context.resources.workbench.study
    edition = publish(study)
    metadata: dict[str, Any] = {
        "sessions": len(edition.sessions),
        "failed_sessions": sum(session.status == "failed" for session in edition.sessions),
        "path": dg.MetadataValue.path(study.warehouse),
        "data_docs": dg.MetadataValue.path(study.data_docs / "index.html"),
    }
    return dg.MaterializeResult(metadata=metadata, data_version=dg.DataVersion(edition.fingerprint))


@dg.asset(
    name=REPORTS,
    deps=[WAREHOUSE],
    group_name="warehouse",
    required_resource_keys={"workbench"},
    description="A printable page for each session, written when it finishes, in .playlens/reports/.",
)
def session_reports(context: dg.AssetExecutionContext) -> dg.MaterializeResult:
    study = context.resources.workbench.study
    # Under the lock, so that no page outlives a withdrawal of consent.
    with publishing_lock(study):
        planner = Planner(study, GRAPH)
        if due := planner.reports_due():
            from playlens.exports.report import write_report

            _publish(planner.edition())
            with connect(study) as db:
                for session_id in at_hand(db, due):
                    with replacing(study.report_of(session_id)) as scratch:
                        write_report(db, session_id, scratch, planner.recipes.settings.language)
    return dg.MaterializeResult(metadata={"written": len(due), "path": dg.MetadataValue.path(study.reports)})
