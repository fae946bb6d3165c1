"""Facts, one by one and in lists."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any
from uuid import uuid4

from google.protobuf.empty_pb2 import Empty

from afterturn.access.call import Call
from afterturn.access.stores import Store, StoreCatalog
from afterturn.db.database import Database
from afterturn.errors import FailedPrecondition, InvalidArgument, NotFound
from afterturn.formats import fact_lines
from afterturn.memory import importing, writes
from afterturn.memory.entry import Entry, check_etag
from afterturn.memory.fact import Fact, State
from afterturn.memory.handlers.entries import missing_entry, open_child
from afterturn.memory.lines import Line
from afterturn.memory.messages import entry_message, fact_message
from afterturn.memory.queries import entries, facts
from afterturn.memory.queries.actors import LockedActor
from afterturn.memory.revision import Revision
from afterturn.rpc import masks, names
from afterturn.rpc.paging import LAST_UID, Page
from afterturn.rpc.times import optional_time
from afterturn.transcripts.secrets import holds_secret
from afterturn.v1 import memory_pb2 as pb
from afterturn.v1.access_pb2 import READ, WRITE

_DEFAULT_PATH = "/notes.md"
_FACTS_PER_ENTRY_PAGE = 10_000


class FactHandlers:
    def __init__(self, db: Database, stores: StoreCatalog) -> None:
        self._db = db
        self._stores = stores

    async def ListFacts(self, request: pb.ListFactsRequest, call: Call) -> pb.ListFactsResponse:
        store, entry_id = await open_child(self._stores, request.parent, "entries", call, READ)
        entry = await entries.actor_and_etag(self._db, store, entry_id)
        if not (entry and call.sees_memory_of(entry["actor_id"])):
            raise missing_entry(request.parent)
        actor_id, etag = entry
        most = _FACTS_PER_ENTRY_PAGE
        page = Page(request, ("facts", etag), (-LAST_UID,), default=most, maximum=most)
        return _listing(store, actor_id, page, await facts.of_entry(self._db, store, actor_id, entry_id, page))

    async def ListActorFacts(self, request: pb.ListActorFactsRequest, call: Call) -> pb.ListFactsResponse:
        store = await self._stores.open(request.parent, call.principal, READ)
        actor_id, show_past, as_of = request.actor_id, request.show_past, optional_time(request, "as_of")
        successor_id = (
            names.parse(request.superseded_by, names.MEMORY_STORES, "facts")[1] if request.superseded_by else None
        )
        show_past |= bool(successor_id)
        page = Page(request, ("facts", store.uid, actor_id, show_past, as_of, successor_id), facts.FIRST_KEY)
        listed = await facts.of_actor(
            self._db, store, actor_id, page, show_past=show_past, as_of=as_of, successor_id=successor_id
        )
        return _listing(store, actor_id, page, listed)

    async def CreateFact(self, request: pb.CreateFactRequest, call: Call) -> pb.MemoryFact:
        store = await self._stores.open(request.parent, call.principal, WRITE)
        given, path = request.fact, request.fact.path or _DEFAULT_PATH
        if not given.actor_id:
            raise InvalidArgument("actor_id is required and must not be empty.")
        text = _one_fact(given.text)
        if request.refuse_secrets and await asyncio.to_thread(holds_secret, text):
            raise InvalidArgument(
                "text seems to hold a password, key or card number, and secrets are not remembered. Nothing was stored."
            )
        async with writes.locked(self._db, store, given.actor_id) as actor:
            entry = await entries.at_path(actor, path, "")
            revision = await writes.begin(actor, [entry] if entry else [], last_lines=writes.LINES_FOR_AN_APPEND)
            entry = entry or Entry.new(
                str(uuid4()), pb.ManagedMemoryEntry(actor_id=actor.actor_id, path=path), actor.now
            )
            settings = _settings(given)
            if request.keep_sources:
                settings["sources"] = importing.sources_of(given, actor.now)
            await writes.write(actor, revision, partial(_append, revision, entry, text, settings), len(text))
            return await _read_back(actor, revision.lines[entry.entry_id][-1].fact_id or "")

    async def GetFact(self, request: pb.GetFactRequest, call: Call) -> pb.MemoryFact:
        store, fact_id = await open_child(self._stores, request.name, "facts", call, READ)
        if (found := await facts.get(self._db, store, fact_id)) and call.sees_memory_of(found[0]):
            return fact_message(store, *found)
        raise _missing(request.name)

    async def UpdateFact(self, request: pb.UpdateFactRequest, call: Call) -> pb.MemoryFact:
        given = request.fact
        leaves = masks.resolve(request.update_mask, given)
        settings = {name: value for name, value in _settings(given).items() if name in leaves}
        text = _one_fact(given.text) if "text" in leaves else None
        async with self._editing(given.name, given.etag, call) as (actor, revision, shown):
            if shown.state is not State.CURRENT:
                raise FailedPrecondition(f"{given.name} is {shown.state}, and only a current fact can be changed.")
            await writes.write(actor, revision, partial(_update, revision, shown.id, text, settings), len(text or ""))
            return await _read_back(actor, shown.id)

    async def DeleteFact(self, request: pb.DeleteFactRequest, call: Call) -> Empty:
        async with self._editing(request.name, request.etag, call) as (actor, revision, shown):
            await writes.write(actor, revision, partial(_delete, revision, shown.id))
        return Empty()

    async def ImportFacts(self, request: pb.ImportFactsRequest, call: Call) -> pb.ImportFactsResponse:
        store = await self._stores.open(request.parent, call.principal, WRITE)
        async with writes.locked(self._db, store, request.actor_id) as actor:
            entry, count = await importing.import_facts(actor, request)
        return pb.ImportFactsResponse(entry=entry_message(store, entry) if entry else None, facts_imported=count)

    @asynccontextmanager
    async def _editing(self, name: str, etag: str, call: Call) -> AsyncIterator[tuple[LockedActor, Revision, Fact]]:
        store, fact_id = await open_child(self._stores, name, "facts", call, WRITE)
        found = await facts.get(self._db, store, fact_id)
        if not (found and call.sees_memory_of(found[0], WRITE)):
            raise _missing(name)
        async with writes.locked(self._db, store, found[0]) as actor:
            found = await facts.get(actor.connection, store, fact_id)
            if not found or found[0] != actor.actor_id:
                raise _missing(name)
            _, shown = found
            check_etag(shown.etag, etag, "fact")
            yield actor, await writes.begin(actor, await entries.with_ids(actor, {shown.entry_id}), [fact_id]), shown


def _one_fact(text: str) -> str:
    """The text without a list marker. It must neither hold a second fact nor swallow one that follows."""
    found = fact_lines.blocks(text.strip() + "\nnext")
    if len(found) != 2 or not found[0].text or fact_lines.facts(found[0].text + "\nnext") != [found[0].text, "next"]:
        raise InvalidArgument("text must be one fact: a line that is no heading, or a closed fenced block.")
    return found[0].text


def _settings(given: pb.MemoryFact) -> dict[str, Any]:
    standing = given.standing if given.HasField("standing") else None
    return {"expire_time": optional_time(given, "expire_time"), "standing": standing}


def _append(revision: Revision, entry: Entry, text: str, settings: dict[str, Any]) -> None:
    content = entry.content_followed_by(text)
    revision.put(entry.revised(revision.now, content=content), fact_line=content.count("\n") - text.count("\n"))
    last = revision.lines[entry.entry_id][-1]
    if last.text != text or not last.fact_id:
        raise FailedPrecondition(f"{entry.path} ends inside a fenced block. Close that, or give another path.")
    revision.set_fact(revision.facts[last.fact_id].but(**settings))


def _update(revision: Revision, fact_id: str, text: str | None, settings: dict[str, Any]) -> None:
    fact = revision.facts[fact_id]
    if text not in (None, fact.text):
        lines = [
            _reworded(line, text or "") if line.fact_id == fact_id else line for line in revision.lines[fact.entry_id]
        ]
        revision.put_lines(revision.entries[fact.entry_id], lines)
        # Otherwise reading them again would bring the old wording back.
        revision.forget(source.fingerprint for source in fact.sources)
        settings = {**settings, "edit_time": revision.now}
    revision.set_fact(revision.facts[fact_id].but(**settings))


def _reworded(line: Line, text: str) -> Line:
    """Keeps the line's list marker and ending, unless a fenced block would then stop being one."""
    marker, _, ending = line.raw.rpartition(line.text)
    return Line(("" if "\n" in text else marker) + text + ending, text, line.heading, line.fact_id)


def _delete(revision: Revision, fact_id: str) -> None:
    fact = revision.facts[fact_id]
    if fact.state is State.CURRENT:
        revision.remove_lines(fact.entry_id, {fact_id})
    else:
        revision.set_fact(fact.but(state=State.DELETED))


async def _read_back(actor: LockedActor, fact_id: str) -> pb.MemoryFact:
    found = await facts.get(actor.connection, actor.store, fact_id)
    assert found
    return fact_message(actor.store, *found)


def _listing(store: Store, actor_id: str, page: Page, listed: list[facts.ListedFact]) -> pb.ListFactsResponse:
    shown = page.fill(listed, lambda each: fact_message(store, actor_id, each.fact), lambda each: each.key)
    return pb.ListFactsResponse(facts=shown, next_page_token=page.next_token)


def _missing(name: str) -> NotFound:
    return NotFound(f"{name} does not exist. If it was deleted or retracted, the store's changes still hold it.")
