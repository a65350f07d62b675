"""Which table or pictures a run trains on, and how a table is read."""

import hashlib
from dataclasses import dataclass, fields, replace

Parameters = dict[str, list[str]]  # a link's values, by name


def digest_of(content: bytes) -> str:
    """The name by which links know a file, whether it was uploaded or lies beside a lesson."""
    return hashlib.sha256(content).hexdigest()[:20]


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


NO_TABLE = TableChoice()
TABLE_PARAMETERS = tuple(part.name for part in fields(TableChoice))
