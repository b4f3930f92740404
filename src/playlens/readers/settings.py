"""playlens.toml: the study's settings."""

from pathlib import Path

from playlens.config import Settings
from playlens.readers.folder import visible_entries
from playlens.readers.toml import read_toml


def read_settings(root: Path) -> Settings:
    """The defaults, where the study has no such file."""
    path = next((entry for entry in visible_entries(root) if entry.name.lower() == "playlens.toml"), None)
    return read_toml(path, Settings) if path else Settings()
