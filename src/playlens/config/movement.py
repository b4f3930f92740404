"""The [movement] section of playlens.toml."""

from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator, Field

from playlens.config.section import Section

Joint = Literal[
    "head",
    "left_shoulder",
    "right_shoulder",
    "left_elbow",
    "right_elbow",
    "left_wrist",
    "right_wrist",
    "left_hip",
    "right_hip",
    "left_knee",
    "right_knee",
    "left_ankle",
    "right_ankle",
]
JOINTS: tuple[Joint, ...] = get_args(Joint)
MarkerNames = Annotated[
    list[str], BeforeValidator(lambda names: [names] if isinstance(names, str) else names), Field(min_length=1)
]


class CaptureSettings(Section):
    markers: dict[Joint, MarkerNames] = Field(
        default={},
        description="For marker sets that are not recognised: the marker at each joint, or several whose middle it "
        f"is. The joints are {', '.join(JOINTS)}.",
    )
    unit: Literal["auto", "m", "cm", "mm", "in"] = Field(
        default="auto",
        description="The unit of the positions. `auto` takes the file's, or the one that gives a human height.",
    )
    up_axis: Literal["auto", "x", "y", "z", "-x", "-y", "-z"] = Field(
        default="auto",
        description="The axis that points up. `auto` takes the one along which the body mostly stands, and allows for "
        "a tilted sensor.",
    )


class SynchronySettings(Section):
    lag_s: float = Field(
        default=5, gt=0, le=30, description="The largest lag at which the two are compared, in seconds."
    )
    window_s: float = Field(default=60, ge=5, le=600, description="The length of a window, in seconds.")
    step_s: float = Field(default=30, ge=1, le=600, description="The step from one window to the next, in seconds.")
    surrogates: int = Field(default=200, ge=20, le=2000, description="How many shuffled series the z scores rest on.")


class MovementSettings(Section):
    burst_energy: float = Field(
        default=0.003,
        gt=0,
        description="The kinetic energy above its surroundings at which a burst begins, for `impulsiveness`. The "
        "default is that of an adult's hand at about 1 m/s.",
    )
    capture: CaptureSettings = CaptureSettings()
    synchrony: SynchronySettings = SynchronySettings()
