"""Searches and contexts, once the index has caught up."""

from tests.support.api import eventually

MARCH, JUNE = "2025-03-10T12:00:00Z", "2025-06-10T12:00:00Z"
REFUND = "I have issued a refund of 588 euros, reference RF-7781."


async def said(api, store, when, *items, actor="ana", **fields):
    session = await api.session(store, actor, **fields)
    await api("POST", f"{session}/items:append", {"items": [{"data": item, "event_time": when} for item in items]})
    return session


async def search_now(api, store, query, actor="ana", **fields):
    return {"results": [], **await api("POST", f"{store}/items:search", {"actor_id": actor, "query": query, **fields})}


async def context_now(api, query, actor="ana", **fields):
    return {
        "text": "",
        "pieces": [],
        **await api("POST", "context:build", {"actor_id": actor, "query": query, **fields}),
    }


async def search(*arguments, **fields):
    return (await _complete(search_now, *arguments, **fields))["results"]


async def texts(*arguments, **fields):
    return [result["text"] for result in await search(*arguments, **fields)]


async def context(*arguments, **fields):
    return await _complete(context_now, *arguments, **fields)


async def _complete(call, *arguments, **fields):
    async def answer():
        reply = await call(*arguments, **fields)
        return not reply["pending_items"] and reply

    return await eventually(answer)
