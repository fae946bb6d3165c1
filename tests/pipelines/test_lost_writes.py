"""The sessions' database goes back in time, as when a lagging replica is promoted, and reuses its numbers."""

import pytest

from tests.pipelines.scripts import LONG_HISTORY, PARROT, TORTOISE, Gate, counts, said, start
from tests.support.api import eventually, user
from tests.support.replica import replicated_postgres
from tests.support.stack import running

LOST = "I keep a newt named Plim."


async def lose_items(db, session, *, keeping):
    uid = await db.fetchval(
        "UPDATE sessions.sessions SET last_seq = $2, item_count = $2 WHERE session_id = $1 RETURNING uid",
        session.rpartition("/")[2],
        keeping,
    )
    await db.execute("DELETE FROM sessions.items WHERE session_uid = $1 AND seq > $2", uid, keeping)


async def change_server(db, pipeline):
    """The feed knows a failover by a cursor that another server gave out."""
    query = "UPDATE pipelines.pipelines SET feed_cursor = 'another:1' WHERE id = $1"
    await db.execute(query, pipeline.rpartition("/")[2])


@pytest.mark.parametrize("regrowth", [1, 2, 70], ids=["shorter", "as long", "longer"])
async def test_items_with_reused_numbers_are_read_once(stack, rest, model, sessions, memory, pipeline, regrowth):
    session = await rest.session(sessions, "a", *said([TORTOISE, LOST, LOST]))
    await rest.run(pipeline)
    await lose_items(stack.db, session, keeping=1)
    await change_server(stack.db, pipeline)
    await rest.append(session, *said(LONG_HISTORY[:regrowth]))
    model.prompts.clear()
    await rest.run(pipeline)
    read = [text for prompt in model.prompts if not prompt.is_merge for text in prompt.numbered.values()]
    assert read == LONG_HISTORY[:regrowth]
    await rest.append(session, user(PARROT))
    assert counts(await rest.run(pipeline), "items_read") == (1,) and PARROT in await rest.memory_text(memory, "a")


async def test_a_new_server_that_lost_nothing_causes_no_rereading(stack, rest, sessions, pipeline):
    session = await rest.session(sessions, "a", *said([TORTOISE, LOST]))
    await rest.run(pipeline)
    await rest.append(session, user(PARROT))
    await change_server(stack.db, pipeline)
    assert counts(await rest.run(pipeline), "items_read") == (1,)


async def test_a_uid_that_has_gone_to_another_actor_is_not_read(stack, rest, model, sessions, memory, pipeline):
    await rest.session(sessions, "a", *said(LONG_HISTORY[:40]))
    reused = await rest.session(sessions, "a", user(LOST))
    gate = model.script = Gate()
    run = await start(rest, pipeline)
    await gate.holds()
    await stack.db.execute("UPDATE sessions.sessions SET actor_id = 'b' WHERE session_id = $1", reused.split("/")[-1])
    gate.open()
    assert (await rest.finished(run))["state"] == "SUCCEEDED" and "newt" not in await rest.memory_text(memory, "a")


async def test_a_window_that_was_read_from_the_old_primary_moves_no_checkpoint_on_the_new(model):
    settings = {"llm_model": "scripted", "llm_base_url": model.url}
    async with replicated_postgres() as postgres, running(postgres.address.url, **settings) as stack:
        api = stack.rest
        sessions, memory = await api.session_store(), await api.memory_store()
        pipeline = await api.pipeline(sessions, memory)
        session = await api.session(sessions, "a", user(TORTOISE))
        await postgres.stop_replicating()
        await api.append(session, user(LOST))
        gate = model.script = Gate("Plim")
        await start(api, pipeline)
        await gate.holds()
        await postgres.fail_over()

        async def answers():
            return (await api.send("GET", session))[0] == 200

        await eventually(answers)
        gate.open()
        await api.append(session, user(PARROT))
        await api.run(pipeline)
        assert sorted((await api.memory_text(memory, "a")).splitlines()) == [PARROT, TORTOISE]
