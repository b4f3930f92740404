"""Children whose consent was withdrawn, remembered only as salted hashes."""

import hashlib
import re
import time
import unicodedata
from pathlib import Path
from secrets import token_hex

from playlens.store.files import read_json, write_json


def same_child(name: str) -> str:
    """One spelling for a child's id, whatever its case and though Excel made 7 of 007. Stored hashes rest on it."""
    name = unicodedata.normalize("NFC", name).strip().replace("İ", "i").replace("ı", "i").casefold()
    return name.lstrip("0") if name.isdigit() else name


class Withdrawals:
    def __init__(self, path: Path) -> None:
        self._path = path
        stored = read_json(path, {"salt": token_hex(16), "children": []})
        self.latest_at: float = stored.get("at", 0.0)
        self._salt: str = stored["salt"]
        self.hashes: list[str] = stored["children"]

    def _hash(self, child_id: str) -> str:
        return hashlib.sha256((self._salt + same_child(child_id)).encode()).hexdigest()

    def __contains__(self, child_id: str) -> bool:
        return bool(self.hashes) and self._hash(child_id) in self.hashes

    def add(self, child_id: str) -> None:
        if child_id not in self:
            self.hashes.append(self._hash(child_id))
        self.latest_at = time.time()
        write_json(self._path, {"salt": self._salt, "children": self.hashes, "at": self.latest_at})

    def named_in(self, message: str) -> bool:
        """Whether any run of a few words in a message is a withdrawn child's id."""
        words = list(re.finditer(r"[^\W_]+", message)) if self.hashes else []
        runs = (message[first.start() : last.end()] for i, first in enumerate(words) for last in words[i : i + 4])
        # A bare number is far more often a line or a score than a child.
        return any(run in self for run in runs if not run.isdigit())
