"""Judges by its text whether a fact is standing, where neither a caller nor a distiller has said."""

import asyncio
from collections.abc import Sequence

from afterturn.db.database import Database, Row
from afterturn.distil.builtin.standing import are_standing
from afterturn.memory.queries import recall as queries

_FACTS_A_ROUND = 32
_JUDGED_CHARS = 600


async def judge_all(db: Database) -> None:
    """Replicas may judge the same fact, which is harmless."""
    while facts := await queries.unjudged(db, _FACTS_A_ROUND):
        if not await judge(db, [fact["store_uid"] for fact in facts], facts):
            return


async def judge(db: Database, store_uids: Sequence[int], facts: Sequence[Row]) -> int:
    verdicts = await asyncio.to_thread(are_standing, [fact["text"][:_JUDGED_CHARS] for fact in facts])
    return await queries.save_judgements(db, store_uids, facts, verdicts)
