"""Opens the published warehouse for playlens's own readers."""

from pathlib import Path

import duckdb

from playlens.problems import PlaylensError
from playlens.store.files import read_json
from playlens.study import Study

OFFLINE: dict = {"autoinstall_known_extensions": False}  # so that no query reaches the network


def current_edition(study: Study) -> Path:
    """The newest warehouse file. Its name changes with every publication, so it can key a cache."""
    editions = sorted(study.editions.glob("[0-9]*.duckdb"))
    if not editions:
        raise PlaylensError(f"{study.root} has no warehouse yet. Run `playlens run {study.root}` first.")
    return editions[-1]


def last_publication(study: Study) -> dict:
    """Empty before the first, and while one is under way."""
    return read_json(study.editions / "state.json", {})


def has_moved(study: Study) -> bool:
    return last_publication(study).get("root", str(study.root)) != str(study.root)


def connect(study: Study) -> duckdb.DuckDBPyConnection:
    return duckdb.connect(current_edition(study), read_only=True, config=OFFLINE)
