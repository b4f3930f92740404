"""Where things are in a study folder."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Study:
    root: Path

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
    def dagster_home(self) -> Path:
        return self.home / "dagster"

    @property
    def data_docs(self) -> Path:
        return self.home / "data_docs"

    @property
    def reports(self) -> Path:
        """A page per finished session, named <session_id>.html."""
        return self.home / "reports"

    @property
    def cache(self) -> Path:
        """What can be made again, such as clips for the dashboard. Emptied when anything is removed."""
        return self.home / "cache"
