"""Reads a TOML file into its model, and says on which line a fault lies."""

import difflib
import re
import tomllib
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from playlens.problems import InputError
from playlens.readers.text import read_text

Model = TypeVar("Model", bound=BaseModel)


def _line_of(text: str, location: tuple[int | str, ...]) -> int | None:
    """The line of the innermost key that can be found, looking for each key below the one before."""
    lines, found = text.split("\n"), None
    for key in (part for part in location if isinstance(part, str)):
        pattern = re.compile(rf"""[^#]*(?<![\w-])["']?{re.escape(key)}["']?\s*[=.\]]""", re.IGNORECASE)
        found = next((n for n in range(found or 0, len(lines)) if pattern.match(lines[n])), found)
    return None if found is None else found + 1


def _keys(model: type[BaseModel], prefix: str = "") -> list[str]:
    keys = []
    for name, field in model.model_fields.items():
        keys.append(prefix + name)
        if isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel):
            keys += _keys(field.annotation, f"{prefix}{name}.")
    return keys


def _cause(fault: ErrorDetails, model: type[BaseModel]) -> str:
    key = ".".join(part for part in fault["loc"] if isinstance(part, str))
    if fault["type"] != "extra_forbidden":
        return f"{key}: {fault['msg'].removeprefix('Value error, ')}".removeprefix(": ")
    known = _keys(model)
    elsewhere = [name for name in known if name.rpartition(".")[2] == str(fault["loc"][-1]).lower()]
    if meant := elsewhere or difflib.get_close_matches(key.lower(), known, n=1):
        section, _, name = meant[0].rpartition(".")
        place = f" under [{section}]" if section else " above the first [section]" if "." in key else ""
        return f"{key} is not a setting; did you mean {name}{place}?"
    section = key.rpartition(".")[0]
    beside = [name.rpartition(".")[2] for name in known if name.rpartition(".")[0] == section]
    return f"{key} is not a setting" + (f"; there are {', '.join(beside)}" if beside else "")


def read_toml(path: Path, model: type[Model]) -> Model:
    text = read_text(path).replace("\u00a0", " ")  # as pasted from a web page
    try:
        return model.model_validate(tomllib.loads(text), context={"study": path.parent})
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"at line (\d+)", str(error))
        cause = re.sub(r" \(at .*", "", str(error))
        advice = 'text and dates go in straight quotation marks, as in date = "03.04.2016", and decimals take a point'
        raise InputError(path, f"is not valid TOML ({cause}); {advice}", int(line[1]) if line else None) from error
    except ValidationError as error:
        first, *others = [(_line_of(text, fault["loc"]), _cause(fault, model)) for fault in error.errors()]
        causes = [first[1], *(f"line {line}: {cause}" if line else cause for line, cause in others)]
        raise InputError(path, "; also ".join(causes), first[0]) from error
