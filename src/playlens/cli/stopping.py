"""How the commands that go on until Ctrl-C end."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

import click


@contextmanager
def until_stopped() -> Iterator[None]:
    for stop in (signal.SIGINT, signal.SIGTERM):  # a script's background job starts with SIGINT ignored
        signal.signal(stop, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        click.echo("Stopped.")
