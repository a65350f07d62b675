"""How large a table may be. docs/your-data.md states the same figures."""

from ..config import ceilings
from ..refusal import Refusal

MAX_BYTES = ceilings.TABLE_BYTES
MAX_UNPACKED_BYTES = 150_000_000  # of a workbook, which is a zip file
MAX_ROWS = ceilings.TABLE_ROWS
MAX_COLUMNS = 1000
MAX_CELLS = 12_000_000

MAX_CLASSES = 50
MAX_VALUES = 30  # inputs made from one text column, besides the one for "empty"
MAX_INPUTS = 1000
MAX_INPUT_CELLS = 25_000_000  # rows × inputs, at 4 bytes each


def check(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise Refusal(f"the table is too large: the limit is {limit:,} {things}")


def check_bytes(count: int) -> None:
    if count > MAX_BYTES:
        raise Refusal(f"the file is too large: the limit is {MAX_BYTES // 10**6} MB")
