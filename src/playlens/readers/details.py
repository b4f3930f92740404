"""session.toml: a session's date and therapist, its cameras' offsets, and hints on who is who."""

import datetime as dt
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AliasChoices, BeforeValidator, ConfigDict, Field, FiniteFloat, field_validator, model_validator

from playlens.config.section import Section
from playlens.problems import Problem
from playlens.readers import cells
from playlens.readers.folder import SessionFiles
from playlens.readers.times import read_time
from playlens.readers.toml import read_toml


def _seconds(given: Any) -> Any:
    if not isinstance(given, str | dt.time):
        return given
    text = str(given).strip()
    return read_time(text.removeprefix("-")).seconds * (-1 if text.startswith("-") else 1)


Seconds = Annotated[FiniteFloat, BeforeValidator(_seconds)]
AnyCase = BeforeValidator(lambda given: cells.fold(given) if isinstance(given, str) else given)


class Hint(Section):
    """Where one person is at one moment: a point on their body, or their side of the picture."""

    role: Annotated[Literal["child", "therapist"], AnyCase] = "child"
    camera: str | None = None  # the first camera, if not given
    t_s: Seconds = Field(default=0.0, ge=0, validation_alias=AliasChoices("t_s", "time"))  # on the session's clock
    x: FiniteFloat | None = Field(default=None, ge=0)  # in displayed pixels
    y: FiniteFloat | None = Field(default=None, ge=0)
    side: Annotated[Literal["left", "right"] | None, AnyCase] = None

    @model_validator(mode="after")
    def _point_or_side(self) -> Self:
        if (self.x is None) != (self.y is None) or (self.x is None) == (self.side is None):
            raise ValueError("a hint needs either x and y, or a side")
        return self


class SessionDetails(Section):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)

    date: dt.date | None = Field(default=None, validation_alias=AliasChoices("date", "session_date"))
    therapist: str | None = Field(default=None, validation_alias=AliasChoices("therapist", "therapist_id"))
    simulated: bool = False
    # When each camera's first frame was taken, on the session's clock.
    offsets: dict[str, Seconds] = Field(default={}, validation_alias=AliasChoices("offsets", "camera_offsets"))
    hints: tuple[Hint, ...] = Field(default=(), validation_alias=AliasChoices("hints", "hint"))

    @model_validator(mode="before")
    @classmethod
    def _any_case(cls, given: dict[str, Any]) -> dict[str, Any]:
        lowered = {cells.caseless(key): value for key, value in given.items() if value != ""}
        if len({cells.caseless(key) for key in given}) < len(given):
            raise ValueError("a key is given twice, in different letter case")
        return lowered

    @field_validator("date", mode="before")
    @classmethod
    def _as_typed(cls, given: Any) -> dt.date | None:
        try:
            return None if given is None else cells.date(str(given))
        except ValueError as error:
            raise ValueError(f"{cells.shown(str(given))} {error}") from None

    @field_validator("hints", mode="before")
    @classmethod
    def _one_or_many(cls, given: Any) -> Any:
        return [given] if isinstance(given, dict) else given


def read_details(path: Path | None) -> SessionDetails:
    return read_toml(path, SessionDetails) if path else SessionDetails()


def unknown_cameras(details: SessionDetails, files: SessionFiles) -> list[Problem]:
    """An offset or hint for a camera that is not there would otherwise be lost without a word."""
    path, cameras = files.details, dict.fromkeys([*files.cameras, *files.openpose])
    named = {*details.offsets, *(hint.camera for hint in details.hints if hint.camera)}
    if files.captures:
        named.discard("capture")
    return [
        Problem(path, f"the session has no camera {cells.shown(name)}; it has {', '.join(cameras)}", severity="warn")
        for name in sorted(named - set(cameras))
        if path and cameras
    ]
