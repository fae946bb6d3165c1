"""Pydantic AI's `ConversationStore` over a session store."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import replace
from typing import cast

from pydantic_ai import conversation_store
from pydantic_ai.conversation_store import (
    ConversationConflict,
    ConversationDetails,
    ConversationEntry,
    ConversationRecord,
)

from afterturn.adapters.pydantic_ai.items import Parsed, Stored, links, parse, saves, session_of, to_append
from afterturn.adapters.session_log import AnyClient, Copy, SessionLog
from afterturn.errors import Aborted, AlreadyExists, NotFound

_LABEL = {"framework": "pydantic-ai"}
_READS_AT_ONCE = 8
# The framework asks for entries without naming their conversation, but always just after reading its record.
_last_conversation: ContextVar[str | None] = ContextVar("last_conversation", default=None)


class ConversationStore(conversation_store.ConversationStore):
    """One actor's conversations, a session each. Deleting one deletes its messages; its forks keep their copies."""

    def __init__(self, client: AnyClient, store: str, actor_id: str) -> None:
        self._log = SessionLog(client, store, parse)
        self._actor_id = actor_id

    async def read_record(self, conversation_id: str) -> ConversationRecord | None:
        _last_conversation.set(conversation_id)
        session_id = session_of(self._actor_id, conversation_id)
        return self._record(session_id, await self._log.read(session_id))

    async def read_records(self, *, scope: str | None = None, limit: int | None = None) -> list[ConversationRecord]:
        allowance = asyncio.Semaphore(_READS_AT_ONCE)

        async def latest(session_id: str) -> ConversationRecord | None:
            async with allowance:
                with suppress(NotFound):
                    last = await self._log.client.last_items(self._log.store, session_id, 1)
                    record = self._record(session_id, [parse(item) for item in last])
                    return record or self._record(session_id, await self._log.read(session_id))
                return None

        found = await asyncio.gather(*map(latest, await self._session_ids()))
        records = [record for record in found if record and scope in (None, record.scope)]
        return sorted(records, key=lambda record: record.updated_at, reverse=True)[:limit]

    async def read_entry(self, entry_id: str) -> ConversationEntry:
        return (await self.read_history(entry_id, limit=1))[0]

    async def read_history(self, head_id: str | None, *, limit: int | None = None) -> list[ConversationEntry]:
        if head_id is None:
            return []
        log = await self._log_holding(head_id)
        linked, entries = links(log), list[ConversationEntry]()
        while head_id is not None and (limit is None or len(entries) < limit):
            parent_id, position = linked[head_id]
            message = cast(Stored, log[position]).read_message()
            entries.append(ConversationEntry(id=head_id, parent_id=parent_id, message=message))
            head_id = parent_id
        return entries[::-1]

    async def write_record(
        self,
        record: ConversationRecord,
        *,
        new_entries: Sequence[ConversationEntry] = (),
        expected_revision: str | None,
    ) -> None:
        if expected_revision is None:
            await self._create(record)
        while True:
            copy, stored = await self._unchanged(record.conversation_id, expected_revision)
            if record.head_id not in {None, *links(copy.records), *(entry.id for entry in new_entries)}:
                raise ConversationConflict(record.conversation_id)
            if stored:
                record = replace(record, title=stored.title, metadata=stored.metadata)
            if await self._appended(copy, record, new_entries):
                return

    async def write_details(
        self,
        conversation_id: str,
        details: ConversationDetails,
        *,
        expected_revision: str,
        expected: ConversationDetails | None = None,
    ) -> ConversationRecord:
        while True:
            copy, stored = await self._unchanged(conversation_id, expected_revision)
            if not stored or any(getattr(stored, key) != value for key, value in (expected or {}).items()):
                raise ConversationConflict(conversation_id)
            record = replace(stored, **details)
            if await self._appended(copy, record, ()):
                return record

    async def delete_record(self, conversation_id: str, *, expected_revision: str) -> None:
        await self._unchanged(conversation_id, expected_revision)
        await self._log.delete(session_of(self._actor_id, conversation_id))

    def _record(self, session_id: str, log: Sequence[Parsed]) -> ConversationRecord | None:
        record = next((save.read_record() for save in saves(log)), None)
        # Until its first save, a fork ends with a record of its source.
        return record if record and session_of(self._actor_id, record.conversation_id) == session_id else None

    async def _session_ids(self) -> list[str]:
        sessions = self._log.client.list_sessions(self._log.store, actor_id=self._actor_id, metadata=_LABEL)
        return [session.session_id async for session in sessions]

    async def _log_holding(self, entry_id: str) -> Sequence[Parsed]:
        if (likely := _last_conversation.get()) is not None:
            log = await self._log.read(session_of(self._actor_id, likely))
            if entry_id in links(log):
                return log
        for session_id in await self._session_ids():
            if entry_id in links(log := await self._log.read(session_id)):
                return log
        raise KeyError(entry_id)

    async def _create(self, record: ConversationRecord) -> None:
        session_id = session_of(self._actor_id, record.conversation_id)
        if record.forked_from is None or record.head_id is None:
            await self._log.create(session_id, self._actor_id, _LABEL)
            return
        # By the server, so that pipelines know the copied messages to be old.
        source = session_of(self._actor_id, record.forked_from)
        for save in saves(await self._log.read(source)):
            if record.head_id in save.entries:
                with suppress(AlreadyExists, NotFound):
                    await self._log.client.fork_session(
                        self._log.store,
                        source,
                        session_id,
                        actor_id=self._actor_id,
                        up_to_item_id=save.item_id,
                        metadata=_LABEL,
                    )

    async def _unchanged(self, conversation_id: str, revision: str | None) -> tuple[Copy, ConversationRecord | None]:
        session_id = session_of(self._actor_id, conversation_id)
        copy = await self._log.copy(session_id)
        stored = self._record(session_id, copy.records)
        if copy.session is None or (stored and stored.revision) != revision:
            raise ConversationConflict(conversation_id)
        return copy, stored

    async def _appended(self, copy: Copy, record: ConversationRecord, entries: Sequence[ConversationEntry]) -> bool:
        """False if the session has changed since the copy was made."""
        assert copy.session is not None
        session_id, items = session_of(self._actor_id, record.conversation_id), to_append(copy.records, record, entries)
        try:
            await self._log.client.append(self._log.store, session_id, items, expected_revision=copy.session.revision)
        except (Aborted, NotFound):
            return False
        return True
