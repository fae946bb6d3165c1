"""Searching entries. The ranking itself is `afterturn.memory.search`."""

from afterturn.access.call import Call
from afterturn.access.stores import StoreCatalog
from afterturn.db.database import Database
from afterturn.errors import InvalidArgument
from afterturn.limits import PAGE_BYTES
from afterturn.memory import paths
from afterturn.memory.messages import View, fact_name
from afterturn.memory.queries import entries
from afterturn.memory.search.engine import Search
from afterturn.rpc.paging import page_size
from afterturn.v1.access_pb2 import READ
from afterturn.v1.memory_pb2 import SearchEntriesRequest, SearchEntriesResponse


class SearchHandlers:
    def __init__(self, db: Database, stores: StoreCatalog, search: Search) -> None:
        self._db = db
        self._stores = stores
        self._search = search

    async def SearchEntries(self, request: SearchEntriesRequest, call: Call) -> SearchEntriesResponse:
        view, limit = View(request), _limit(request)
        paths.check_filter(request.path_prefix)
        store = await self._stores.open(request.parent, call.principal, READ)
        hits = await self._search.rank(
            store, request.actor_id, request.query, request.path_prefix, request.session_id, limit
        )
        ids = [hit.entry_id for hit in hits]
        found = await entries.found(self._db, store, request.actor_id, ids, content=view.has_content)
        results: list[SearchEntriesResponse.Result] = []
        room = PAGE_BYTES
        for hit in hits:
            if entry := found.get(hit.entry_id):
                result = SearchEntriesResponse.Result(
                    managed_memory_entry=view.show(store, entry),
                    score=hit.score,
                    fact=hit.fact.text if hit.fact and view.has_content else "",
                    fact_name=fact_name(store, hit.fact.id) if hit.fact else "",
                )
                # The answer holds each entry twice.
                room -= result.ByteSize() + result.managed_memory_entry.ByteSize()
                if room < 0 and results:
                    break
                results.append(result)
        return SearchEntriesResponse(
            results=results, managed_memory_entries=[result.managed_memory_entry for result in results]
        )


def _limit(request: SearchEntriesRequest) -> int:
    if request.limit and request.page_size and request.limit != request.page_size:
        raise InvalidArgument("limit is an alias of page_size. Give one, or the same value for both.")
    return page_size(request.page_size or request.limit)
