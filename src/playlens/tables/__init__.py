"""Every table and view, each declared once in the module of its modality."""

from playlens.tables import inputs, learning, movement, records, text, video
from playlens.tables.schema import Table, View

_DECLARED = [value for module in (inputs, video, text, movement, learning, records) for value in vars(module).values()]
TABLES = {table.name: table for table in _DECLARED if isinstance(table, Table)}
VIEWS = {view.name: view for view in _DECLARED if isinstance(view, View)}
