"""What the search tests ask of a running server."""

from tests.support.api import eventually

ACTOR = "ada"


async def search(api, store, query, **fields):
    body = {"actor_id": ACTOR, "query": query, **fields}
    return (await api("POST", f"{store}/entries:search", body)).get("results", [])


async def paths(api, store, query, **fields):
    return [result["managed_memory_entry"]["path"] for result in await search(api, store, query, **fields)]


async def write(api, store, contents):
    return {path: await api.remember(store, ACTOR, path, content) for path, content in contents.items()}


async def embedded(stack):
    """Waits until every entry has its vectors from every model in use."""

    async def idle():
        return await stack.db.fetchval(
            """SELECT (SELECT bool_and(backfilled) FROM memory.embedding_models)
                      AND NOT EXISTS (SELECT FROM memory.embedding_queue)"""
        )

    await eventually(idle)
