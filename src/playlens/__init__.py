"""Affect, movement and CPTI estimates from recorded play therapy."""

import os
from importlib import import_module
from typing import Any

# Each library reads its switch as it is imported, and this module is imported before any of them.
os.environ.update(
    DAGSTER_DISABLE_TELEMETRY="1",
    GX_ANALYTICS_ENABLED="false",
    HF_HUB_DISABLE_TELEMETRY="1",
    DO_NOT_TRACK="1",
)

_NOTEBOOK_FUNCTIONS = {
    "score_faces": "playlens.face.scoring",
    "score_texts": "playlens.text.scoring",
    "movement_features": "playlens.movement.capture",
    "measure_synchrony": "playlens.movement.synchrony",
    "evaluate": "playlens.learning.evaluation",
}
__all__ = list(_NOTEBOOK_FUNCTIONS)


def __getattr__(name: str) -> Any:
    """Imports on first use, so that the command line starts at once."""
    if name not in _NOTEBOOK_FUNCTIONS:
        raise AttributeError(f"module 'playlens' has no attribute {name!r}")
    return getattr(import_module(_NOTEBOOK_FUNCTIONS[name]), name)


def __dir__() -> list[str]:
    return __all__
