"""The SQL that brings the warehouse's working copy in line with the store."""

import glob
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import duckdb
import polars as pl

from playlens.store.manifests import Partition, Scope, read_table
from playlens.store.reading import OFFLINE
from playlens.tables import TABLES, VIEWS
from playlens.tables.records import INPUT_PROBLEMS, PROVENANCE, QUALITY_RESULTS
from playlens.tables.schema import Table, View

Connection = duckdb.DuckDBPyConnection
SESSIONS_AT_ONCE = 250  # bounds memory when a large study is loaded whole


def literal(text: str | Path) -> str:
    """For the statements that take no parameters."""
    return "'" + str(text).replace("'", "''") + "'"


@contextmanager
def writing(path: Path, name: str) -> Iterator[Connection]:
    """A database file under the name that analysts will see, in the format that 1.x clients can open."""
    with duckdb.connect(config=OFFLINE) as db:
        db.execute(f"ATTACH {literal(path)} AS {name} (STORAGE_VERSION 'v1.0.0'); USE {name}")
        yield db
        db.execute(f"CHECKPOINT {name}")


def _insert(db: Connection, table: Table, rows: pl.DataFrame) -> None:
    if rows.height:
        db.from_arrow(table.conform(rows).to_arrow()).insert_into(table.name)


def _comment(db: Connection, kind: str, declared: Table | View) -> None:
    name = declared.name
    columns = (f'COMMENT ON COLUMN {name}."{c.name}" IS {literal(c.comment)}' for c in declared.columns)
    db.execute("; ".join([f"COMMENT ON {kind} {name} IS {literal(declared.description)}", *columns]))


def _types(db: Connection, table: Table) -> dict[str, str]:
    relation = db.from_arrow(table.empty().to_arrow())
    return {name: str(kind) for name, kind in zip(relation.columns, relation.types, strict=True)}


def _create_table(db: Connection, table: Table) -> None:
    columns = ", ".join(f'"{name}" {kind}' for name, kind in _types(db, table).items())
    db.execute(f"CREATE TABLE IF NOT EXISTS {table.name} ({columns})")
    _comment(db, "TABLE", table)


def _create_view(db: Connection, table: Table, partitions: Sequence[Partition]) -> None:
    # Files are listed by name: a glob would also match superseded ones.
    files = ", ".join(literal(glob.escape(str(path))) for each in partitions if (path := each.path(table.name)))
    types = _types(db, table)
    if files:
        columns = ", ".join(f'"{name}"::{kind} AS "{name}"' for name, kind in types.items())
        source = f"read_parquet([{files}], hive_partitioning = true, hive_types_autocast = false)"
        query = f"SELECT {columns} FROM {source}"
    else:
        query = "SELECT " + ", ".join(f'NULL::{kind} AS "{name}"' for name, kind in types.items()) + " WHERE false"
    db.execute(f"CREATE OR REPLACE VIEW {table.name} AS {query}")
    _comment(db, "VIEW", table)


def _owner(partition: Partition) -> tuple[str | None, str | None]:
    key = partition.key or None
    return (key, None) if partition.scope == "session" else (None, key)


def _records(table: Table, partitions: Sequence[Partition]) -> pl.DataFrame:
    rows: list[tuple] = []
    for partition in partitions:
        if table is QUALITY_RESULTS:
            rows += [
                (*_owner(partition), asset, check.expectation, check.passed, check.severity, check.detail)
                for asset, findings in partition.findings.items()
                for check in findings.checks
            ]
            continue
        for asset, entry in partition.manifest.tables.items():
            built_at = datetime.fromtimestamp(entry.built_at, UTC).replace(tzinfo=None)
            versions = (entry.code_version, entry.fingerprint, ", ".join(entry.models) or None)
            rows.append((*_owner(partition), asset, built_at, *versions, entry.rows, entry.coverage))
    return pl.DataFrame(rows, table.schema, orient="row")


def _reload(db: Connection, table: Table, partitions: Sequence[Partition]) -> None:
    for start in range(0, len(partitions), SESSIONS_AT_ONCE):
        batch = partitions[start : start + SESSIONS_AT_ONCE]
        _insert(
            db, table, _records(table, batch) if table in (QUALITY_RESULTS, PROVENANCE) else read_table(table, batch)
        )


def _set_states(db: Connection, states: Sequence[tuple]) -> None:
    """Gives every session a row, built or not, and every child with a session a row."""
    names = ("session_id", "child_id", "session_no", "status", "problem")
    schema = {name: TABLES["sessions"].schema[name] for name in names}
    db.register("states", pl.DataFrame([tuple(state) for state in states], schema, orient="row").to_arrow())
    db.execute("""
        DELETE FROM sessions WHERE session_id NOT IN (SELECT session_id FROM states);
        INSERT INTO sessions BY NAME FROM states ANTI JOIN sessions USING (session_id);
        UPDATE sessions SET status = states.status, problem = states.problem
            FROM states WHERE sessions.session_id = states.session_id;
        INSERT INTO children BY NAME SELECT DISTINCT child_id FROM states ANTI JOIN children USING (child_id);
    """)


def update(
    db: Connection,
    partitions: Sequence[Partition],
    scopes: Mapping[str, Scope],
    changed: Collection[str],
    states: Sequence[tuple],
    problems: Sequence[tuple],
) -> None:
    """Reloads the sessions named in `changed`, as session/<id>, and all of the study's own tables."""
    stale_ids = [name.removeprefix("session/") for name in changed if name.startswith("session/")]
    reloaded = [each for each in partitions if each.scope != "session" or f"session/{each.key}" in changed]
    db.execute("BEGIN")
    for table in TABLES.values():
        if table.published_as == "view":
            _create_view(db, table, partitions)
        elif table.published_as == "table":
            _create_table(db, table)
            if scopes.get(table.name) == "session" or table in (QUALITY_RESULTS, PROVENANCE):
                stale = "session_id IS NULL OR session_id IN (SELECT unnest(?::VARCHAR[]))"
                db.execute(f"DELETE FROM {table.name} WHERE {stale}", [stale_ids])
            else:
                db.execute(f"DELETE FROM {table.name}")
            _reload(db, table, reloaded)
    _insert(db, INPUT_PROBLEMS, pl.DataFrame(problems, INPUT_PROBLEMS.schema, orient="row"))
    _set_states(db, states)
    for view in VIEWS.values():
        db.execute(f"CREATE OR REPLACE VIEW {view.name} AS {view.query}")
        _comment(db, "VIEW", view)
    db.execute("COMMIT")
