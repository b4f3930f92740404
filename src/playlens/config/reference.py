"""Every setting with its default and description, for the template and the docs."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from pydantic import BaseModel

from playlens.config import Settings


class Setting(NamedTuple):
    section: str
    key: str
    default: str | None  # as TOML; None if unset
    description: str


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {_toml(item)}" for key, item in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)


def all_settings(section: BaseModel | None = None, name: str = "") -> Iterator[Setting]:
    section = section or Settings()
    defaults, nested = section.model_dump(mode="json"), []
    for key, field in type(section).model_fields.items():
        if isinstance(value := getattr(section, key), BaseModel):
            nested.append((value, f"{name}.{key}".lstrip(".")))
        else:
            yield Setting(name, key, None if value is None else _toml(defaults[key]), field.description or "")
    for value, inner in nested:
        yield from all_settings(value, inner)
