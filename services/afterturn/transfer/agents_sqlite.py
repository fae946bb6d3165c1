"""Reads the sessions that the OpenAI Agents SDK keeps in SQLite."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from afterturn.transfer.conversations import ConversationReader
from afterturn.transfer.event_times import event_time
from afterturn.transfer.json_values import parse
from afterturn.transfer.records import Problem, Record, Unreadable

MAGIC = b"SQLite format 3\0"

# The SDK lets an application choose the table's name.
_MESSAGE_TABLES = """
    SELECT name FROM sqlite_master AS tables
    WHERE type = 'table' AND sql LIKE '%message_data%' AND 4 = (
        SELECT count(*) FROM pragma_table_info(tables.name)
        WHERE name IN ('id', 'session_id', 'message_data', 'created_at'))
"""
_MESSAGES = 'SELECT id, session_id, CAST(message_data AS TEXT), created_at FROM "{}" ORDER BY session_id, id'


def read(path: Path, reader: ConversationReader) -> Iterator[Record]:
    """A problem's number is the row's id."""
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
        database.text_factory = lambda text: text.decode(errors="surrogateescape")
        tables = database.execute(_MESSAGE_TABLES).fetchall()
        if not tables:
            yield Problem(str(path), "has no table of OpenAI Agents SDK messages", foreign=True)
        for (table,) in tables:
            for row_id, session_id, text, created_at in database.execute(_MESSAGES.format(table.replace('"', '""'))):
                value = parse(str(path), row_id, text or "")
                if isinstance(value, Problem):
                    yield value
                    continue
                try:
                    yield from reader.read_row(value, str(session_id), event_time({"created_at": created_at}))
                except Unreadable as error:
                    yield Problem(value.where, str(error))
