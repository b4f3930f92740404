"""The [face] section of playlens.toml."""

from typing import Literal

from pydantic import Field

from playlens.config.section import Section, UserFile


class FaceSettings(Section):
    model: Literal["playlens", "emotiefflib"] = Field(
        "playlens",
        description="The expression model: the built-in network for small faces, or EmotiEffLib's enet_b0_8_va_mtl "
        "(trained on AffectNet, under research terms), which regresses valence and arousal.",
    )
    emotiefflib_file: UserFile | None = Field(
        None, description="A copy of enet_b0_8_va_mtl.onnx. Without one, the emotiefflib package downloads it."
    )
    min_size_px: float = Field(14, ge=0, description="A face narrower than this many pixels is uncertain.")
    max_yaw: float = Field(
        60, gt=0, le=90, description="A face turned sideways by more than this many degrees is uncertain."
    )
    max_pitch: float = Field(
        45, gt=0, le=90, description="A face bowed or raised by more than this many degrees is uncertain."
    )
