"""What search reads of an entry besides its facts."""

from itertools import islice

from afterturn.formats.fact_lines import iter_blocks
from afterturn.limits import FACT_LINES
from afterturn.search.passages import split_passages


def entry_passages(path: str, description: str, between_facts: str, has_facts: bool) -> list[str]:
    """Its description and its headings. An entry with no text at all is known by its path."""
    headings = (block.heading for block in islice(iter_blocks(between_facts), FACT_LINES) if block.is_heading)
    passages = [passage for text in (description.strip(), *headings) for passage in split_passages(text)]
    return list(dict.fromkeys(passages)) if passages or has_facts else [path]
