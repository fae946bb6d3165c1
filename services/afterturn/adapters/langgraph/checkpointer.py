"""LangGraph's checkpoint saver. A thread is a session that is only ever appended to, so writers need no lock."""

import threading
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from cachetools import LRUCache
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    WRITES_IDX_MAP,
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
    DeltaChannelHistory,
    get_checkpoint_metadata,
)
from langgraph.checkpoint.serde.base import SerializerProtocol
from langgraph.checkpoint.serde.encrypted import EncryptedSerializer

from afterturn.adapters.langgraph.appends import JoinedAppends
from afterturn.adapters.langgraph.batch import Batch, Build, Holdings, item_number
from afterturn.adapters.langgraph.handovers import Handovers
from afterturn.adapters.langgraph.records import Record, SavedCheckpoint, SavedWrites, Write, encode, parse
from afterturn.adapters.langgraph.thread import Thread, config_of
from afterturn.adapters.session_log import AnyClient, SessionLog
from afterturn.client import NewItem
from afterturn.client.background import iterate, wait_for
from afterturn.client.session_ids import session_id_for
from afterturn.errors import NotFound

_THREADS_REMEMBERED = 1024
# Keys of a session's metadata.
_FRAMEWORK, _THREAD_ID = "framework", "langgraph_thread"


class Checkpointer(BaseCheckpointSaver[int]):
    """For sync and async graphs. A thread's actor is `configurable.actor_id` at its first write, else its id.

    The root graph's `messages_key` channel is what pipelines read, unless `serde` encrypts.
    """

    def __init__(
        self, client: AnyClient, store: str, *, serde: SerializerProtocol | None = None, messages_key: str = "messages"
    ) -> None:
        super().__init__(serde=serde)
        self._log = SessionLog(client, store, parse)
        self._appends = JoinedAppends(self._log.client, store)
        self._handovers = Handovers()
        self._messages_key = None if isinstance(serde, EncryptedSerializer) else messages_key
        # What each thread is known to hold. Every run begins with a read, which brings this up to date.
        self._holdings: LRUCache[str, Holdings] = LRUCache(_THREADS_REMEMBERED)
        self._lock = threading.Lock()

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        thread = await self._read(_thread_id(config))
        return thread.restore(saved) if (saved := thread.find(config)) else None

    async def alist(
        self,
        config: RunnableConfig | None,
        *,
        filter: dict[str, Any] | None = None,
        before: RunnableConfig | None = None,
        limit: int | None = None,
    ) -> AsyncIterator[CheckpointTuple]:
        """Newest first within each thread."""
        wanted = (config or {}).get("configurable", {})
        before_id = (before or {}).get("configurable", {}).get("checkpoint_id")
        count = 0
        async for thread in self._threads(wanted.get("thread_id")):
            for saved in sorted(thread.checkpoints.values(), key=lambda saved: saved.id, reverse=True):
                if limit is not None and count >= limit:
                    return
                if (
                    wanted.get("checkpoint_ns") in (None, saved.namespace)
                    and wanted.get("checkpoint_id") in (None, "", saved.id)
                    and (not before_id or saved.id < before_id)
                    and self._passes(saved, filter or {})
                ):
                    count += 1
                    yield thread.restore(saved)

    async def aput(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        namespace = config["configurable"].get("checkpoint_ns", "")
        # A subgraph's "human" messages are often written by another agent.
        messages = [] if namespace else await self._messages(config, checkpoint, new_versions)

        def build(batch: Batch) -> Record:
            channels = {channel: batch.add_value(value) for channel, value in checkpoint["channel_values"].items()}
            for value in messages:
                batch.add_messages(value)
            return SavedCheckpoint(
                namespace=namespace,
                id=checkpoint["id"],
                parent_id=config["configurable"].get("checkpoint_id"),
                checkpoint=self.serde.dumps_typed({**checkpoint, "channel_values": {}}),
                metadata=self.serde.dumps_typed(get_checkpoint_metadata(config, metadata)),
                channels=channels,
            )

        address = _thread_id(config), namespace, checkpoint["id"]
        if metadata.get("source") != "input" or not await self._handovers.offer(address, build):
            await self._save(config, [build])
        return config_of(*address)

    async def aput_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        target = config["configurable"]
        namespace, checkpoint_id = target.get("checkpoint_ns", ""), target["checkpoint_id"]

        def build(batch: Batch) -> Record:
            saved = [
                Write(WRITES_IDX_MAP.get(channel, index), channel, batch.add_value(value))
                for index, (channel, value) in enumerate(writes)
            ]
            return SavedWrites(namespace, checkpoint_id, task_id, task_path, saved)

        await self._save(config, [*self._handovers.take((_thread_id(config), namespace, checkpoint_id)), build])

    async def adelete_thread(self, thread_id: str) -> None:
        await self._log.delete(session_id_for(str(thread_id)))

    async def acopy_thread(self, source_thread_id: str, target_thread_id: str) -> None:
        """A fork, with the source's actor. The target must be new."""
        client, store = self._log.client, self._log.store
        source_id, target_id = session_id_for(str(source_thread_id)), session_id_for(str(target_thread_id))
        with suppress(NotFound):
            actor_id = (await client.get_session(store, source_id)).actor_id
            await client.fork_session(
                store, source_id, target_id, actor_id=actor_id, metadata=_labels(target_thread_id)
            )

    async def aget_delta_channel_history(
        self, *, config: RunnableConfig, channels: Sequence[str]
    ) -> Mapping[str, DeltaChannelHistory]:
        thread = await self._read(_thread_id(config))
        return {channel: thread.delta_history(thread.find(config), channel) for channel in channels}

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return wait_for(self.aget_tuple(config))

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        return wait_for(self.aput(config, checkpoint, metadata, new_versions))

    def put_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        wait_for(self.aput_writes(config, writes, task_id, task_path))

    def delete_thread(self, thread_id: str) -> None:
        wait_for(self.adelete_thread(thread_id))

    def copy_thread(self, source_thread_id: str, target_thread_id: str) -> None:
        wait_for(self.acopy_thread(source_thread_id, target_thread_id))

    def get_delta_channel_history(
        self, *, config: RunnableConfig, channels: Sequence[str]
    ) -> Mapping[str, DeltaChannelHistory]:
        return wait_for(self.aget_delta_channel_history(config=config, channels=channels))

    async def _read(self, thread_id: str) -> Thread:
        copy = await self._log.copy(session_id_for(thread_id))
        thread = Thread(thread_id, copy.records, self.serde)
        with self._lock:
            self._holdings[thread_id] = Holdings(thread.stored_keys, item_number(copy.last_mark or "0"))
        return thread

    async def _threads(self, thread_id: object) -> AsyncIterator[Thread]:
        if thread_id is not None:
            yield await self._read(str(thread_id))
            return
        async for session in self._log.client.list_sessions(self._log.store, metadata={_FRAMEWORK: "langgraph"}):
            yield await self._read(session.metadata[_THREAD_ID])

    def _passes(self, saved: SavedCheckpoint, wanted: dict[str, Any]) -> bool:
        metadata = self.serde.loads_typed(saved.metadata)
        return all(metadata.get(key) == value for key, value in wanted.items())

    async def _messages(self, config: RunnableConfig, checkpoint: Checkpoint, changed: ChannelVersions) -> list[Any]:
        """Values of the messages channel that may hold new messages."""
        channel = self._messages_key
        if channel is None or channel not in changed:
            return []
        if (value := checkpoint["channel_values"].get(channel)) is not None:
            return [getattr(value, "value", value)]  # A DeltaChannel wraps its snapshots.
        # Between snapshots, a DeltaChannel's messages are only in the writes on the parent checkpoint.
        thread = await self._read(_thread_id(config))
        parent = thread.find(config)
        return [written for _, _, written in thread.writes(parent, channel)] if parent else []

    async def _save(self, config: RunnableConfig, builds: Sequence[Build]) -> None:
        thread_id = _thread_id(config)
        try:
            await self._append(thread_id, builds)
        except NotFound:
            actor_id = config["configurable"].get("actor_id")
            session_id = session_id_for(thread_id)
            await self._log.create(session_id, session_id if actor_id is None else str(actor_id), _labels(thread_id))
            # The thread may have been deleted since it was read.
            with self._lock:
                self._holdings.pop(thread_id, None)
            await self._append(thread_id, builds)

    async def _append(self, thread_id: str, builds: Sequence[Build]) -> None:
        with self._lock:
            held = self._holdings.setdefault(thread_id, Holdings())
        batch, last_number = Batch(self.serde, held.keys), held.last_number
        records = [NewItem(encode(build(batch))) for build in builds]
        appended = (await self._appends.append(session_id_for(thread_id), [*batch.items.values(), *records])).items
        # A number that is given twice shows that the database lost items, to which this batch may refer.
        held.lost |= item_number(appended[0].item_id) <= last_number
        if held.lost:
            with self._lock:
                self._holdings.pop(thread_id, None)
            await self._append(thread_id, builds)
            return
        held.keys.update(batch.items)
        held.last_number = max(held.last_number, item_number(appended[-1].item_id))

    # Last, because its name hides the builtin from the annotations above.
    def list(
        self,
        config: RunnableConfig | None,
        *,
        filter: dict[str, Any] | None = None,
        before: RunnableConfig | None = None,
        limit: int | None = None,
    ) -> Iterator[CheckpointTuple]:
        return iterate(self.alist(config, filter=filter, before=before, limit=limit))


def _thread_id(config: RunnableConfig) -> str:
    return str(config["configurable"]["thread_id"])


def _labels(thread_id: object) -> dict[str, str]:
    return {_FRAMEWORK: "langgraph", _THREAD_ID: str(thread_id)}
