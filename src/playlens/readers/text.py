"""Opens users' documents, within the size limit."""

import io
import unicodedata
import zipfile
from pathlib import Path

from bs4 import UnicodeDammit

from playlens.problems import InputError

LIMIT_MB = 20
MOST_LINES = 500_000
_ENCODINGS = ("utf-8", "utf-16le", "utf-16be", "cp1254")


def read_bytes(path: Path, limit_mb: int = LIMIT_MB) -> bytes:
    try:
        if not path.is_file():
            raise InputError(path, "there is no such file")
        if path.stat().st_size > limit_mb * 2**20:
            raise InputError(path, f"is larger than the limit of {limit_mb} MB")
        return path.read_bytes()
    except PermissionError as error:
        raise InputError(path, "may not be read; check its permissions, and close it in other programs") from error


def read_text(path: Path, limit_mb: int = LIMIT_MB) -> str:
    """The file's text, with \\n for every line end and each accented letter as one character."""
    if not (content := read_bytes(path, limit_mb)):
        return ""
    # A byte-order mark decides, or else the first of these that fits. Guessing from statistics misreads short files.
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "cp1254"])
    text = decoded.unicode_markup
    if (
        text is None
        or "\0" in text
        or decoded.contains_replacement_characters
        or decoded.original_encoding not in _ENCODINGS
    ):
        raise InputError(path, "is not text in UTF-8, UTF-16 or Windows-1254; save it again as UTF-8")
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")


def read_lines(path: Path) -> list[str]:
    """Without their ends, or the Ctrl-Z with which old programs close a file."""
    text = read_text(path).rstrip("\x1a")
    if text.count("\n") > MOST_LINES:
        raise InputError(path, f"has more than the limit of {MOST_LINES:,} lines")
    return text.split("\n")


def read_office_file(path: Path) -> io.BytesIO:
    """An .xlsx or .docx file, which is a zip archive and may unpack to far more than it weighs."""
    content = io.BytesIO(read_bytes(path))
    try:
        with zipfile.ZipFile(content) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            if unpacked > LIMIT_MB * 2**20:
                raise InputError(path, f"unpacks to {unpacked / 2**20:.0f} MB, more than the limit of {LIMIT_MB} MB")
            # This also catches a member that is longer than the archive says.
            if archive.testzip():
                raise zipfile.BadZipFile
    except InputError:
        raise
    except Exception as error:
        cause = f"is damaged, has a password or is not really a {path.suffix} file; open it and save it again"
        raise InputError(path, cause) from error
    content.seek(0)
    return content
