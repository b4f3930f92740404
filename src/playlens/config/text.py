"""The [text] section of playlens.toml."""

from playlens.config.section import Section


class TextSettings(Section):
    pass
