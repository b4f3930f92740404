"""Writes the reference pages that come from the code: `make docs`. A test checks that they are current."""

from itertools import groupby
from pathlib import Path

from playlens.config.reference import all_settings
from playlens.tables import TABLES, VIEWS
from playlens.tables.schema import Column, Table, View

NOTICE = "<!-- Written by `make docs` from the declarations in the code. -->"


def _row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|").replace("<", "&lt;") for cell in cells) + " |"


def _column(column: Column) -> str:
    kind = str(column.dtype).partition("(")[0] + (", or NULL" if column.nullable else "")
    allowed = f" One of: {', '.join(column.values)}." if column.values else ""
    return _row(f"`{column.name}`", kind, column.unit or "", column.description + allowed)


def _section(declared: Table | View) -> list[str]:
    key = f" Key: {', '.join(declared.key)}." if isinstance(declared, Table) and declared.key else ""
    header = [_row("column", "type", "unit", "meaning"), "|---|---|---|---|"]
    return ["", f"### {declared.name}", "", declared.description + key, "", *header, *map(_column, declared.columns)]


def tables_page() -> str:
    lines = [
        NOTICE,
        "",
        "# Tables",
        "",
        "Every table and view of the warehouse. [Queries](warehouse.md) shows them in use.",
    ]
    published = [table for table in TABLES.values() if table.published_as != "internal"]
    for group in dict.fromkeys(table.group for table in published):
        lines += ["", f"## {group.replace('_', ' ').capitalize()}"]
        lines += [line for table in published if table.group == group for line in _section(table)]
    lines += ["", "## Views", *(line for view in VIEWS.values() for line in _section(view))]
    return "\n".join(lines) + "\n"


def settings_page() -> str:
    lines = [NOTICE, "", "# Settings", ""]
    lines += ["`playlens.toml` in the study folder. Every key is optional, and an unknown one is refused."]
    lines += ["Paths are relative to the study. A change rebuilds only what depends on it."]
    for section, settings in groupby(all_settings(), lambda setting: setting.section):
        lines += [
            "",
            f"## [{section}]" if section else "## General",
            "",
            _row("key", "default", "meaning"),
            "|---|---|---|",
        ]
        lines += [_row(f"`{s.key}`", f"`{s.default}`" if s.default else "unset", s.description) for s in settings]
    return "\n".join(lines) + "\n"


PAGES = {"tables.md": tables_page, "settings.md": settings_page}

if __name__ == "__main__":
    for name, page in PAGES.items():
        Path(__file__).with_name(name).write_text(page(), encoding="utf-8")
