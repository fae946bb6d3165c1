"""`order_by`."""

from afterturn.errors import InvalidArgument


def parse(text: str, *columns: str) -> tuple[str, bool]:
    """The column, and whether it descends. The default is the first column, descending."""
    match text.lower().split():
        case []:
            return columns[0], True
        case [column] | [column, "asc"] if column in columns:
            return column, False
        case [column, "desc"] if column in columns:
            return column, True
    raise InvalidArgument(f"order_by must be {' or '.join(columns)}, followed by asc or desc.")
