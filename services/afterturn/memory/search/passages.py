"""What search reads of an entry besides its facts."""

from afterturn.formats.fact_lines import blocks
from afterturn.search.passages import split_passages


def entry_passages(path: str, description: str, between_facts: str, has_facts: bool) -> list[str]:
    """Its description and its headings. An entry with no text at all is known by its path."""
    headings = (block.heading for block in blocks(between_facts) if block.is_heading)
    passages = [passage for text in (description.strip(), *headings) for passage in split_passages(text)]
    return list(dict.fromkeys(passages)) if passages or has_facts else [path]
