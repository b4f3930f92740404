"""The [video] section of playlens.toml."""

from pydantic import Field

from playlens.config.section import Section, UserFile


class VideoSettings(Section):
    rate_hz: float = Field(5.0, ge=2, le=60, description="Skeleton and flow rows a second, per person and camera.")
    face_rate_hz: float = Field(
        2.5, gt=0, le=60, description="Face rows a second at least, up to `rate_hz`, per person and camera."
    )
    carry_s: float = Field(
        1.0,
        ge=0,
        le=5,
        description="How long a skeleton whose posture hardly changes may be carried along with the picture before "
        "it is measured again. 0 measures every row, which takes about half as long again.",
    )
    pose_model: UserFile | None = Field(
        None, description="A one-stage ONNX pose model (YOLO-pose or RTMO) to use in place of BlazePose."
    )
    max_offset_s: float = Field(600.0, ge=0, description="The largest offset between cameras that is searched for.")
