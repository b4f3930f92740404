"""What every section of playlens.toml has in common."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationInfo


class Section(BaseModel):
    # A mistyped key must not be ignored in silence.
    model_config = ConfigDict(extra="forbid", frozen=True)


def _existing_file(path: Path, info: ValidationInfo) -> Path:
    path = Path((info.context or {}).get("study", "")) / path.expanduser()
    if not path.is_file():
        raise ValueError(f"there is no file {path}")
    return path


# Relative to the study folder. Fingerprints use the file's content, so that a study can move.
UserFile = Annotated[Path, AfterValidator(_existing_file)]
