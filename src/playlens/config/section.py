"""What every section of playlens.toml has in common."""

from pathlib import Path
from typing import Annotated, Any, Literal, get_origin

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationInfo, field_validator


class Section(BaseModel):
    # A mistyped key must not be ignored in silence.
    model_config = ConfigDict(extra="forbid", frozen=True)

    @field_validator("*", mode="before")
    @classmethod
    def _choice_in_any_case(cls, given: Any, info: ValidationInfo) -> Any:
        is_choice = get_origin(cls.model_fields[info.field_name or ""].annotation) is Literal
        return given.strip().lower() if is_choice and isinstance(given, str) else given


def _existing_file(path: Path, info: ValidationInfo) -> Path:
    path = Path((info.context or {}).get("study", "")) / path.expanduser()
    if not path.is_file():
        raise ValueError(f"there is no file {path}")
    return path


# Relative to the study folder. Fingerprints use the file's content, so that a study can move.
UserFile = Annotated[Path, AfterValidator(_existing_file)]
