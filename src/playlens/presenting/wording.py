"""English and Turkish. Sentences are written in English in the code and looked up in turkish.toml."""

import tomllib
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGES = {"en": "English", "tr": "Türkçe"}
UNKNOWN = "–"


@cache
def catalogue(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Wording:
    language: str

    @property
    def decimal_comma(self) -> bool:
        return self.language == "tr"

    def __call__(self, english: str, **values: object) -> str:
        return (catalogue("turkish")[english] if self.language == "tr" else english).format(**values)

    def term(self, value: str | None) -> str:
        """The name of a value that the warehouse holds, such as a scale, a role or a status."""
        if value is None:
            return UNKNOWN
        return catalogue("terms").get(value, {}).get(self.language, value)

    def number(self, value: float | None, digits: int | None = 1) -> str:
        """With `digits` None, as it was typed."""
        if value is None:
            return UNKNOWN
        text = format(value, "g" if digits is None else f"z.{digits}f").replace("-", "−")
        return text.replace(".", ",") if self.decimal_comma else text

    def share(self, value: float | None) -> str:
        return UNKNOWN if value is None else self("{percent}%", percent=round(100 * value))

    def day(self, value: date | None) -> str:
        if value is None:
            return UNKNOWN
        return f"{value:%d.%m.%Y}" if self.language == "tr" else value.isoformat()
