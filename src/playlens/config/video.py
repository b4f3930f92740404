"""The [video] section of playlens.toml."""

from playlens.config.section import Section


class VideoSettings(Section):
    pass
