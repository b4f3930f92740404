"""Turns a step into Dagster assets with their checks."""

import warnings
from collections.abc import Iterator
from typing import Any

import dagster as dg

from playlens.assets.building import build
from playlens.planning.steps import Graph, Step
from playlens.store.manifests import Check, Entry, Findings, Scope
from playlens.tables.schema import SCALES, Table

warnings.filterwarnings("ignore", "Specifying a partitions_def on an AssetCheckSpec", dg.PreviewWarning)

SESSIONS = dg.DynamicPartitionsDefinition(name="sessions")
PARTITIONS: dict[Scope, dg.PartitionsDefinition | None] = {
    "session": SESSIONS,
    "scale": dg.StaticPartitionsDefinition(SCALES),
    "study": None,
}
_CHECKS = {
    "invariants": "The input could be used, and the rows meet the table's Great Expectations suite.",
    "warnings": "Coverage is not low, and nothing in the input was doubtful.",
}


def _spec(graph: Graph, step: Step, table: Table) -> dg.AssetSpec:
    def dependency(name: str) -> dg.AssetDep:
        across = step.scope == "scale" and graph.builder[name].scope == "session"
        return dg.AssetDep(name, partition_mapping=dg.AllPartitionMapping() if across else None)

    upstream = list(step.upstream)
    starts_a_session = step.scope == "session" and all(graph.builder[name].scope != "session" for name in upstream)
    if starts_a_session and table.name != "sessions":
        upstream.append("sessions")
    columns = [
        dg.TableColumn(c.name, str(table.schema[c.name]), c.comment, dg.TableColumnConstraints(nullable=c.nullable))
        for c in table.columns
    ]
    return dg.AssetSpec(
        table.name,
        deps=map(dependency, upstream),
        description=table.description,
        group_name=table.group,
        code_version=str(step.version),
        partitions_def=PARTITIONS[step.scope],
        metadata={"dagster/column_schema": dg.TableSchema(columns)},
        kinds={"parquet"} if table.published_as == "internal" else {"parquet", "duckdb"},
        skippable=True,
    )


def _materialisation(table: Table, entry: Entry | None, findings: Findings) -> dg.MaterializeResult:
    if entry is None:  # the session lacks this modality; reporting nothing would make Dagster skip what follows
        return dg.MaterializeResult(asset_key=table.name, metadata={"dagster/row_count": 0})
    metadata: dict[str, Any] = {"dagster/row_count": entry.rows}
    if entry.coverage is not None:
        metadata["coverage"] = entry.coverage
    if entry.models:
        metadata["models"] = ", ".join(entry.models)
    if findings.description:
        metadata["card"] = dg.MetadataValue.md(findings.description)
    return dg.MaterializeResult(asset_key=table.name, metadata=metadata, data_version=dg.DataVersion(entry.fingerprint))


def _check_result(key: dg.AssetCheckKey, findings: Findings, failure: str | None) -> dg.AssetCheckResult:
    blocking = key.name == "invariants"
    failed: list[Check] = findings.failed("error" if blocking else "warn")
    causes = failure if blocking else "; ".join(f"{check.expectation}: {check.detail}" for check in failed[:10])
    return dg.AssetCheckResult(
        asset_key=key.asset_key,
        check_name=key.name,
        passed=not causes,
        description=causes or None,
        severity=dg.AssetCheckSeverity.ERROR if blocking else dg.AssetCheckSeverity.WARN,
        metadata={"expectations": len(findings.checks), "not_met": len(failed)},
    )


def as_assets(graph: Graph, step: Step) -> dg.AssetsDefinition:
    checks = [
        dg.AssetCheckSpec(
            name,
            asset=table.name,
            description=description,
            blocking=name == "invariants",
            partitions_def=PARTITIONS[step.scope],
        )
        for table in step.tables
        for name, description in _CHECKS.items()
    ]

    @dg.multi_asset(
        name=step.name,
        specs=[_spec(graph, step, table) for table in step.tables],
        check_specs=checks,
        can_subset=len(step.tables) > 1,
        required_resource_keys={"workbench"},
    )
    def assets(context: dg.AssetExecutionContext) -> Iterator[Any]:
        workbench = context.resources.workbench
        target = workbench.target(step.scope, context.partition_key if step.scope != "study" else "")
        build(target, step, workbench.cores)

        manifest, findings = target.partition.manifest, target.partition.findings
        failure = manifest.failures.get(step.name)
        for table in step.tables:
            if not failure and dg.AssetKey(table.name) in context.selected_asset_keys:
                yield _materialisation(table, manifest.tables.get(table.name), findings.get(table.name, Findings()))
        for key in sorted(context.selected_asset_check_keys):
            yield _check_result(key, findings.get(key.asset_key.path[0], Findings()), failure)
        if failure:
            raise dg.Failure(failure)

    return assets
