"""The [cluster] section of playlens.toml."""

from typing import Self

from pydantic import Field, model_validator

from playlens.config.section import Section


class ClusterSettings(Section):
    postgres_url: str | None = Field(
        None,
        pattern=r"^postgresql://",
        description="For several machines: the PostgreSQL database that holds Dagster's runs, as postgresql://user@host/db.",
    )
    redis_url: str | None = Field(
        None,
        pattern=r"^rediss?://",
        description="For several machines: the Redis server that hands runs to `playlens worker`, as redis://host:6379/0.",
    )

    @model_validator(mode="after")
    def _both_or_neither(self) -> Self:
        if bool(self.postgres_url) != bool(self.redis_url):
            raise ValueError("give both postgres_url and redis_url, or neither")
        return self
