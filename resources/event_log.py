"""Dagster's event log on one machine."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

import sqlalchemy as sql
from dagster._core.storage.event_log import ConsolidatedSqliteEventLogStorage
from dagster._core.storage.sqlite import SQLITE_BUSY_TIMEOUT_SECONDS


class EventLog(ConsolidatedSqliteEventLogStorage):
    """One file for all runs: by default each has a database, which costs more than a small session does.

    Dagster makes an engine, and so compiles its statement, for every event. This keeps one.
    """

    @cached_property
    def _engine(self) -> sql.Engine:
        # No pool: the UI watches the main file, which changes only when the last connection closes.
        waiting = {"timeout": SQLITE_BUSY_TIMEOUT_SECONDS}
        return sql.create_engine(self._conn_string, poolclass=sql.NullPool, connect_args=waiting)

    @contextmanager
    def _connect(self) -> Iterator[sql.Connection]:
        with self._engine.begin() as connection:
            yield connection
