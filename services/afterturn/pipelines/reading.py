"""Fills a window with an actor's next unread items."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field

from afterturn.distil.window import Window
from afterturn.pipelines.store_clients import ActorMemory, Feed
from afterturn.v1.memory_ledger_pb2 import CheckpointMove

_CONTEXT_ITEMS = 6


@dataclass(frozen=True, slots=True)
class Unread:
    """What a session holds for a run to read."""

    last_seq: int
    # The session's checkpoint counts items that its database has since lost, so it is read from its start.
    rewound: bool = False


@dataclass(slots=True)
class Reading:
    window: Window
    moves: list[CheckpointMove] = field(default_factory=list)
    # How far each session will have been read once the window is committed. It passes popped items.
    reached: dict[int, int] = field(default_factory=dict)
    # Deleted, or no longer matching the filter.
    gone: list[int] = field(default_factory=list)
    sessions_finished: int = 0
    more_remain: bool = False


async def fill(window: Window, feed: Feed, memory: ActorMemory, sessions: Mapping[int, Unread]) -> Reading:
    """Goes through the sessions in order of their uids, each from its checkpoint."""
    reading = Reading(window)
    for uid, unread in sessions.items():
        checkpoint, last_seq = memory.position.checkpoints.get(uid, 0), unread.last_seq
        seq = await _read_session(window, feed, memory, uid, 0 if unread.rewound else checkpoint, last_seq)
        if seq is None:
            reading.gone.append(uid)
            continue
        reading.reached[uid] = seq
        if uid in window.read_seqs:
            reading.moves.append(CheckpointMove(session_uid=uid, from_seq=checkpoint, to_seq=seq))
            reading.sessions_finished += seq == last_seq
        if seq < last_seq:
            reading.more_remain = True
            break
    return reading


async def _read_session(
    window: Window, feed: Feed, memory: ActorMemory, uid: int, checkpoint: int, last_seq: int
) -> int | None:
    """Returns how far it got, or None if the session is gone."""
    seq = checkpoint
    while seq < last_seq and not window.full:
        page = await feed.read(uid, seq, last_seq, context=_CONTEXT_ITEMS if seq == checkpoint > 0 else 0)
        # A database that went back in time may have given the uid to another actor's session.
        if page.session.actor_id != memory.actor_id:
            return None
        window.recognise(await memory.recognise(await asyncio.to_thread(window.fingerprints, page)))
        taken = await asyncio.to_thread(window.add, page)
        if taken == len(page.items) and not page.more:
            return last_seq
        seq = window.read_seqs.get(uid, seq)
    return seq
