"""After a replica that lacks the last writes is promoted, uids and versions are given out again."""

from tests.support.api import eventually
from tests.support.replica import replicated_postgres
from tests.support.stack import running


async def test_a_search_returns_neither_what_was_lost_nor_another_stores_entries():
    async with replicated_postgres() as postgres, running(postgres.address.url, ["memory", "gateway"]) as stack:
        api = stack.rest
        ours, theirs = await api.memory_store(), await api.memory_store()
        await api.remember(ours, "a", "/kept.md", "Keeps bees")

        async def found():
            answer = await api("POST", f"{ours}/entries:search", {"actor_id": "a", "query": "bees"})
            return {(each["managed_memory_entry"]["path"], each["fact"]) for each in answer["results"]}

        for table in ("entries", "changes"):
            # Sequences are replicated some way ahead, which would hide the reuse.
            await stack.db.execute(f"SELECT setval(pg_get_serial_sequence('memory.{table}', 'uid'), 100)")
        await postgres.stop_replicating()
        for number in range(3):
            await api.remember(ours, "a", f"/lost-{number}.md", "Lost bees")
        assert len(await found()) == 4

        await postgres.fail_over()

        async def answers():
            return (await api.send("GET", ours))[0] == 200

        await eventually(answers)
        await api.remember(theirs, "a", "/secret.md", "Secret bees")
        # As many writes as were lost, so that the actor's version is the cached one again.
        for number in range(3):
            await api.remember(ours, "a", f"/lost-{number}.md", "New bees")
        assert await found() == {("/kept.md", "Keeps bees"), *((f"/lost-{n}.md", "New bees") for n in range(3))}
