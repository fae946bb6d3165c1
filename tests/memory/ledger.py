"""Plays a pipeline's part against MemoryLedger."""

import hashlib
import itertools
import uuid
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from google.protobuf.empty_pb2 import Empty

from afterturn.access.call import acting_for
from afterturn.rpc.times import to_timestamp
from afterturn.v1 import memory_ledger_pb2 as pb
from afterturn.v1.memory_pb2 import ManagedMemoryEntry

ADMIN_UID = 1
SAID = datetime(2024, 3, 10, 12, tzinfo=UTC)

# Far from the uids of real pipelines in the same database.
_numbers = itertools.count(10**9)


def fingerprint(text):
    return hashlib.md5(text.encode()).digest()


def sourced(entry, content, quotes=None):
    """The entry with new content. Each line is its own quote, unless `quotes` gives them by fact."""
    written = pb.SourcedEntry(entry=entry)
    written.entry.content = content
    for text, quote in ({line: line for line in content.splitlines()} if quotes is None else quotes).items():
        source = pb.LedgerSource(
            session="session-stores/chats/sessions/one",
            item_id="7",
            quote=quote,
            event_time=to_timestamp(SAID),
            fingerprint=fingerprint(quote),
        )
        written.facts.append(pb.LedgerFact(text=text, sources=[source]))
    return written


def step(*writes, deletes=()):
    return pb.CommitStep(writes=writes, deletes={entry.name: entry.etag for entry in deletes})


@dataclass
class Run:
    stack: object
    store: str
    store_uid: int
    pipeline_uid: int
    number: int
    from_start: bool = False
    principal_uid: int = ADMIN_UID

    @classmethod
    async def of_new_pipeline(cls, stack, store):
        request = pb.OpenLedgerRequest(store=store)
        opened = await stack.runtime.router.call(request, pb.OpenLedgerResponse, acting_for(ADMIN_UID))
        return cls(stack, store, opened.store_uid, next(_numbers), next(_numbers))

    @property
    def name(self):
        return f"memory-pipelines/{self.pipeline_uid}/runs/{self.number}"

    @property
    def scope(self):
        return pb.LedgerRun(
            store=self.store,
            store_uid=self.store_uid,
            pipeline_uid=self.pipeline_uid,
            name=self.name,
            from_start=self.from_start,
        )

    def next(self, **changes):
        return replace(self, number=next(_numbers), **changes)

    def new(self, path, content, quotes=None, actor="a"):
        entry = ManagedMemoryEntry(name=f"{self.store}/entries/{uuid.uuid4()}", actor_id=actor, path=path)
        return sourced(entry, content, quotes)

    async def call(self, request, response_type=Empty):
        return await self.stack.runtime.router.call(request, response_type, acting_for(self.principal_uid))

    async def read(self, actor="a"):
        request = pb.ReadActorRequest(run=self.scope, actor_id=actor, ledger_version=pb.READS_ON_DEMAND)
        return await self.call(request, pb.ReadActorResponse)

    async def read_entries(self, actor="a", **fields):
        return await self.call(pb.ReadEntriesRequest(run=self.scope, actor_id=actor, **fields), pb.ReadEntriesResponse)

    async def entries(self, actor="a"):
        """All of them, with their facts."""
        listed = await self.stack.rest.entries(self.store, actor)
        return list((await self.read_entries(actor, names=[entry["name"] for entry in listed])).entries)

    async def seen(self, *fingerprints, actor="a"):
        request = pb.RecogniseMessagesRequest(run=self.scope, actor_id=actor, fingerprints=fingerprints)
        return set((await self.call(request, pb.RecogniseMessagesResponse)).seen)

    async def commit(self, *steps, actor="a", window=1, moves=(), **fields):
        """`moves` are (session uid, from, to)."""
        checkpoints = [pb.CheckpointMove(session_uid=uid, from_seq=start, to_seq=end) for uid, start, end in moves]
        request = pb.CommitWindowRequest(
            run=self.scope, actor_id=actor, window=window, steps=steps, checkpoints=checkpoints, **fields
        )
        return await self.call(request, pb.CommitWindowResponse)

    async def write(self, path, content, quotes=None, **fields):
        """Commits one new entry, and returns it."""
        (entry,) = (await self.commit(step(self.new(path, content, quotes)), **fields)).entries
        return entry

    async def apply(self, actor="a"):
        return await self.call(pb.ApplyProposalRequest(run=self.scope, actor_id=actor), pb.ApplyProposalResponse)

    async def revert(self, actor="a"):
        await self.call(pb.RevertActorRequest(run=self.scope, actor_id=actor))

    async def close(self):
        await self.call(pb.CloseRunRequest(run=self.scope))

    async def changes(self, *actors):
        request = pb.ListRunChangesRequest(run=self.scope, actor_ids=actors)
        return {actor.actor_id: actor.changes for actor in (await self.call(request, pb.ListRunChangesResponse)).actors}
