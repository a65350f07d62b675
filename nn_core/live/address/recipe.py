"""A recipe is all that decides a run. Whatever shows, keeps or saves a run is keyed by it alone."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import cached_property

from nn_core.config import Config, links
from nn_core.config.table_choice import TABLE_PARAMETERS, Parameters, TableChoice

__all__ = ["BY_NAME", "TABLE_PARAMETERS", "Parameters", "Recipe", "TableChoice"]

BY_NAME = ("target", "column", "task", "as_numbers", "as_text")  # choices that need column names


@dataclass(frozen=True)
class Recipe:
    config: Config
    table: TableChoice = field(default_factory=TableChoice)  # empty for a built-in data set

    def __post_init__(self) -> None:
        """The config's names of own parts carry the digest of their code into every key."""
        object.__setattr__(self, "config", self.config.pinned())

    def with_config(self, config: Config) -> "Recipe":
        kept = {
            "table": replace(self.table, pictures=""),
            "pictures": TableChoice(pictures=self.table.pictures),
        }
        return Recipe(config, kept.get(config.dataset, TableChoice()))

    @property
    def trained(self) -> "Recipe":
        """The recipe with every node on, since nodes are only switched off after training."""
        return self.with_config(self.config.replace(off=())) if self.config.off else self

    def parameters(self) -> Parameters:
        settings = {name: [text] for name, text in links.write(self.config).items()}
        return settings | self.table.parameters()

    @cached_property
    def key(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()[:16]
