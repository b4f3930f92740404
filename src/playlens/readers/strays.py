"""Names the files at the top of a study that nothing reads, such as scores saved as cpti.xls."""

import re
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel

from playlens.config import Settings
from playlens.problems import Problem
from playlens.readers.cells import caseless
from playlens.readers.folder import visible_entries

_EXPECTED = re.compile(
    r"playlens\.toml|(children|cpti|corrections|reviews)\.(csv|xlsx)|warehouse.*|readme.*|.*\.(md|html|duckdb)"
)


def _named_in(section: BaseModel) -> Iterator[Path]:
    for _, value in section:
        if isinstance(value, BaseModel):
            yield from _named_in(value)
        elif isinstance(value, Path):
            yield value


def stray_files(root: Path, settings: Settings) -> list[Problem]:
    used = set(_named_in(settings))
    cause = "not a file that playlens reads; a study's tables are children, cpti and corrections, as .csv or .xlsx"
    return [
        Problem(path, cause, severity="warn")
        for path in visible_entries(root)
        if path not in used and not _EXPECTED.fullmatch(caseless(path.name)) and not path.is_dir()
    ]
