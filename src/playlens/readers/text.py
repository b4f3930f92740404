"""Opens users' documents, within the size limit."""

import io
import unicodedata
import zipfile
from pathlib import Path

from charset_normalizer import from_bytes

from playlens.problems import InputError

LIMIT_MB = 20
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1254"]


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
    content = read_bytes(path, limit_mb)
    # Tables and transcripts are full of digits and signs, which the default threshold takes for a wrong encoding.
    match = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1.0, preemptive_behaviour=False).best()
    if match is None or "\0" in str(match):
        raise InputError(path, "is not text in UTF-8, UTF-16 or Windows-1254; save it again as UTF-8")
    return unicodedata.normalize("NFC", str(match)).replace("\r\n", "\n").replace("\r", "\n")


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
