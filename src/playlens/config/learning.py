"""The [learning] section of playlens.toml."""

from playlens.config.section import Section


class LearningSettings(Section):
    pass
