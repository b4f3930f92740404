"""Matches the children and sessions that a table names to the study's folders."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from playlens.readers.cells import shown, whole_number
from playlens.readers.sheets import Row, Sheet
from playlens.store.consent import same_child

IsForgotten = Callable[[str], bool]

CHILD_HEADERS = "child_id child_no child_code çocuk çocuk_no çocuk_kodu danışan"
SESSION_HEADERS = {
    "child": CHILD_HEADERS,
    "session": "session_no session_number seans seans_no oturum",
    "session_id": "",
}
SEGMENT_HEADERS = "segment segment_no segment_number segment_id bölüm bölüm_no"
WITHDRAWN = "is about a child whose consent was withdrawn; delete the row"


class Names:
    """Folder names, by what people type for them."""

    def __init__(self, names: Iterable[str]) -> None:
        self._alike: dict[str, set[str]] = defaultdict(set)
        for name in names:
            self._alike[same_child(name)].add(name)

    def match(self, typed: str) -> str:
        """The one name that is meant, or else what was typed."""
        alike = self._alike.get(same_child(typed), ())
        return next(iter(alike)) if len(alike) == 1 else typed


class SessionFinder:
    """Which session each row is about.

    Messages are stored, and must not bring back the name of a child who was forgotten. So they name
    a missing session only when `is_forgotten` can say that this is safe.
    """

    def __init__(self, session_ids: Iterable[str], is_forgotten: IsForgotten | None) -> None:
        self._ids = set(session_ids)
        self._children = Names({session_id.rpartition("-")[0] for session_id in self._ids})
        self._is_forgotten = is_forgotten

    def find(self, sheet: Sheet, row: Row) -> str | None:
        child = row.cells.get("child", "")
        typed = row.cells.get("session_id") or row.cells.get("session", "")
        if (plain := f"{child}-{typed}" if child else typed) in self._ids:
            return plain
        if joined := re.fullmatch(r"(.*\S)\s*[-–_/]\s*(\d+)", typed[:200]):
            if child and same_child(child) != same_child(joined[1]):
                sheet.note(row.line, "child and session name different children")
                return None
            child, typed = joined.groups()
        if not child or not typed:
            lacks = "child" if typed and "child" in row.cells else "session"
            sheet.note(row.line, f"names no {lacks}; a session is a child and a number, as in C01-3")
            return None
        child = self._children.match(child)
        try:
            session_id = f"{child}-{whole_number(typed)}"
        except ValueError as error:
            sheet.note(row.line, f"session {error}")
            return None
        if session_id in self._ids:
            return session_id
        if self._is_forgotten and self._is_forgotten(child):
            sheet.note(row.line, WITHDRAWN, severity="warn")
        else:
            which = f"session {shown(session_id)}" if self._is_forgotten else "this row's session"
            sheet.note(row.line, f"{which} is not in the study, so the row was left out", severity="warn")
        return None
