"""The folder of fetched models: each is fetched once, verified, and then used offline."""

import os
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Literal

from filelock import FileLock
from platformdirs import user_cache_path

from playlens.hashing import file_hash
from playlens.models.catalogue import MODELS, Download
from playlens.problems import PlaylensError


class ModelError(PlaylensError):
    """A model is missing or damaged and could not be fetched."""


def shelf_folder() -> Path:
    return Path(os.environ.get("PLAYLENS_MODELS") or user_cache_path("playlens") / "models").expanduser().resolve()


def _places(model: Download) -> dict[Path, str]:
    folder = shelf_folder() / model.name
    return {folder / PurePosixPath(member).name: sha256 for member, sha256 in model.files.items()}


def condition(model: Download) -> Literal["ready", "missing", "damaged"]:
    places = _places(model)
    if not all(path.is_file() for path in places):
        return "missing"
    return "ready" if all(file_hash(path) == sha256 for path, sha256 in places.items()) else "damaged"


def _fetch(models: Sequence[Download]) -> None:
    """Fetches models that share a source. Only verified files reach their place."""
    with tempfile.TemporaryDirectory(dir=shelf_folder()) as scratch:
        models[0].source.download([member for model in models for member in model.files], Path(scratch))
        for model in models:
            for place, sha256 in _places(model).items():
                fetched = Path(scratch, place.name)
                if file_hash(fetched) != sha256:
                    raise OSError(f"{place.name} does not have the pinned SHA-256")
                place.parent.mkdir(exist_ok=True)
                fetched.replace(place)


def ensure(model: Download) -> list[Path]:
    """The model's verified files, fetched if need be."""
    if (found := condition(model)) != "ready":
        try:
            shelf_folder().mkdir(parents=True, exist_ok=True)
            with FileLock(shelf_folder() / ".lock"):
                if condition(model) != "ready":
                    _fetch([other for other in MODELS.values() if other.source == model.source] or [model])
        except Exception as error:  # the hub's client and pip fail in many ways, with one remedy
            raise ModelError(
                f"{model.name} is {found} in {shelf_folder()} and could not be fetched from {model.source}: {error}. "
                "Run `playlens models` with a network connection, or point PLAYLENS_MODELS at a copy of the folder."
            ) from error
    return list(_places(model))


@cache
def model_path(name: str) -> Path:
    """A model's file, or its folder if it has several."""
    files = ensure(MODELS[name])
    return files[0] if len(files) == 1 else files[0].parent
