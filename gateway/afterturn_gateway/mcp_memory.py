"""What the memory tools need, through the router and with the MCP caller's credentials."""

from contextlib import suppress
from dataclasses import dataclass

from google.protobuf.empty_pb2 import Empty

from afterturn.access.call import Credentials
from afterturn.client.types import Context, ContextPiece, Entry, Fact, SearchResult
from afterturn.errors import NotFound
from afterturn.server.router import Router
from afterturn.v1 import memory_pb2 as pb
from afterturn.v1 import recall_pb2


@dataclass(frozen=True)
class RoutedMemory:
    """Fills only the fields that the tools read."""

    router: Router
    credentials: Credentials
    store: str
    # Empty stands for the actor that the caller's token is limited to.
    actor_id: str
    session_store: str

    async def list_entries(self, page_size: int, page_token: str = "") -> pb.ListEntriesResponse:
        """Without their content."""
        request = pb.ListEntriesRequest(
            parent=self.store,
            actor_id=self.actor_id,
            page_size=page_size,
            page_token=page_token,
            view=pb.MANAGED_MEMORY_ENTRY_VIEW_BASIC,
        )
        return await self.router.call(request, pb.ListEntriesResponse, self.credentials)

    async def content_of(self, entry_id: str) -> str:
        request = pb.GetEntryRequest(name=f"{self.store}/entries/{entry_id}")
        with suppress(NotFound):
            entry = await self.router.call(request, pb.ManagedMemoryEntry, self.credentials)
            if self.actor_id in ("", entry.actor_id):
                return entry.content
        raise NotFound("There is no such entry. List the resources to see those that exist.")

    async def context(self, query: str) -> Context:
        request = recall_pb2.BuildContextRequest(
            actor_id=self.actor_id, memory_store=self.store, session_store=self.session_store, query=query
        )
        built = await self.router.call(request, recall_pb2.BuildContextResponse, self.credentials)
        kinds = recall_pb2.ContextPiece.Kind
        return Context(
            built.text, [ContextPiece(kinds.Name(one.kind), one.text, fact=one.fact) for one in built.pieces]
        )

    async def search(self, query: str, limit: int) -> list[SearchResult]:
        request = pb.SearchEntriesRequest(parent=self.store, actor_id=self.actor_id, query=query, page_size=limit)
        found = await self.router.call(request, pb.SearchEntriesResponse, self.credentials)
        return [SearchResult(_entry(hit.managed_memory_entry), hit.score, hit.fact) for hit in found.results]

    async def entries_at(self, path: str) -> list[Entry]:
        request = pb.ListEntriesRequest(parent=self.store, actor_id=self.actor_id, path=path, page_size=100)
        found = await self.router.call(request, pb.ListEntriesResponse, self.credentials)
        return [_entry(entry) for entry in found.managed_memory_entries]

    async def facts_of(self, entry: str) -> list[Fact]:
        facts: list[Fact] = []
        request = pb.ListFactsRequest(parent=entry, page_size=100)
        while True:
            page = await self.router.call(request, pb.ListFactsResponse, self.credentials)
            facts += map(_fact, page.facts)
            if not page.next_page_token:
                return facts
            request.page_token = page.next_page_token

    async def get_fact(self, name: str) -> Fact:
        return _fact(await self.router.call(pb.GetFactRequest(name=name), pb.MemoryFact, self.credentials))

    async def add_fact(self, path: str, text: str) -> None:
        fact = pb.MemoryFact(actor_id=self.actor_id, path=path, text=text)
        request = pb.CreateFactRequest(parent=self.store, fact=fact, refuse_secrets=True)
        await self.router.call(request, pb.MemoryFact, self.credentials)

    async def delete_fact(self, name: str) -> None:
        await self.router.call(pb.DeleteFactRequest(name=name), Empty, self.credentials)


def _entry(entry: pb.ManagedMemoryEntry) -> Entry:
    return Entry(name=entry.name, path=entry.path, content=entry.content, description=entry.description)


def _fact(fact: pb.MemoryFact) -> Fact:
    return Fact(fact.text, name=fact.name, path=fact.path)
