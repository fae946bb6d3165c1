"""Session ids for the frameworks' own keys, which may be longer, have several parts or hold any character.

Import and the adapters share them, so that an adapter carries on with an imported session.
"""

import hashlib
import json
import re

_REFUSED = re.compile(r"[/?#\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_LONGEST = 255


def session_id_for(key: str, *scope: str) -> str:
    """`key` itself if it is a valid id and has no scope. Otherwise its readable part, and a hash of everything."""
    if not scope and len(key) <= _LONGEST and key not in (".", "..") and not _REFUSED.search(key):
        return key
    digest = hashlib.sha256(json.dumps([key, *scope]).encode()).hexdigest()[:24]
    return f"{_REFUSED.sub('_', key)[:200]}~{digest}"
