"""SQL for finding an id by a part of it."""


def contains(column: str, parameter: str) -> str:
    """A condition on a column in the collation "C", where only A to Z have a case. Empty text is in every id.

    No index serves it, since one for substrings takes an extension and would slow every write.
    """
    return f'strpos(lower({column}), lower({parameter}::text COLLATE "C")) > 0'
