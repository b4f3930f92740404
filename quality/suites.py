"""Each table's suite. Great Expectations takes seconds to import, so import this module late."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import polars as pl

from playlens.processes import importing_for_good
from playlens.store.manifests import Check
from playlens.tables.schema import Column, Table

with importing_for_good():
    import great_expectations as gx
    import great_expectations.expectations as gxe
    from great_expectations.core import ExpectationSuiteValidationResult, ExpectationValidationResult
    from great_expectations.core.batch_definition import BatchDefinition
    from great_expectations.data_context.types.base import ProgressBarsConfig

CLOCK_SLACK_S = 1.0
_KEY, _REQUIRED = "key", "required columns"


@dataclass(frozen=True)
class SessionFacts:
    """What a table's rows must agree with, where it is known."""

    recording_s: tuple[float, float] | None = None
    segment_numbers: Sequence[int] | None = None


def _column_expectations(column: Column, facts: SessionFacts) -> Iterator[gxe.Expectation]:
    name = column.name
    if column.low is not None or column.high is not None:
        limits = [f"{word} {x:g}" for word, x in (("at least", column.low), ("at most", column.high)) if x is not None]
        yield gxe.ExpectColumnValuesToBeBetween(
            column=name, min_value=column.low, max_value=column.high, description=f"{name} is {' and '.join(limits)}"
        )
    if column.values:
        yield gxe.ExpectColumnValuesToBeInSet(
            column=name, value_set=list(column.values), description=f"{name} is one of its listed values"
        )
    if column.session_clock and facts.recording_s:
        yield gxe.ExpectColumnValuesToBeBetween(
            column=name,
            min_value=facts.recording_s[0] - CLOCK_SLACK_S,
            max_value=facts.recording_s[1] + CLOCK_SLACK_S,
            description=f"{name} lies within the recording",
        )
    if name == "segment_no" and facts.segment_numbers:
        yield gxe.ExpectColumnValuesToBeInSet(
            column=name, value_set=list(facts.segment_numbers), description="segment_no is a segment of the session"
        )


def _required(table: Table) -> list[str]:
    return [column.name for column in table.columns if not column.nullable]


def suite_for(table: Table, facts: SessionFacts) -> gx.ExpectationSuite:
    # One expectation for them all: each costs 10 ms whatever the rows, and a session has 200 such columns.
    present = f"({', '.join(_required(table))}) is never NULL"
    expectations: list[gxe.Expectation] = [gxe.ExpectColumnValuesToNotBeNull(column=_REQUIRED, description=present)]
    expectations += [each for column in table.columns for each in _column_expectations(column, facts)]
    if table.key:
        unique = f"({', '.join(table.key)}) is unique"
        expectations.append(gxe.ExpectColumnValuesToBeUnique(column=_KEY, description=unique))
    return gx.ExpectationSuite(table.name, expectations)


def _checkable(table: Table, rows: pl.DataFrame) -> pl.DataFrame:
    """Of spoken words and of arrays only their presence is passed on, so no result can quote them."""
    plain = rows.drop(pl.selectors.nested(), pl.selectors.binary(), *(c.name for c in table.columns if c.verbatim))
    present = pl.when(pl.all_horizontal(pl.col(_required(table)).is_not_null())).then(1).alias(_REQUIRED)
    # Ranked, because Great Expectations' compound keys let rows with a NULL part through.
    key = [pl.struct(table.key).rank("dense").alias(_KEY)] if table.key else []
    return rows.select(*plain.columns, present, *key)


@cache
def _batch_definition() -> BatchDefinition:
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    return (
        context.data_sources.add_pandas("playlens")
        .add_dataframe_asset("rows")
        .add_batch_definition_whole_dataframe("all")
    )


def validate(table: Table, rows: pl.DataFrame, facts: SessionFacts) -> ExpectationSuiteValidationResult:
    batch = _batch_definition().get_batch({"dataframe": _checkable(table, rows).to_pandas()})
    counts_only = {"result_format": "BASIC", "partial_unexpected_count": 0}
    return batch.validate(suite_for(table, facts), result_format=counts_only)


def as_check(result: ExpectationValidationResult) -> Check:
    counts = result.result
    if result.success:
        detail = None
    elif "unexpected_count" in counts:
        detail = f"not so in {counts['unexpected_count']} of {counts['element_count']} rows"
    else:
        detail = "it could not be evaluated"
    description = result.expectation_config and result.expectation_config.description
    return Check(description or "", bool(result.success), "error", detail)
