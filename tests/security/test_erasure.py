"""Erasing an actor from every store with one call."""

import pytest

from tests.support.api import eventually, unique, user
from tests.support.scripted_model import keep_everything, note, notes, scripted_model
from tests.support.stack import create_database, running


def keep_and_invent(prompt):
    """The guards reject the second fact, which is then kept with its run."""
    if prompt.is_merge:
        return keep_everything(prompt)
    return notes(note(prompt.numbered[1], 1), note(f"{prompt.numbered[1]} Keeps 12 of them.", 1))


@pytest.fixture(scope="module")
async def stack(postgres):
    """Of its own, since every row of its database is read."""
    async with (
        scripted_model(keep_and_invent) as model,
        running(await create_database(postgres), llm_model="scripted", llm_base_url=model.url) as own,
    ):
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
    session_id, labels = session.rpartition("/")[2], {"metadata": {"topic": "quandongs"}}
    await owner.session(sessions, actor, user("More quandongs."), parent_session_id=session_id, **labels)
    await owner("POST", f"{sessions}/sessions:fork", {"source_session_id": session_id, "actor_id": actor})
    entry = await owner.remember(memory, actor, "/quandongs.md", "Sells quandongs", description="On quandongs")
    await owner("PATCH", entry["name"], {"content": "Buys quandongs"})
    await owner("DELETE", (await owner.remember(memory, actor, "/gone.md", "Dried quandongs"))["name"])
    await owner.session(sessions, "other", user("I am allergic to walnuts."))
    await owner.run(await owner.pipeline(sessions, memory))
    await owner.run(await owner.pipeline(sessions, previewed), dry_run=True)
    held = await owner.every(f"{previewed}/proposals", "proposals", actor_id=actor)
    for kind in ("changes", "rejected_facts"):
        assert "quandongs" in str([each.get(kind) for each in held])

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
