"""Calls that find what an agent should know."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from afterturn.client import paths
from afterturn.client.calls import Calls, timestamp
from afterturn.client.types import Context, FoundMessages


class RecallCalls(Calls):
    async def context(
        self,
        query: str | None = None,
        *,
        actor_id: str,
        memory_store: str | None = None,
        session_store: str | None = None,
        max_tokens: int | None = None,
        shared_actor_ids: Sequence[str] = (),
        session_id: str | None = None,
        visible_items: int | None = None,
        hidden_items: int | None = None,
        start_time: datetime | None = None,
        end_time: datetime | None = None,
        retries: int | None = None,
    ) -> Context:
        """The facts and earlier messages that bear on `query`, usually the user's latest message, ready for a prompt.

        Of the session under way, `session_id`, the last `visible_items` items are left out, by default all. If it may
        grow meanwhile, give `hidden_items` instead: how many of its first items the agent does not see.
        `retries` takes the place of the client's own, for a caller who would rather go on without.
        """
        body = {
            "query": query,
            "actor_id": actor_id,
            "memory_store": memory_store,
            "session_store": session_store,
            "max_tokens": max_tokens,
            "shared_actor_ids": shared_actor_ids,
            "session_id": session_id,
            "visible_items": visible_items,
            "hidden_items": hidden_items,
            **_period(start_time, end_time),
        }
        return await self._call("POST", "context:build", Context, body, repeatable=True, retries=retries)

    async def search_conversations(
        self,
        store: str,
        query: str,
        *,
        actor_id: str,
        limit: int = 10,
        session_id: str | None = None,
        role: Literal["user", "assistant"] | None = None,
        start_time: datetime | None = None,
        end_time: datetime | None = None,
    ) -> FoundMessages:
        """The actor's messages that bear on the query. The session store must be searchable."""
        body = {"actor_id": actor_id, "query": query, "session_id": session_id, "role": role, "page_size": limit}
        path = f"{paths.session_store(store)}/items:search"
        return await self._call("POST", path, FoundMessages, body | _period(start_time, end_time), repeatable=True)


def _period(start_time: datetime | None, end_time: datetime | None) -> dict[str, str | None]:
    return {"start_time": timestamp(start_time, "start_time"), "end_time": timestamp(end_time, "end_time")}
