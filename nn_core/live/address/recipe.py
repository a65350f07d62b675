"""A recipe is all that decides a run. Whatever shows, keeps or saves a run is keyed by it alone."""

import hashlib
from dataclasses import dataclass, field, fields, replace
from functools import cached_property

from nn_core.config import Config, links

Parameters = dict[str, list[str]]  # a link's values, by name


@dataclass(frozen=True)
class TableChoice:
    """Which of the visitor's files, and how it is read. Each field is a parameter of links."""

    table: str = ""  # a digest of the file's content, which is of no use without the file
    target: str = ""
    column: tuple[str, ...] = ()  # the input features; if empty, every useful column is used
    task: str = ""
    header: str = ""
    decimal: str = ""
    workbook_sheet: str = ""
    as_numbers: tuple[str, ...] = ()
    as_text: tuple[str, ...] = ()
    pictures: str = ""  # in place of all the above, the digest of the visitor's pictures

    @property
    def digest(self) -> str:
        """The upload that a run needs. Cache keys hold it, so that they are freed with it."""
        return self.table or self.pictures

    def updated(self, parameters: Parameters) -> "TableChoice":
        """With whatever the parameters say of a table."""
        given = {name: values for name, values in parameters.items() if name in TABLE_PARAMETERS}
        changes = {
            name: tuple(filter(None, values)) if getattr(TableChoice, name) == () else values[-1]
            for name, values in given.items()
        }
        return replace(self, **changes)  # type: ignore[arg-type]

    def parameters(self) -> Parameters:
        chosen = {name: value for name in TABLE_PARAMETERS if (value := getattr(self, name))}
        return {name: [v] if isinstance(v, str) else list(v) for name, v in chosen.items()}


TABLE_PARAMETERS = tuple(part.name for part in fields(TableChoice))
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
