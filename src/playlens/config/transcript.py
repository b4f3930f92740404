"""The [transcript] section of playlens.toml."""

from playlens.config.section import Section


class TranscriptSettings(Section):
    pass
