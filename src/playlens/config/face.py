"""The [face] section of playlens.toml."""

from playlens.config.section import Section


class FaceSettings(Section):
    pass
