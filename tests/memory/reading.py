"""What tests look at in a memory store."""


async def changes(api, store, **filters):
    return await api.every(f"{store}/changes", "memory_changes", **filters)


async def contents(api, store, actor="a"):
    return {entry["path"]: entry.get("content", "") for entry in await api.entries(store, actor)}


async def quotes(api, entry_name):
    """Each fact's quotes, by its text."""
    facts = (await api("GET", f"{entry_name}/facts")).get("facts", [])
    return {fact["text"]: [source["quote"] for source in fact.get("sources", [])] for fact in facts}


async def revert_latest(api, store):
    return await api("POST", f"{(await changes(api, store))[0]['name']}:revert")


async def facts(api, store, actor="a", **query):
    return await api.every(f"{store}/facts", "facts", actor_id=actor, **query)
