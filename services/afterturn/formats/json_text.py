"""Checks JSON text without building the values in it."""

from array import array
from itertools import accumulate, compress
from operator import xor

import msgspec

from afterturn.limits import ITEM_DEPTH

# No regular expressions here: a substitution holds about 300 bytes for each match, and a body can have millions.
_RAW = msgspec.json.Decoder(msgspec.Raw)
_BACKSLASH = ord("\\")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
_QUOTE_FLAGS = bytes.maketrans(b'"[{]}', b"\x01\x00\x00\x00\x00")
_DEPTH_STEPS = bytes.maketrans(b'"[{]}', b"\x00\x01\x01\xff\xff")


def mask_surrogates(utf8: bytes) -> bytes:
    """Hides surrogate escapes from msgspec, which refuses the unpaired ones that JavaScript clients send.

    UTF-8 never holds the bytes 0xFD to 0xFF, so `unmask_surrogates` restores the text exactly. Escaped backslashes
    go first, because what follows one is no escape.
    """
    if _BACKSLASH not in utf8:
        return utf8
    return utf8.replace(b"\\\\", b"\xfd\xfd").replace(b"\\ud", b"\xfe\\u0").replace(b"\\uD", b"\xff\\u0")


def unmask_surrogates(masked: bytes) -> bytes:
    if masked.isascii():
        return masked
    return masked.replace(b"\xff\\u0", b"\\uD").replace(b"\xfe\\u0", b"\\ud").replace(b"\xfd", b"\\")


def depth(utf8: bytes) -> int:
    """How deep valid JSON text is nested."""
    structure = utf8.replace(b"\\\\", b"").replace(b'\\"', b"").translate(None, _NOT_STRUCTURE).replace(b'""', b"")
    outside_strings = accumulate(structure.translate(_QUOTE_FLAGS), xor, initial=1)
    return max(accumulate(compress(array("b", structure.translate(_DEPTH_STEPS)), outside_strings)), default=0)


def problem(text: str) -> str | None:
    """Why the text cannot be an item's data, if it cannot."""
    utf8 = text.encode()
    too_deep = f"is nested more than {ITEM_DEPTH} deep"
    try:
        _RAW.decode(mask_surrogates(utf8))
    except msgspec.DecodeError as error:
        return f"is not one JSON value ({error})"
    except RecursionError:
        return too_deep
    if utf8.count(b"[") + utf8.count(b"{") > ITEM_DEPTH and depth(utf8) > ITEM_DEPTH:
        return too_deep
    return None
