"""playlens.toml: the study's settings."""

from pathlib import Path

from playlens.config import Settings
from playlens.problems import InputError
from playlens.readers.cells import fold, shown
from playlens.readers.folder import visible_entries
from playlens.readers.toml import read_toml


def read_settings(root: Path) -> Settings:
    """The defaults, where the study has no such file."""
    path = next((entry for entry in visible_entries(root) if entry.name.lower() == "playlens.toml"), None)
    if path is None:
        return Settings()
    settings = read_toml(path, Settings)
    roles: dict[str, str] = {}
    for role, names in settings.transcript:
        for name in names:
            if roles.setdefault(fold(name), role) != role:
                raise InputError(path, f"[transcript] lists {shown(name)} as both {roles[fold(name)]} and {role}")
    return settings
