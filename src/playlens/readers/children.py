"""children.csv: each child's age, sex and CBCL results."""

import re
from collections.abc import Iterable
from pathlib import Path

import polars as pl

from playlens.problems import Problem
from playlens.readers.cells import choice, fold, number, shown, spellings
from playlens.readers.ids import CHILD_HEADERS, WITHDRAWN, IsForgotten, Names
from playlens.readers.sheets import Row, Sheet, read_sheet
from playlens.store.consent import same_child
from playlens.tables.inputs import CHILDREN

OLDEST = 25
_SUMMARIES = {"total", "sum", "mean", "average", "sd", "toplam", "ortalama"}

_COLUMNS = spellings(
    {
        "child": CHILD_HEADERS,
        "age": "age_years yaş",
        "sex": "gender cinsiyet",
        "diagnosis": "cbcl_diagnosis tanı",
        "internalizing": "internalising cbcl_internalizing internalizing_score içe_yönelim içselleştirme",
        "externalizing": "externalising cbcl_externalizing externalizing_score dışa_yönelim dışsallaştırma",
    }
)
_SEXES = spellings({"female": "f girl k kız kadın", "male": "m boy e erkek", "other": "diğer"})
_DIAGNOSES = spellings(
    {
        "internalizing": "internalising içe_yönelim içselleştirme",
        "externalizing": "externalising dışa_yönelim dışsallaştırma",
        "comorbid": "both komorbid eştanı",
        "none": "no_diagnosis yok",
    }
)


def _age(cell: str) -> float:
    years_and_months = re.fullmatch(r"(\d{1,2});(\d|0\d|1[01])", cell)
    age = int(years_and_months[1]) + int(years_and_months[2]) / 12 if years_and_months else number(cell)
    if not 0 <= age <= OLDEST:
        raise ValueError(f"is not an age in years, from 0 to {OLDEST}")
    return age


def _likeness(child: str) -> str:
    return re.sub(r"(?<!\d)0+", "", fold(child))


def _facts(sheet: Sheet, row: Row) -> tuple:
    return (
        sheet.take(row, "age", _age),
        sheet.take(row, "sex", lambda cell: choice(cell, _SEXES)),
        sheet.take(row, "diagnosis", lambda cell: choice(cell, _DIAGNOSES)),
        sheet.take(row, "internalizing", number),
        sheet.take(row, "externalizing", number),
    )


def read_children(
    path: Path | None, child_ids: Iterable[str], is_forgotten: IsForgotten = lambda _: False
) -> tuple[pl.DataFrame, list[Problem]]:
    """A row per child, spelt as the child's folder is. Children who have no session yet are kept."""
    if path is None:
        return CHILDREN.empty(), []
    sheet = read_sheet(path, _COLUMNS, ("child",))
    folders = {child for child in child_ids if not is_forgotten(child)}
    names = Names(folders)
    spelt: dict[str, str] = {}
    found: dict[str, list[tuple[int, tuple]]] = {}
    for row in sheet.rows:
        if not (child := sheet.take(row, "child", names.match, needed=True)):
            continue
        if child not in folders:
            if fold(child) in _SUMMARIES:
                sheet.note(row.line, "sums up other rows, so it was left out", severity="warn")
                continue
            child = spelt.setdefault(same_child(child), child)
        if child not in folders and is_forgotten(child):
            sheet.note(row.line, WITHDRAWN, severity="warn")
        else:
            found.setdefault(child, []).append((row.line, _facts(sheet, row)))
    # C1 in the table and C01 on the folder would cost the child a diagnosis without a word.
    unlisted = {_likeness(child) for child in folders - found.keys()}
    for child, rows in found.items():
        if child not in folders and _likeness(child) in unlisted:
            sheet.note(rows[0][0], f"child {shown(child)} is spelt otherwise under sessions/", severity="warn")
    children = [(child, *_agreed(sheet, rows)) for child, rows in sorted(found.items())]
    return pl.DataFrame(children, schema=CHILDREN.schema, orient="row"), sheet.problems


def _agreed(sheet: Sheet, rows: list[tuple[int, tuple]]) -> list:
    """What a child's rows say, where they do not contradict each other."""
    lines, facts = zip(*rows, strict=True)
    agreed = []
    for column, cells in zip(list(CHILDREN.schema)[1:], zip(*facts, strict=True), strict=True):
        values = set(cells) - {None}
        if len(values) > 1:
            sheet.note(lines[-1], f"this child is also on line {lines[0]}, with another {column}")
        agreed.append(values.pop() if len(values) == 1 else None)
    return agreed
