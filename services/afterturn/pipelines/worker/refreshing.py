"""Brings a pipeline's backlog up to date with its session store."""

import asyncio
from collections.abc import Sequence
from weakref import WeakValueDictionary

from afterturn.db.database import Database
from afterturn.pipelines.queries import backlog
from afterturn.pipelines.store_clients import Feed
from afterturn.rpc.times import to_datetime
from afterturn.v1.session_feed_pb2 import FeedSession

# By pipeline. Of many runs that start together, all but the first then find little to list.
_locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()


async def refresh_backlog(db: Database, feed: Feed, pipeline_uid: int) -> None:
    """Notes the sessions that have grown since the last time."""
    async with _locks.setdefault(pipeline_uid, asyncio.Lock()):
        cursor = await backlog.feed_cursor(db, pipeline_uid, feed.filter)
        new_server = False
        async for page in feed.changed_since(cursor):
            new_server = new_server or bool(cursor and page.restarted)
            if new_server:
                await _note_lost_items(db, feed, pipeline_uid, page.sessions)
            if page.sessions:
                await backlog.note_sessions(db, pipeline_uid, page.sessions)
            if not page.next_page_token:
                await backlog.save_feed_cursor(db, pipeline_uid, feed.filter, page.next_cursor)


async def _note_lost_items(db: Database, feed: Feed, pipeline_uid: int, sessions: Sequence[FeedSession]) -> None:
    """A promoted replica may lack a session's last items, and gives their numbers to new ones."""
    for known in await backlog.differing(db, pipeline_uid, sessions):
        page = await feed.last_item(known["session_uid"], known["last_seq"])
        if page.HasField("session") and (
            page.session.last_seq < known["last_seq"]
            or to_datetime(page.last_kept.create_time) > known["last_activity_time"]
        ):
            await backlog.rewind(db, pipeline_uid, page.session)
