"""Arguments that commands share."""

from pathlib import Path

import click

from playlens.study import Study

study_argument = click.argument(
    "study",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    callback=lambda _context, _parameter, root: Study(root),
)
