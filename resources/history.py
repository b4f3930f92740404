"""Takes sessions out of Dagster's storage: their partitions, their runs, and every row that names them."""

import json
import re
import sqlite3
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, closing
from typing import Any

import dagster as dg
import sqlalchemy as sql

from playlens.study import Study

# These rows describe an asset or a sensor as a whole, so they stay and only lose their cached values.
_KEPT_ROWS = {"asset_keys"}


def drop_partitions(instance: dg.DagsterInstance, definition: str, session_ids: Collection[str]) -> None:
    for session_id in session_ids:
        instance.delete_dynamic_partition(definition, session_id)
        for run_id in instance.get_run_ids(dg.RunsFilter(tags={"dagster/partition": session_id})):
            instance.delete_run(run_id)


def _databases(instance: dg.DagsterInstance) -> Iterator[Callable[[], AbstractContextManager[sql.Connection]]]:
    storages: list[Any] = [instance.run_storage, instance.schedule_storage]
    yield from (storage.connect for storage in storages)
    events: Any = instance.event_log_storage
    yield events.index_connection


def _scrub(connection: sql.Connection, child_id: str) -> None:
    spellings = {child_id, json.dumps(child_id)[1:-1]}
    # A session id, a path under sessions/, or the id in quotes. A bare match would hit ids such as 7 everywhere.
    names = "|".join(map(re.escape, spellings))
    mention = re.compile(rf"(?<![\w-])(?:{names})-\d+(?![\w-])|sessions[/\\]+(?:{names})(?![\w-])")
    if not child_id.isdigit():
        mention = re.compile(rf"{mention.pattern}|(?<![\w.-])(?:{names})(?![\w-])")
    schema = sql.MetaData()
    schema.reflect(connection)
    for table in schema.tables.values():
        texts = [column for column in table.columns if isinstance(column.type, sql.String)]
        for column in texts if "id" in table.columns else ():
            likely = sql.or_(*(column.contains(spelling, autoescape=True) for spelling in spellings))
            rows = connection.execute(sql.select(table.c.id, column).where(likely)).all()
            for row_id in (row_id for row_id, text in rows if mention.search(text)):
                change = table.update().values({column: None}) if table.name in _KEPT_ROWS else table.delete()
                connection.execute(change.where(table.c.id == row_id))


def erase_child(study: Study, instance: dg.DagsterInstance, child_id: str) -> None:
    """Deleted rows linger in a database's files, so each is rewritten afterwards."""
    for connect in _databases(instance):
        with connect() as connection:
            _scrub(connection, child_id)
            if connection.dialect.name == "postgresql":
                connection.execute(sql.text("VACUUM FULL"))
    for file in study.dagster_home.rglob("*.db"):
        with closing(sqlite3.connect(file, timeout=60)) as database:
            database.execute("VACUUM")
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    if study.dagster_log.exists():
        study.dagster_log.write_bytes(b"")
