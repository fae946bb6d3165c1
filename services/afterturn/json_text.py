"""Checks JSON text without building the values in it."""

import re
from array import array
from itertools import accumulate

import msgspec

from afterturn.limits import ITEM_DEPTH

_RAW = msgspec.json.Decoder(msgspec.Raw)
_SURROGATE_ESCAPE = re.compile(rb"\\u(?=[dD][89a-fA-F][0-9a-fA-F]{2})")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
_STRING = re.compile(rb'"[^"]*"')
_DEPTH_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")


def mask_surrogates(utf8: bytes) -> bytes:
    """Hides surrogate escapes from msgspec, which refuses the unpaired ones that JavaScript clients send.

    UTF-8 never holds the byte 0xFF, so `unmask_surrogates` restores the text exactly.
    """
    return _SURROGATE_ESCAPE.sub(b"\\\\/\xff", utf8)


def unmask_surrogates(masked: bytes) -> bytes:
    return masked.replace(b"/\xff", b"u")


def depth(utf8: bytes) -> int:
    """How deep valid JSON text is nested."""
    structure = utf8.replace(b"\\\\", b"").replace(b'\\"', b"").translate(None, _NOT_STRUCTURE)
    brackets = _STRING.sub(b"", structure.replace(b'""', b""))
    return max(accumulate(array("b", brackets.translate(_DEPTH_STEPS))), default=0)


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
