"""The one planner, which `playlens run`, the sensors and the assets all ask."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from playlens.planning.session_inputs import is_archived, missing_folder
from playlens.planning.shared_rows import SHARED_KINDS, SharedRows, shared_rows
from playlens.planning.steps import Graph
from playlens.planning.targets import Recipes, SessionTarget, StudyTarget, Target
from playlens.problems import Problem, Severity
from playlens.readers.folder import SessionFiles, find_sessions
from playlens.readers.settings import read_settings
from playlens.readers.strays import stray_files
from playlens.store.manifests import Partition, Scope, Store, child_of
from playlens.store.warehouse import Edition, SessionState
from playlens.study import Study

WAREHOUSE, REPORTS = "warehouse", "session_reports"


@dataclass(frozen=True)
class Work:
    """One Dagster run."""

    scope: Scope
    key: str
    assets: tuple[str, ...]


def work_for(target: Target, only: Collection[str] | None = None) -> Work | None:
    assets = [table for table in target.stale() if only is None or table in only]
    unfinished = target.partition.manifest.attempt and target.partition.scope == "session"
    if unfinished and not assets:
        assets = ["sessions"]  # killed after its last step: any run will settle it
    return Work(target.partition.scope, target.partition.key, tuple(assets)) if assets else None


class Planner:
    """A look at the study at one moment. Make a new one to look again."""

    def __init__(self, study: Study, graph: Graph) -> None:
        self.study, self.graph = study, graph
        self.store = Store(study)
        self.recipes = Recipes(self.store, graph, read_settings(study.root))
        self._whole = self.store.partition("study")

    @cached_property
    def _scan(self) -> tuple[dict[str, SessionFiles], list[Problem]]:
        return find_sessions(self.study.sessions)

    @cached_property
    def _known_ids(self) -> set[str]:
        return {*self._scan[0], *self.store.session_ids()}

    def _shared(self, wanted: Collection[str]) -> dict[str, SharedRows]:
        return {kind: shared_rows(self.store, kind, wanted, lambda: self._known_ids) for kind in SHARED_KINDS}

    def _session(self, session_id: str, found: dict[str, SessionFiles], shared: dict[str, SharedRows]) -> SessionTarget:
        files = found.get(session_id) or missing_folder(self.study.sessions, session_id)
        return SessionTarget(self.recipes, files, shared, self._whole)

    @cached_property
    def sessions(self) -> list[SessionTarget]:
        """Those with a folder and those with results, less any whose consent was withdrawn."""
        shared = self._shared(self._known_ids)
        kept = sorted(each for each in self._known_ids if not self.store.is_forgotten(child_of(each)))
        return [self._session(session_id, self._scan[0], shared) for session_id in kept]

    @cached_property
    def _partitions(self) -> dict[str, list[Partition]]:
        sessions = [session.partition for session in self.sessions]
        return {"session": sessions, "scale": self.store.scales(), "study": [self._whole]}

    @cached_property
    def scales(self) -> list[StudyTarget]:
        return [StudyTarget(self.recipes, scale, self._partitions) for scale in self._partitions["scale"]]

    @cached_property
    def whole_study(self) -> StudyTarget:
        return StudyTarget(self.recipes, self._whole, self._partitions)

    def target(self, scope: Scope, key: str) -> Target:
        if scope == "session":
            found, _ = find_sessions(self.study.sessions, child_of(key))
            return self._session(key, found, self._shared([key]))
        return next(scale for scale in self.scales if scale.scale == key) if scope == "scale" else self.whole_study

    def study_problems(self) -> list[tuple[str, Severity]]:
        """Faults that no session answers for."""
        unplaced = [each for rows in self._shared(self._known_ids).values() for each in rows.unplaced_problems]
        unplaced += stray_files(self.study.root, self.recipes.settings)
        for session in self.sessions:
            has_corrections = session.partition.key in session.shared["corrections"].hashes
            if has_corrections and not (session.found.cameras or "videos" in session.partition.manifest.tables):
                cause = "has corrections but no video to correct"
                unplaced.append(Problem(session.found.folder, cause, severity="warn"))
        found: list[tuple[str, Severity]] = [
            (self.study.shorten(problem), problem.severity)
            for problem in (*self._scan[1], *unplaced)
            if not self.store.is_forgotten(child_of(problem.session_id or ""))
        ]
        for partition in (self._whole, *self._partitions["scale"]):
            found += [(cause, "error") for cause in partition.manifest.failures.values()]
        for findings in self._whole.findings.values():
            found += [(check.detail, "warn") for check in findings.failed("warn") if check.detail]
        return [each for each in dict.fromkeys(found) if not self.store.withdrawals.named_in(each[0])]

    def edition(self) -> Edition:
        """What the warehouse should hold."""

        def state(session: SessionTarget) -> SessionState:
            manifest, files = session.partition.manifest, session.found
            if manifest.failures:
                status = "failed"
            elif is_archived(files, session.partition):
                status = "archived"
            else:
                status = "ok" if manifest.tables and not manifest.attempt else "pending"
            return SessionState(files.session_id, files.child_id, files.session_no, status, manifest.problem)

        partitions = [partition for group in self._partitions.values() for partition in group]
        scopes = {table: step.scope for table, step in self.graph.builder.items()}
        return Edition(self.study, partitions, scopes, [state(each) for each in self.sessions], self.study_problems())

    def study_work(self) -> Work | None:
        """The study's own tables and, if they or anything else has changed, the warehouse and the reports."""
        tables = self.whole_study.stale()
        return Work("study", "", (*tables, WAREHOUSE, REPORTS)) if tables else self.closing_work()

    def closing_work(self) -> Work | None:
        return Work("study", "", (WAREHOUSE, REPORTS)) if self.reports_due() else self.publishing_work()

    def reports_due(self) -> list[str]:
        """Sessions that have finished since their report was written, or since `forget` deleted them all."""

        def is_due(session: Partition) -> bool:
            manifest, report = session.manifest, self.study.report_of(session.key)
            if manifest.attempt or not manifest.tables:
                return False
            written_at = report.stat().st_mtime if report.exists() else self.store.withdrawals.latest_at
            return written_at < max(each.built_at for each in manifest.tables.values())

        return [session.key for session in self._partitions["session"] if is_due(session)]

    def publishing_work(self) -> Work | None:
        return None if self.edition().is_published else Work("study", "", (WAREHOUSE,))
