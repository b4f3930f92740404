"""The [text] section of playlens.toml."""

from typing import Annotated

from pydantic import AfterValidator, Field, FiniteFloat

from playlens.config.section import Section, UserFile


def _rising(scale: tuple[float, float]) -> tuple[float, float]:
    if scale[0] >= scale[1]:
        raise ValueError("give the lowest rating and then the highest, as in [1, 9]")
    return scale


Scale = Annotated[tuple[FiniteFloat, FiniteFloat], AfterValidator(_rising)]


class TextSettings(Section):
    lexicon: UserFile | None = Field(
        None, description="A table of word, valence and (optionally) arousal that replaces the built-in lexicon."
    )
    valence_scale: Scale | None = Field(
        None, description="The ends of that lexicon's valence scale, as in [1, 9]. Common scales are recognised."
    )
    arousal_scale: Scale | None = Field(None, description="The ends of its arousal scale, where that differs.")
    stop_list: UserFile | None = Field(
        None, description="Words for the lexicon method to skip, one a line, in place of the built-in family words."
    )
