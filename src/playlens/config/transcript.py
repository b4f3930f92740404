"""The [transcript] section of playlens.toml."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from playlens.config.section import Section

Names = Annotated[tuple[str, ...], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)]


class TranscriptSettings(Section):
    child: Names = Field(
        default=(), description="More names for the child in transcripts, besides Ç, Çocuk, CHI and Child."
    )
    therapist: Names = Field(default=(), description="More names for the therapist, besides T, Terapist and Therapist.")
    other: Names = Field(default=(), description="Names of anyone else who speaks, such as a parent.")
    ignore: Names = Field(default=(), description="Labels and tiers that hold notes or codes, and are left out.")
