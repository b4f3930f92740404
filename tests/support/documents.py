"""Writes tables and transcripts the way users' programs do."""

import csv
import io

import openpyxl


def write_csv(path, rows, separator=",", encoding="utf-8", line_end="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=line_end).writerows(rows)
    path.write_bytes(text.getvalue().encode(encoding))
    return path


def write_xlsx(path, rows, merged=(), **other_sheets):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(list(row))
    for cells in merged:
        workbook.active.merge_cells(cells)
    for name, other_rows in other_sheets.items():
        sheet = workbook.create_sheet(name, 0)
        for row in other_rows:
            sheet.append(list(row))
    workbook.save(path)
    return path


def write_text(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def faults(problems):
    return [(problem.line, problem.severity) for problem in problems]
