"""The [movement] section of playlens.toml."""

from playlens.config.section import Section


class MovementSettings(Section):
    pass
