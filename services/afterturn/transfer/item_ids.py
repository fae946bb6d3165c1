"""Finds the imported copy of the item that a fact cites."""

import sqlite3
from contextlib import suppress

import msgspec

from afterturn.client import BlockingClient, types
from afterturn.errors import NotFound
from afterturn.transfer.stores import origin_key

_TABLES = """
    CREATE TABLE originals (session, item_id, key, PRIMARY KEY (session, item_id)) WITHOUT ROWID;
    CREATE TABLE copies (session, key, item_id, PRIMARY KEY (session, key)) WITHOUT ROWID;
"""
_COPY = """
    SELECT copies.item_id FROM originals JOIN copies USING (session, key) WHERE session = ? AND originals.item_id = ?
"""


class ItemIds:
    """An item and its copy share a dedupe key, also if an earlier import made the copy."""

    def __init__(self, client: BlockingClient) -> None:
        self._client = client
        self._copied_to: dict[str, str] = {}
        self._listed: set[str] = set()
        # A temporary file, since an export may have more items than fit in memory.
        self._index = sqlite3.connect("")
        self._index.executescript(_TABLES)

    def close(self) -> None:
        self._index.close()

    def add(self, session: str, copied_to: str, item_id: str, key: str) -> None:
        self._copied_to[session] = copied_to
        self._listed.discard(session)
        self._index.execute("REPLACE INTO originals VALUES (?, ?, ?)", (session, item_id, key))

    def repointed(self, fact: types.Fact) -> types.Fact:
        """Call it once the items are written. A source in a session that was not imported stays as it is."""
        return msgspec.structs.replace(fact, sources=[self._source(source) for source in fact.sources])

    def _source(self, source: types.Source) -> types.Source:
        if not (copied_to := self._copied_to.get(source.session)):
            return source
        if source.session not in self._listed:
            self._listed.add(source.session)
            store, _, session_id = copied_to.rpartition("/sessions/")
            with suppress(NotFound):
                for page in self._client.list_item_pages(store, session_id):
                    rows = [(source.session, origin_key(item), item.item_id) for item in page]
                    self._index.executemany("REPLACE INTO copies VALUES (?, ?, ?)", rows)
        # If the item had left its session, its old id could be another item's here.
        (item_id,) = self._index.execute(_COPY, (source.session, source.item_id)).fetchone() or ("",)
        return msgspec.structs.replace(source, session=copied_to, item_id=item_id)
