"""The command line: a module per command, each of which imports its heavy libraries only when it runs."""

import os
import pkgutil
from importlib import import_module
from typing import Any

import click

from playlens.problems import PlaylensError


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(__path__) if self.get_command(ctx, module.name)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in {module.name for module in pkgutil.iter_modules(__path__)}:
            return None
        return getattr(import_module(f"{__name__}.{cmd_name}"), "command", None)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (PlaylensError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands)
@click.version_option(package_name="playlens")
def main() -> None:
    """Turn recorded play-therapy sessions into affect data, on this machine."""
    os.umask(0o077)  # what playlens writes is about children, so it is not for other users of the machine
