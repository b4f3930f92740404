"""The study-wide tables whose rows belong to sessions: labels and corrections."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from playlens.hashing import value_hash
from playlens.problems import InputError, Problem
from playlens.readers.corrections import read_corrections
from playlens.readers.folder import find_sheet
from playlens.readers.labels import read_labels
from playlens.store.hashes import file_state
from playlens.store.manifests import Store

_Reader = Callable[..., tuple[pl.DataFrame, list[Problem]]]
_KINDS: dict[str, tuple[Sequence[str], _Reader]] = {
    "labels": (("cpti",), lambda paths, *rest: read_labels(paths[0] if paths else None, *rest)),
    "corrections": (("corrections", "reviews"), read_corrections),
}
SHARED_KINDS = tuple(_KINDS)


@dataclass
class SharedRows:
    rows: pl.DataFrame
    session_ids: Collection[str]
    hashes: dict[str, str] = field(default_factory=dict)
    problems: dict[str | None, list[Problem]] = field(default_factory=lambda: defaultdict(list))
    unreadable: InputError | None = None

    def of(self, session_id: str) -> pl.DataFrame:
        return self.rows.filter(pl.col("session_id") == session_id)

    @property
    def unplaced_problems(self) -> list[Problem]:
        unplaced = [each for owner, found in self.problems.items() if owner not in self.session_ids for each in found]
        return [self.unreadable.problem] if self.unreadable else unplaced


def _parse(read: _Reader, paths: Sequence[Path], session_ids: Collection[str], store: Store) -> SharedRows:
    rows, problems = read(paths, session_ids, store.is_forgotten)
    shared = SharedRows(rows, session_ids)
    for problem in problems:
        shared.problems[problem.session_id].append(problem)
    # Where a row stands is left out, or a line added at the top would rebuild every session.
    texts = rows.group_by("session_id").agg(pl.struct(pl.exclude("line", "file")).struct.json_encode().alias("rows"))
    contents = dict(texts.iter_rows())
    for session_id in {*contents, *filter(None, shared.problems)}:
        faults = [(problem.line, problem.cause) for problem in shared.problems.get(session_id, [])]
        shared.hashes[session_id] = value_hash(contents.get(session_id), faults)
    return shared


# A backfill builds thousands of sessions in one process, and each asks for its rows.
_latest: dict[str, tuple[object, SharedRows]] = {}


def shared_rows(store: Store, kind: str, wanted: Collection[str], all_ids: Callable[[], set[str]]) -> SharedRows:
    """The parsed table, read again only if a file has changed or a wanted session was unknown last time."""
    study, (stems, read) = store.study, _KINDS[kind]
    try:
        paths = [path for stem in stems if (path := find_sheet(study.root, stem))]
        state = [study.root, store.withdrawals.hashes, [(path, file_state(path)) for path in paths]]
        seen, shared = _latest.get(kind, (None, None))
        known = set(shared.session_ids) if shared else set()
        if not shared or seen != state or not known.issuperset(wanted) or (len(wanted) != 1 and known != all_ids()):
            shared = _parse(read, paths, all_ids(), store)
            _latest[kind] = state, shared
    except InputError as error:
        return SharedRows(read([], ())[0], (), unreadable=error)
    return shared
