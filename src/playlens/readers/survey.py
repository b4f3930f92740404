"""Reads every input of a study as a run would, and gathers what is wrong. Nothing is decoded or written."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import polars as pl

from playlens.config import Settings
from playlens.problems import InputError, Problem
from playlens.readers.children import read_children
from playlens.readers.corrections import fit_corrections, read_corrections
from playlens.readers.details import SessionDetails, read_details, unknown_cameras
from playlens.readers.folder import SessionFiles, find_sessions, find_sheet
from playlens.readers.labels import fit_labels, read_labels
from playlens.readers.lexicon import read_lexicon, read_stop_list
from playlens.readers.openpose import frame_files, read_people, without_video
from playlens.readers.segments import RecordedTime, read_segments
from playlens.readers.settings import read_settings
from playlens.readers.strays import stray_files
from playlens.readers.transcripts.reader import read_transcript
from playlens.readers.utterances import place_utterances
from playlens.store.manifests import Store, child_of, read_table
from playlens.study import Study
from playlens.tables.inputs import SEGMENTS
from playlens.tables.schema import Table
from playlens.tables.video import VIDEOS

_PLACE = {"camera": pl.String, "offset_s": pl.Float64, "duration_s": pl.Float64, "lost_s": pl.Float64}


class Survey:
    def __init__(self, study: Study) -> None:
        self._study, self._store = study, Store(study)
        self._settings = Settings()
        self._found: list[Problem] = []
        self._labels: dict[tuple, pl.DataFrame] = {}
        self._corrections: dict[tuple, pl.DataFrame] = {}
        self._labels_path = study.root
        self.sessions, strays = find_sessions(study.sessions)
        self._found += strays

    @contextmanager
    def _reading(self) -> Iterator[None]:
        """One unusable file must not hide the faults of the others."""
        try:
            yield
        except InputError as error:
            self._found.append(error.problem)

    def problems(self) -> list[Problem]:
        with self._reading():
            self._settings = read_settings(self._study.root)
            self._found += stray_files(self._study.root, self._settings)
        known = {*self.sessions, *self._store.session_ids()}
        kept = sorted(session_id for session_id in known if not self._store.is_forgotten(child_of(session_id)))
        for session_id in sorted(self.sessions.keys() - kept):
            cause = "belongs to a child whose consent was withdrawn, so it is not processed; remove it"
            self._found.append(Problem(self.sessions[session_id].folder, cause, severity="warn"))
        self._read_tables(kept)
        self._read_extras()
        for session_id in kept:
            self._read_session(session_id)
        return sorted(dict.fromkeys(self._found), key=lambda problem: (problem.path, problem.line or 0))

    def _read_tables(self, session_ids: list[str]) -> None:
        root, is_forgotten = self._study.root, self._store.is_forgotten
        with self._reading():
            self._found += read_children(find_sheet(root, "children"), map(child_of, session_ids), is_forgotten)[1]
        with self._reading():
            path = find_sheet(root, "cpti")
            labels, problems = read_labels(path, session_ids, is_forgotten)
            self._labels, self._labels_path = labels.partition_by("session_id", as_dict=True), path or root
            self._found += problems
        with self._reading():
            paths = [find_sheet(root, "corrections"), find_sheet(root, "reviews")]
            corrections, problems = read_corrections(paths, session_ids, is_forgotten)
            self._corrections = corrections.partition_by("session_id", as_dict=True)
            self._found += problems

    def _read_extras(self) -> None:
        from playlens.readers.capture_clips import find_clips

        text = self._settings.text
        if text.lexicon:
            with self._reading():
                self._found += read_lexicon(text.lexicon, text.valence_scale, text.arousal_scale).problems
        if text.stop_list:
            with self._reading():
                read_stop_list(text.stop_list)
        clips, problems = find_clips(self._study.root, self._store.is_forgotten)
        self._found += problems
        for clip in clips:
            self._read_capture(clip.path)

    def _read_capture(self, path: Path) -> None:
        from playlens.readers.capture import read_capture

        with self._reading():
            self._found += read_capture(path, self._settings.movement.capture).problems

    def _stored(self, table: Table, session_id: str) -> pl.DataFrame:
        return read_table(table, [self._store.partition("session", session_id)])

    def _read_session(self, session_id: str) -> None:
        # What a run has learnt stands in for archived videos, and gives the offsets that it estimated.
        stored = self._stored(VIDEOS, session_id)
        videos: pl.DataFrame | None = stored
        if files := self.sessions.get(session_id):
            self._found += files.problems
            self._read_movement(files, set(stored["camera"]))
            offsets = dict(stored.select("camera", "offset_s").rows()) | self._details(files).offsets
            videos = self._probe(files, offsets) if files.cameras else stored
            segment_nos = self._read_texts(files, None if videos is None else RecordedTime.of(videos))
        else:
            segment_nos = set(self._stored(SEGMENTS, session_id)["segment_no"])
        if segment_nos and (labels := self._labels.get((session_id,))) is not None:
            self._found += fit_labels(labels, segment_nos, self._labels_path)[1]
        if videos is not None and (corrections := self._corrections.get((session_id,))) is not None:
            self._fit(corrections, videos)

    def _fit(self, corrections: pl.DataFrame, videos: pl.DataFrame) -> None:
        root = self._study.root
        if recording := RecordedTime.of(videos):
            _, problems = fit_corrections(corrections, recording.duration_s, videos["camera"].to_list())
            self._found += [replace(problem, path=root / problem.path) for problem in problems]
        else:
            for file, line in corrections.select("file", "line").rows():
                self._found.append(Problem(root / file, "this row's session has no video to correct", line, "warn"))

    def _read_movement(self, files: SessionFiles, stored_cameras: set[str]) -> None:
        for path in files.captures.values():
            self._read_capture(path)
        self._found += without_video(files, stored_cameras)
        for folder in files.openpose.values():
            with self._reading():  # a file per frame is too many to read in seconds
                read_people(min(frame_files(folder).values()))

    def _details(self, files: SessionFiles) -> SessionDetails:
        details = SessionDetails()
        with self._reading():
            details = read_details(files.details)
            self._found += unknown_cameras(details, files)
        return details

    def _probe(self, files: SessionFiles, offsets: dict[str, float]) -> pl.DataFrame | None:
        """Each camera's place on the session's clock. None if one cannot be read, as the length is then unknown."""
        from playlens.readers.video_probe import probe

        rows = []
        for camera, paths in files.cameras.items():
            with self._reading():
                recording = probe(paths)
                rows.append((camera, offsets.get(camera, 0.0), recording.duration_s, recording.lost_s))
                self._found += recording.losses
        return pl.DataFrame(rows, schema=_PLACE, orient="row") if len(rows) == len(files.cameras) else None

    def _read_texts(self, files: SessionFiles, recording: RecordedTime | None) -> set[int] | None:
        """The numbers of the session's segments, unless a fault leaves them in doubt."""
        transcript, duration_s = None, recording.promised_s if recording else None
        if files.transcript:
            with self._reading():
                transcript = read_transcript(files.transcript, self._settings.transcript, duration_s)
                self._found += transcript.problems
        with self._reading():
            found = read_segments(files.segments, recording, transcript)
            self._found += found.problems
            if all(problem.severity == "warn" for problem in found.problems):
                self._found += place_utterances(transcript, found)[1] if transcript else []
                return {segment.segment_no for segment in found.segments}
        return None
