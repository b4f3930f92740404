"""Where things are in a study folder."""

import os
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Study:
    root: Path

    def shorten(self, message: object) -> str:
        """The message with its paths given from the study folder, as they stay when the study moves."""
        return str(message).replace(f"{self.root}{os.sep}", "")

    @property
    def sessions(self) -> Path:
        return self.root / "sessions"

    @property
    def warehouse(self) -> Path:
        return self.root / "warehouse.duckdb"

    @property
    def home(self) -> Path:
        """Everything else that playlens writes."""
        return self.root / ".playlens"

    @property
    def editions(self) -> Path:
        """The warehouse's latest files."""
        return self.home / "warehouse"

    @property
    def dagster_home(self) -> Path:
        return self.home / "dagster"

    @property
    def dagster_log(self) -> Path:
        return self.dagster_home / "dagster.log"

    @property
    def data_docs(self) -> Path:
        return self.home / "data_docs"

    @property
    def reports(self) -> Path:
        return self.home / "reports"

    def report_of(self, session_id: str) -> Path:
        return self.reports / f"{session_id}.html"

    @property
    def cache(self) -> Path:
        """What can be made again, such as clips for the dashboard. Emptied when anything is removed."""
        return self.home / "cache"
