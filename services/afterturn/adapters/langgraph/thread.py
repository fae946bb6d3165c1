"""One thread's records, indexed, and turned back into LangGraph's types."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import CheckpointTuple, DeltaChannelHistory, PendingWrite
from langgraph.checkpoint.serde.base import SerializerProtocol

from afterturn.adapters.langgraph.records import Parsed, Reference, SavedCheckpoint, SavedWrites, Segment, Write
from afterturn.adapters.langgraph.serializing import load
from afterturn.errors import FailedPrecondition


def config_of(thread_id: str, namespace: str, checkpoint_id: str) -> RunnableConfig:
    return {"configurable": {"thread_id": thread_id, "checkpoint_ns": namespace, "checkpoint_id": checkpoint_id}}


class Thread:
    def __init__(self, thread_id: str, records: Iterable[Parsed], serde: SerializerProtocol) -> None:
        self.id = thread_id
        self.stored_keys: set[str] = set()
        self.checkpoints: dict[tuple[str, str], SavedCheckpoint] = {}
        self._segments: dict[str, Segment] = {}
        self._writes: defaultdict[tuple[str, str], list[SavedWrites]] = defaultdict(list)
        self._serde = serde
        for record in records:
            if isinstance(record, str):
                self.stored_keys.add(record)
            elif isinstance(record, SavedCheckpoint):
                self.checkpoints[record.namespace, record.id] = record
            elif isinstance(record, SavedWrites):
                self._writes[record.namespace, record.checkpoint_id].append(record)
            # One that extends a segment from before the thread was cleared is useless, and must not count as stored.
            elif isinstance(record, Segment) and (not record.extends or record.extends in self._segments):
                self._segments.setdefault(record.key, record)
        self.stored_keys.update(self._segments)

    def find(self, config: RunnableConfig) -> SavedCheckpoint | None:
        """The checkpoint that the config names, or else the latest in its namespace."""
        namespace = config["configurable"].get("checkpoint_ns", "")
        wanted = config["configurable"].get("checkpoint_id")
        wanted = wanted or max((found for space, found in self.checkpoints if space == namespace), default="")
        return self.checkpoints.get((namespace, wanted))

    def restore(self, saved: SavedCheckpoint) -> CheckpointTuple:
        values = {channel: self._value(reference) for channel, reference in saved.channels.items()}
        return CheckpointTuple(
            config=config_of(self.id, saved.namespace, saved.id),
            checkpoint=self._serde.loads_typed(saved.checkpoint) | {"channel_values": values},
            metadata=self._serde.loads_typed(saved.metadata),
            parent_config=config_of(self.id, saved.namespace, saved.parent_id) if saved.parent_id else None,
            pending_writes=self.writes(saved),
        )

    def writes(self, saved: SavedCheckpoint, channel: str | None = None) -> list[PendingWrite]:
        """In the order in which LangGraph applies them."""
        kept: dict[tuple[str, int], tuple[str, Write]] = {}
        for task in self._writes[saved.namespace, saved.id]:
            for write in task.writes:
                # A repeat of an ordinary write is ignored. Errors and interrupts have negative indexes, and replace.
                if write.index < 0 or (task.task_id, write.index) not in kept:
                    kept[task.task_id, write.index] = task.task_path, write
        ordered = sorted(kept.items(), key=lambda pair: (pair[1][0], pair[0]))
        return [
            (task_id, write.channel, self._value(write.value))
            for (task_id, _), (_, write) in ordered
            if channel in (None, write.channel)
        ]

    def delta_history(self, saved: SavedCheckpoint | None, channel: str) -> DeltaChannelHistory:
        """The channel's last whole value among the checkpoint's ancestors, and the writes since."""
        history = DeltaChannelHistory(writes=[])
        for ancestor in self._ancestors(saved):
            history["writes"] += reversed(self.writes(ancestor, channel))
            if channel in ancestor.channels:
                history["seed"] = self._value(ancestor.channels[channel])
                break
        history["writes"].reverse()
        return history

    def _ancestors(self, saved: SavedCheckpoint | None) -> Iterator[SavedCheckpoint]:
        while saved and (saved := self.checkpoints.get((saved.namespace, saved.parent_id or ""))):
            yield saved

    def _value(self, reference: Reference) -> Any:
        if reference.key and reference.key not in self._segments:
            raise FailedPrecondition(f"thread {self.id!r} lost items while a graph was running; delete the thread")
        segments, key = [], reference.key
        while key:
            segments.append(self._segments[key])
            key = segments[-1].extends
        values = [load(self._serde, value) for segment in reversed(segments) for value in segment.values]
        return values if reference.is_list else values[0]
