"""The [learning] section of playlens.toml."""

from typing import Literal

from pydantic import Field

from playlens.config.section import Section


class LearningSettings(Section):
    leave_out: Literal["child", "therapist"] = Field(
        "child", description="Who is left out in turn to validate. `therapist` leaves out their children too."
    )
    min_children: int = Field(8, ge=5, description="A scale with fewer labelled children gets no model.")
    min_words: int = Field(10, ge=1, description="A person's speech in a segment counts from this many words.")
    min_seen_s: float = Field(5, gt=0, description="A face or body in a segment counts from this many seconds seen.")
    permutations: int = Field(
        199, ge=99, le=9999, description="How often the deployed model is refitted on swapped scores for its p value."
    )
    grid_text_method: Literal["lexicon", "context"] = Field(
        "lexicon", description="The text scores in the thesis's grid. The deployed model uses both."
    )
