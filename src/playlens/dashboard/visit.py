"""One look at one page: its language, what its address asks for, and the warehouse."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from urllib.parse import urlencode

import polars as pl
from flask import has_request_context, request

from playlens.presenting.queries import Connection, fetch
from playlens.presenting.wording import LANGUAGES, Wording
from playlens.study import Study


def wording() -> Wording:
    """The language that was picked, or else the browser's."""
    if not has_request_context():  # Dash lays the page out once before anybody asks
        return Wording("en")
    picked = request.cookies.get("playlens-language", "")
    return Wording(picked if picked in LANGUAGES else request.accept_languages.best_match(LANGUAGES, "en"))


def address(path: str, **parameters: object) -> str:
    query = urlencode({name: value for name, value in parameters.items() if value is not None})
    return f"{path}?{query}" if query else path


@dataclass(frozen=True)
class Visit:
    study: Study
    db: Connection
    say: Wording
    asked: Mapping[str, str]

    def fetch(self, query: str, **values: object) -> pl.DataFrame:
        return fetch(self.db, query, **values)

    def choice(self, name: str, offered: Collection[str]) -> str | None:
        """What the address asks for, if that is on offer."""
        return self.asked[name] if self.asked.get(name) in offered else None

    def sessions(self) -> pl.DataFrame:
        """Every session in order, with its child and what was recorded."""
        return self.fetch("""
            SELECT sessions.*, children.* EXCLUDE (child_id), faces, video IS TRUE AS has_video,
                   transcript IS TRUE AS has_transcript, scored IS TRUE AS has_scores
            FROM sessions JOIN children USING (child_id) LEFT JOIN (
                SELECT session_id, bool_or(asset = 'videos') AS video, bool_or(asset = 'utterances') AS transcript,
                       bool_or(asset = 'cpti_labels') AS scored, max(coverage) FILTER (asset = 'face_affect') AS faces
                FROM provenance WHERE row_count > 0 GROUP BY ALL
            ) USING (session_id) ORDER BY child_id, session_no""")
