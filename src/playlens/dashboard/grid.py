"""Tables that can be sorted, filtered and downloaded."""

import io
from typing import Any

import dash_ag_grid
import polars as pl
from dash import MATCH, ClientsideFunction, Dash, Input, Output, State, dcc, html

from playlens.dashboard.parts import Part, notice
from playlens.dashboard.visit import wording
from playlens.exports.spreadsheets import write_csv
from playlens.presenting.wording import Wording, catalogue

ColumnSpec = dict[str, Any]
ROW_PX = 36
MOST_ROWS = 5000  # a longer table would take the browser over a second
GO = "go"  # the field of a row that says where a click leads: an address, or a time in the video


def _id(part: str, name: object = MATCH) -> dict[str, Any]:
    return {"part": part, "table": name}


def text(field: str, title: str, width: int = 120, **more: object) -> ColumnSpec:
    return {"field": field, "headerName": title, "minWidth": width, "flex": width, "cellDataType": "text"} | more


def prose(field: str, title: str, width: int = 300) -> ColumnSpec:
    return text(field, title, width, wrapText=True, autoHeight=True, cellClass="prose")


def link(field: str, title: str, width: int = 110, **more: object) -> ColumnSpec:
    return text(field, title, width, cellClass="link") | more


def fixed(spec: ColumnSpec) -> ColumnSpec:
    """Kept at its least width, however much room there is."""
    return spec | {"flex": 0, "width": spec["minWidth"]}


def number(field: str, title: str, digits: int = 0, width: int = 95, **more: object) -> ColumnSpec:
    shown = {"function": f"formatNumber(params.value, {digits})"}
    return text(field, title, width, cellDataType="number", valueFormatter=shown) | more


def share(field: str, title: str, width: int = 95) -> ColumnSpec:
    return number(field, title, width=width, valueFormatter={"function": "formatShare(params.value)"})


def p_value(field: str, title: str, width: int = 95) -> ColumnSpec:
    return number(field, title, width=width, valueFormatter={"function": "formatP(params.value)"})


def day(field: str, title: str) -> ColumnSpec:
    return text(field, title, 92, cellDataType="dateString", valueFormatter={"function": "formatDay(params.value)"})


def download_only(field: str, title: str) -> ColumnSpec:
    return {"field": field, "headerName": title, "hide": True, "cellDataType": False}


def named(say: Wording, rows: pl.DataFrame, *fields: str) -> pl.DataFrame:
    """With the warehouse's values in these fields put into words."""
    names = {value: say.term(value) for value in catalogue("terms")}
    return rows.with_columns(pl.col(fields).replace(names))


def table(
    say: Wording, name: str, rows: pl.DataFrame, specs: list[ColumnSpec], rows_shown: int = 10, row_px: int = ROW_PX
) -> Part:
    """`name` is unique within the page, and names the downloaded file."""
    if "simulated" in rows.columns:
        specs = [*specs, download_only("simulated", say("Simulated"))]
    rest = None
    if rows.height > MOST_ROWS:
        rows = rows.head(MOST_ROWS)
        rest = notice(say("Only the first {count} are shown; playlens export has them all.", count=MOST_ROWS))
    fits = rows.height <= rows_shown
    grid = dash_ag_grid.AgGrid(
        id=_id("grid", name),
        rowData=rows.with_columns(pl.col(pl.Float32, pl.Float64).cast(pl.Float64).round(4)).to_dicts(),
        columnDefs=specs,
        defaultColDef={
            "filter": True,
            "wrapHeaderText": True,
            "autoHeaderHeight": True,
            "getQuickFilterText": {"function": "fold(params.value)"},
        },
        dashGridOptions={
            "domLayout": "autoHeight" if fits else "normal",
            "rowHeight": row_px,
            "headerHeight": ROW_PX,
            "localeText": catalogue("grid").get(say.language, {}),
            "enableCellTextSelection": True,
            "animateRows": False,
            "rowSelection": {"mode": "singleRow", "checkboxes": False},
            "suppressMovableColumns": True,
        },
        rowClass="leads" if GO in rows.columns else "",
        eventListeners={"rowClicked": ["follow(params)"], "cellKeyDown": ["follow(params)"]},
        style={"height": None if fits else (rows_shown + 1.5) * row_px},
    )
    search = dcc.Input(id=_id("search", name), type="search", placeholder=say("Search"), autoComplete="off")
    tools = [search, html.Button(say("Download CSV"), id=_id("save", name)), dcc.Download(id=_id("download", name))]
    return html.Div([html.Div(tools, className="tools"), grid, rest], className=f"table {name}")


def _download(_clicks: int, grid_id: dict[str, str], rows: list[dict], specs: list[ColumnSpec]) -> dict:
    """The rows that pass the filters, in the order shown."""
    # A column's context is its title in the file, where the title on the page would not do.
    titles = {spec["field"]: spec.get("context", spec["headerName"]) for spec in specs if "field" in spec}
    frame = pl.DataFrame({title: [row[field] for row in rows] for field, title in titles.items()}, strict=False)
    content = io.BytesIO()
    write_csv([frame], content, wording().decimal_comma)
    return dcc.send_bytes(content.getvalue(), f"playlens-{grid_id['table']}.csv", "text/csv")


def register(app: Dash) -> None:
    grid = _id("grid")
    app.clientside_callback(ClientsideFunction("playlens", "search"), Input(_id("search"), "value"), State(grid, "id"))
    app.callback(
        Output(_id("download"), "data"),
        Input(_id("save"), "n_clicks"),
        *(State(grid, name) for name in ("id", "virtualRowData", "columnDefs")),
    )(_download)
