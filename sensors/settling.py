"""Tells when files have stopped growing."""

import time

from playlens.hashing import value_hash
from playlens.planning.session_inputs import input_paths
from playlens.planning.targets import SessionTarget
from playlens.readers.folder import visible_entries
from playlens.store.hashes import file_state
from playlens.study import Study

QUIET_S = 7
_TICK_S = 5  # Dagster asks no sooner
_TABLE_QUIET_S = 2


def tables_are_being_saved(study: Study) -> bool:
    files = [path for path in visible_entries(study.root) if path.suffix.lower() in (".csv", ".xlsx", ".toml")]
    return any(0 <= time.time() - path.stat().st_mtime < _TABLE_QUIET_S for path in files)


class Watch:
    """Goes by its own sightings: a copy can keep old times, and a file server's clock can be off."""

    def __init__(self, sightings: dict[str, float]) -> None:
        self._before = sightings
        self.sightings: dict[str, float] = {}  # state -> when first seen; the states name no session

    def has_settled(self, session: SessionTarget) -> bool:
        try:
            states = [(path, file_state(path)) for path in input_paths(session.found)]
            # A file that is still being copied may go by a temporary name.
            strays = [file_state(problem.path)[:2] for problem in session.found.problems]
        except OSError:
            return False
        if states and all(session.hashes.is_current(path, state) for path, state in states):
            return True
        if not states and not session.partition.manifest.tables:
            return False  # a folder that has been made and not yet filled
        seen = value_hash(session.partition.key, states, strays)
        # The files' own times are believed as far back as the last tick, which did not see them so.
        changed_s = max((state[-1] / 1e9 for state in (*(state for _, state in states), *strays)), default=0.0)
        self.sightings[seen] = self._before.get(seen, time.time() - min(max(time.time() - changed_s, 0), _TICK_S))
        return time.time() - self.sightings[seen] >= QUIET_S
