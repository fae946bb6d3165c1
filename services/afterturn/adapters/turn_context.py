"""Fetches the context for a framework's hook. A turn is worth more than its context, so no failure stops it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from typing import TypedDict, Unpack

from afterturn.adapters.session_log import AnyClient, async_client
from afterturn.errors import ApiError, SetupError

log = logging.getLogger("afterturn.adapters")

_SECONDS = 3.0


class ContextOptions(TypedDict, total=False):
    """The first two are those of `Client.context`. `timeout` is how many seconds a turn waits, by default 3."""

    max_tokens: int
    shared_actor_ids: Sequence[str]
    timeout: float


class TurnContext:
    def __init__(
        self, client: AnyClient, memory_store: str | None, session_store: str | None, **options: Unpack[ContextOptions]
    ) -> None:
        if unknown := options.keys() - ContextOptions.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        if not (memory_store or session_store):
            raise SetupError("a context needs a memory store, a session store or both")
        self._client = async_client(client)
        self._memory_store = memory_store
        self._session_store = session_store
        self._options = options

    async def text(
        self,
        actor_id: str,
        query: str,
        session_id: str | None,
        *,
        visible_items: int | None = None,
        count_hidden: Callable[[], Awaitable[int]] | None = None,
    ) -> str:
        """Empty if nothing is known or no answer comes.

        The model sees the session's last `visible_items`, or all but its first `count_hidden()`. Both count stored
        items, bookkeeping included.
        """
        seconds = self._options.get("timeout", _SECONDS)
        session_id = session_id if self._session_store else None
        try:
            async with asyncio.timeout(seconds):
                context = await self._client.context(
                    query.replace("\0", " ").encode(errors="replace").decode(),
                    actor_id=actor_id,
                    memory_store=self._memory_store,
                    session_store=self._session_store,
                    max_tokens=self._options.get("max_tokens"),
                    shared_actor_ids=self._options.get("shared_actor_ids", ()),
                    session_id=session_id,
                    visible_items=visible_items if session_id else None,
                    hidden_items=await count_hidden() if session_id and count_hidden else None,
                    # Enough to replace a connection that has gone stale.
                    retries=1,
                )
        except (ApiError, TimeoutError) as error:
            log.warning("This turn goes on without its context: %s", str(error) or f"no answer within {seconds:g} s")
            return ""
        return context.text
