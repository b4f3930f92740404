"""Real footage for the demo and the tests: two adults in a lab, from the Pose2Sim project."""

from pathlib import Path

from playlens.models.catalogue import Download
from playlens.models.shelf import ensure
from playlens.models.sources import Wheel

_VIDEOS = "Pose2Sim/Demo_MultiPerson/videos"
FOOTAGE = Download(
    "demo_footage",
    "Two adults from two cameras, by the Pose2Sim project (David Pagnon)",
    "BSD-3-Clause",
    Wheel("pose2sim==0.10.49"),
    {
        f"{_VIDEOS}/cam01.mp4": "543cee6a4c2c2b52dc9eac9137ee63d14f1f84e706a9a7264769edcb11e5ea53",
        f"{_VIDEOS}/cam02.mp4": "8895092a7cf26359205a427b7ac2f4a935c2e0bd36d9b7a5140cb33faa468a6b",
    },
)


def demo_clips() -> list[Path]:
    return ensure(FOOTAGE)
