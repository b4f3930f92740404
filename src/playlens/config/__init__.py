"""A study's settings, as playlens.toml gives them."""

from typing import Literal

from pydantic import Field

from playlens.config.cluster import ClusterSettings
from playlens.config.face import FaceSettings
from playlens.config.learning import LearningSettings
from playlens.config.movement import MovementSettings
from playlens.config.section import Section
from playlens.config.text import TextSettings
from playlens.config.transcript import TranscriptSettings
from playlens.config.video import VideoSettings


class Settings(Section):
    language: Literal["tr", "en"] = Field("tr", description="The language spoken in the sessions.")
    simulated: bool = Field(False, description="Marks every session as simulated wherever it is shown.")
    video: VideoSettings = VideoSettings()
    face: FaceSettings = FaceSettings()
    transcript: TranscriptSettings = TranscriptSettings()
    text: TextSettings = TextSettings()
    movement: MovementSettings = MovementSettings()
    learning: LearningSettings = LearningSettings()
    cluster: ClusterSettings = ClusterSettings()
