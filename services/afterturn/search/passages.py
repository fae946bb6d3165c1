"""Cuts a text into the short passages that get a vector each."""

import hashlib
import re

# One vector cannot speak for much more than this. In bytes, since a Chinese character says more than a letter.
MAX_PASSAGE_BYTES = 400


def split_passages(text: str) -> list[str]:
    """Cuts after a sentence if it can, else after a word."""
    size = len(text.encode())
    if size <= MAX_PASSAGE_BYTES:
        return [text] if text else []
    most = MAX_PASSAGE_BYTES * len(text) // size
    some = f".{{{most // 4},{most}}}"
    pattern = rf".{{1,{most}}}\Z|{some}(?:[.!?]\s|[。！？\n])|{some}[\s，、]|.{{{most}}}"
    return [passage for piece in re.findall(pattern, text, re.DOTALL) if (passage := piece.strip())]


def passage_digest(passage: str) -> bytes:
    """What a passage's vector is stored under, so that an edit costs only the passages that changed."""
    return hashlib.blake2b(passage.encode(), digest_size=16).digest()
