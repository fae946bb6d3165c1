"""Removing old history, when the operator asks for it."""

from datetime import timedelta

from pydantic import Field

from afterturn.db.database import Database
from afterturn.environment import Environment
from afterturn.memory.queries import changes

_BATCH = 1000


class RetentionSettings(Environment):
    history_retention_days: float | None = Field(default=None, gt=0, le=36_525)


async def remove_old_changes(db: Database, days: float) -> None:
    while await changes.delete_older_than(db, timedelta(days=days), _BATCH) == _BATCH:
        pass
