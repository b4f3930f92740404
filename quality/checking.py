"""Puts a freshly built table through its suite and its coverage check."""

from collections.abc import Mapping, Sequence

import polars as pl

from playlens.planning.steps import Step
from playlens.planning.targets import Target
from playlens.quality.data_docs import write_table_page
from playlens.store.manifests import Check
from playlens.tables.schema import Table


def _coverage(table: Table, rows: pl.DataFrame) -> float | None:
    if not table.coverage_of:
        return None
    return 1 - rows[table.coverage_of].null_count() / rows.height if rows.height else 0.0


def examine(
    target: Target,
    step: Step,
    table: Table,
    built: Mapping[str, pl.DataFrame],
    coverage: float | None,
    problems: Sequence[Check],
) -> tuple[list[Check], float | None]:
    """The checks' outcomes and the table's coverage. Writes the table's page of the Data Docs."""
    from playlens.quality.suites import SessionFacts, as_check, validate

    def known(name: str) -> pl.DataFrame | None:
        """A table that is certain to be up to date by now: this step's own, or one upstream of it."""
        if step.scope != "session" or not (name in built or name in target.graph.ancestors(step)):
            return None
        rows = built[name] if name in built else target.read(step, name)
        return rows if rows.height else None

    recording_s = segment_numbers = None
    if (videos := known("videos")) is not None:
        recording_s = videos.select(
            start=pl.min("offset_s"), end=(pl.col("offset_s") + pl.col("duration_s")).max()
        ).row(0)
    if table.name != "segments" and (segments := known("segments")) is not None:
        segment_numbers = segments["segment_no"].to_list()

    rows = built[table.name]
    result = validate(table, rows, SessionFacts(recording_s, segment_numbers))
    coverage = _coverage(table, rows) if coverage is None else coverage
    covered = []
    if coverage is not None and table.low_coverage:
        expectation = f"coverage is at least {table.low_coverage:.0%}"
        covered = [Check(expectation, coverage >= table.low_coverage, "warn", f"it is {coverage:.1%}")]
    write_table_page(target.store.study, target.partition, result, [*problems, *covered])
    return [*map(as_check, result.results), *covered], coverage
