"""Fills a window with an actor's next unread items."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field

from afterturn.distil.window import Window
from afterturn.pipelines.store_clients import ActorMemory, Feed
from afterturn.v1.memory_ledger_pb2 import CheckpointMove

_CONTEXT_ITEMS = 6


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


async def fill(window: Window, feed: Feed, memory: ActorMemory, last_seqs: Mapping[int, int]) -> Reading:
    """Goes through the sessions in order, from their checkpoints and no further than `last_seqs`."""
    reading = Reading(window)
    for uid, last_seq in last_seqs.items():
        checkpoint = memory.position.checkpoints.get(uid, 0)
        seq = await _read_session(window, feed, memory, uid, checkpoint, last_seq)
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
        if not page.HasField("session"):
            return None
        window.recognise(await memory.recognise(await asyncio.to_thread(window.fingerprints, page)))
        taken = await asyncio.to_thread(window.add, page)
        if taken == len(page.items) and not page.more:
            return last_seq
        seq = window.read_seqs.get(uid, seq)
    return seq
