"""Each camera's place on the session's clock: given by the user, found from movement, or unknown."""

from collections.abc import Mapping, Sequence

import polars as pl

from playlens.video.offsets import find_offset
from playlens.video.roles import View


def place_cameras(views: Sequence[View], given: Mapping[str, float], max_offset_s: float) -> pl.DataFrame:
    """camera, offset_s and offset_source. The first camera sets the clock."""
    placed = {view.camera: (given[view.camera], "given") for view in views if view.camera in given}
    placed.setdefault(views[0].camera, (0.0, "reference"))
    if len(placed) < len(views):
        activities = {view.camera: view.activity() for view in views}
        # A camera that shares little with the first may still be placed by way of another.
        guides = [view.camera for view in views if view.camera in placed]
        for guide in guides:
            for camera in [view.camera for view in views if view.camera not in placed]:
                if (lag_s := find_offset(activities[guide], activities[camera], max_offset_s)) is not None:
                    placed[camera] = (round(placed[guide][0] + lag_s, 3), "movement")
                    guides.append(camera)
    rows = [(view.camera, *placed.get(view.camera, (0.0, "unknown"))) for view in views]
    return pl.DataFrame(rows, ["camera", "offset_s", "offset_source"], orient="row")
