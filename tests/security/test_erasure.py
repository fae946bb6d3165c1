"""Erasing an actor from every store with one call."""

import pytest

from tests.support.api import eventually, unique, user
from tests.support.stack import create_database, running


@pytest.fixture(scope="module")
async def stack(postgres):
    """Of its own, since every row of its database is read."""
    async with running(await create_database(postgres)) as own:
        yield own


async def tables_holding(db, word):
    tables = await db.fetch(
        """SELECT format('%I.%I', schemaname, tablename) FROM pg_tables
           WHERE schemaname NOT IN ('pg_catalog', 'information_schema')"""
    )
    holds = "SELECT true FROM {} t WHERE strpos(t::text, $1) > 0 OR strpos(t::text, $2) > 0 LIMIT 1"
    return {table for (table,) in tables if await db.fetchval(holds.format(table), word, word.encode().hex())}


async def test_an_erasure_leaves_none_of_the_actors_words(stack, rest):
    actor, (_, owner) = unique("actor"), await rest.principal()
    sessions, foreign = await owner.session_store(searchable=True), await rest.memory_store()
    memory, previewed, _empty = [await owner.memory_store() for _ in range(3)]
    session = await owner.session(sessions, actor, user("I am allergic to quandongs."), user("I grow quandongs."))
    await owner("POST", f"{session}/items:pop", {"request_id": "kept-as-a-receipt"})
    await owner.session(sessions, "other", user("I am allergic to walnuts."))
    await owner.run(await owner.pipeline(sessions, memory))
    await owner.run(await owner.pipeline(sessions, previewed), dry_run=True)
    assert "quandongs" in str(await owner.every(f"{previewed}/proposals", "proposals", actor_id=actor))

    async def held_in(*schemas):
        return {table.partition(".")[0] for table in await tables_holding(stack.db, "quandong")} == set(schemas)

    await eventually(lambda: held_in("sessions", "memory", "recall"))
    erased = await owner("POST", "actors:erase", {"actor_id": actor})
    assert set(erased["erased_stores"]) == {sessions, memory, previewed} and foreign in erased["unreached_stores"]
    await eventually(held_in, 30)
    assert "erased_stores" not in await owner("POST", "actors:erase", {"actor_id": actor})
    assert "walnuts" in await owner.memory_text(memory, "other")


async def test_a_proposal_from_an_erased_session_is_not_applied(rest, sessions, memory):
    for actor in ("ana", "ben"):
        await rest.session(sessions, actor, user("I am allergic to walnuts."))
    preview = (await rest.run(await rest.pipeline(sessions, memory), dry_run=True))["name"]
    await rest("POST", f"{sessions}/actors:erase", {"actor_id": "ana"})
    await rest("POST", f"{preview}:apply")
    await rest.finished(preview)
    assert await rest.entries(memory, "ana") == [] and "walnuts" in await rest.memory_text(memory, "ben")
