"""What callers do to memory holds against real pipelines and extractions."""

import asyncio
import json
import subprocess
import uuid

import pytest

from tests.memory.reading import changes, quotes, revert_latest
from tests.support.api import assistant, eventually, user
from tests.support.scripted_model import keep_everything, scripted_model
from tests.support.stack import create_database, running

BEES = "I keep bees in Zorblatia."
CELLO = "I play the cello."
FIGS = "I grow figs."


@pytest.fixture(scope="module")
async def endpoint():
    async with scripted_model() as served:
        yield served


@pytest.fixture(scope="module")
async def stack(postgres, endpoint):
    async with running(await create_database(postgres), llm_base_url=endpoint.url, llm_model="scripted") as own:
        yield own


@pytest.fixture
def model(endpoint):
    endpoint.script, endpoint.prompts = keep_everything, []
    return endpoint


@pytest.fixture
async def pipeline(rest, sessions, memory, model):
    return await rest.pipeline(sessions, memory)


async def replay_by_clearing(rest, session, texts):
    """As an adapter does that pops by clearing and appending everything again."""
    await rest("POST", f"{session}/items:clear")
    await rest.append(session, *(item for text in texts for item in (user(text), assistant(f"Noted: {text}"))))


async def replay_with_ids(rest, session, texts):
    """As a checkpointer does that appends the whole list of messages on every turn."""
    messages = [{"content": text, "id": str(uuid.uuid5(uuid.NAMESPACE_OID, text))} for text in texts]
    await rest.append(session, *({"type": "human", "data": message} for message in messages))


replays = pytest.mark.parametrize("replay", [replay_by_clearing, replay_with_ids])


async def facts(rest, memory):
    return set((await rest.memory_text(memory, "a")).splitlines())


async def read_in_every_way(rest, sessions, memory, pipeline, session):
    """Returns the pipeline that has replaced this one."""
    await rest.run(pipeline)
    await rest.run(pipeline, actor_ids=["a"], from_start=True)
    await rest("POST", f"{session}/extractions", {"memory_store": memory})
    await rest("DELETE", pipeline)
    successor = await rest.pipeline(sessions, memory)
    await rest.run(successor)
    return successor


async def run_around(rest, model, pipeline, interruption, *, merging=False, **options):
    """Runs the pipeline, and awaits the interruption while the model is thinking."""
    interrupted = False

    async def script(prompt):
        nonlocal interrupted
        if prompt.is_merge == merging and not interrupted:
            interrupted = True
            await interruption()
        return keep_everything(prompt)

    model.script = script
    await rest.run(pipeline, **options)
    assert interrupted


def erase(rest, memory):
    return rest("POST", f"{memory}/actors:erase", {"actor_id": "a"})


@replays
async def test_a_deleted_fact_stays_gone_until_it_is_said_again(rest, sessions, memory, pipeline, replay):
    session = await rest.session(sessions, "a")
    await replay(rest, session, [f"{BEES} {CELLO}"])
    await rest.run(pipeline)
    (entry,) = await rest.entries(memory, "a")
    await rest("PATCH", entry["name"], {"content": CELLO})

    await replay(rest, session, [f"{BEES} {CELLO}", FIGS])
    pipeline = await read_in_every_way(rest, sessions, memory, pipeline, session)
    assert await quotes(rest, entry["name"]) == {CELLO: [CELLO], FIGS: [FIGS]}

    await rest.append(session, user(BEES))
    await rest.run(pipeline)
    assert await facts(rest, memory) == {BEES, CELLO, FIGS}


@replays
async def test_a_deleted_fact_does_not_return_through_a_fork(rest, sessions, memory, pipeline, replay):
    session = await rest.session(sessions, "a", session_id="first")
    await replay(rest, session, [BEES])
    await rest.run(pipeline)
    await rest("DELETE", (await rest.entries(memory, "a"))[0]["name"])

    forked = await rest("POST", f"{sessions}/sessions:fork", {"source_session_id": "first", "actor_id": "a"})
    await replay(rest, forked["session"]["name"], [BEES, FIGS])
    await read_in_every_way(rest, sessions, memory, pipeline, forked["session"]["name"])
    assert await facts(rest, memory) == {FIGS}


@replays
@pytest.mark.parametrize("distilled", [True, False], ids=["distilled", "unread"])
async def test_erased_words_never_return_or_reach_a_model(rest, sessions, memory, pipeline, model, replay, distilled):
    session = await rest.session(sessions, "a")
    await replay(rest, session, [BEES])
    if distilled:
        await rest.run(pipeline)
    await erase(rest, memory)
    model.prompts.clear()

    await replay(rest, session, [BEES, FIGS])
    await read_in_every_way(rest, sessions, memory, pipeline, session)
    assert await facts(rest, memory) == {FIGS}
    assert "Zorblatia" not in model.shown()


async def test_erased_words_are_known_again_after_their_session_is_gone(rest, sessions, memory, pipeline):
    await replay_with_ids(rest, await rest.session(sessions, "a"), [BEES])
    await rest.run(pipeline)
    await rest("DELETE", pipeline)
    await erase(rest, memory)
    await erase(rest, sessions)

    await replay_with_ids(rest, await rest.session(sessions, "a"), [BEES, FIGS])
    await rest.run(await rest.pipeline(sessions, memory))
    assert await facts(rest, memory) == {FIGS}


@pytest.mark.parametrize("dry_run", [False, True])
async def test_an_erasure_wins_against_a_run_in_progress(rest, sessions, memory, pipeline, model, dry_run):
    await rest.session(sessions, "a", user(BEES))
    await run_around(rest, model, pipeline, lambda: erase(rest, memory), dry_run=dry_run)
    (run,) = await rest.every(f"{pipeline}/runs", "pipeline_runs")
    assert "Zorblatia" not in json.dumps(await rest.every(f"{run['name']}/actors", "actor_results"))
    assert await rest.entries(memory, "a") == await changes(rest, memory) == []


@pytest.mark.parametrize("merging", [False, True], ids=["distilling", "merging"])
async def test_an_agents_edit_during_a_run_survives(rest, sessions, memory, pipeline, model, merging):
    session = await rest.session(sessions, "a", user(BEES), user(CELLO))
    await rest.run(pipeline)
    (entry,) = await rest.entries(memory, "a")
    await rest.append(session, user("I play the cello on Sundays."))

    def edit():
        return rest("PATCH", entry["name"], {"content": f"{CELLO}\nWritten by the agent"})

    await run_around(rest, model, pipeline, edit, merging=merging)
    assert await facts(rest, memory) == {CELLO, "Written by the agent", "I play the cello on Sundays."}


async def test_a_fact_deleted_during_a_run_that_rereads_it_stays_gone(rest, sessions, memory, pipeline, model):
    await rest.session(sessions, "a", user(BEES))
    await rest.run(pipeline)
    (entry,) = await rest.entries(memory, "a")
    await run_around(rest, model, pipeline, lambda: rest("DELETE", entry["name"]), actor_ids=["a"], from_start=True)
    assert await facts(rest, memory) == set()

    await revert_latest(rest, memory)
    assert await quotes(rest, entry["name"]) == {BEES: [BEES]}


async def test_a_session_that_takes_a_deleted_ones_id_is_read_from_its_start(rest, sessions, memory, pipeline):
    for text in (BEES, FIGS):
        session = await rest.session(sessions, "a", user(text), session_id="case")
        await rest.run(pipeline)
        await rest("DELETE", session)
    assert await facts(rest, memory) == {BEES, FIGS}


async def test_erasure_leaves_no_trace_in_the_whole_database(postgres, stack, rest, sessions, memory, pipeline, model):
    words = ["Quillfeather", "Brandywick", "Marlowind", "Thistledown", "Hollowmere", "Fennimore", "Larkspire"]
    distilled, proposed, unanswered, path, content, description, deleted = words

    async def traces():
        command = [postgres.bin_dir / "pg_dump", stack.db.url]
        dump = (await asyncio.to_thread(subprocess.run, command, capture_output=True, text=True, check=True)).stdout
        # Columns of bytes are dumped in hexadecimal.
        return {word for word in [*words, "Bystanderia"] if word in dump or word.encode().hex() in dump}

    def vectors():
        return stack.db.fetchval(
            """SELECT count(*) FROM memory.embeddings JOIN memory.actors a ON a.uid = actor_uid
               JOIN memory.stores s ON s.uid = a.store_uid WHERE store_id = $1 AND actor_id = 'a' """,
            memory.split("/")[1],
        )

    await rest.session(sessions, "b", user("I live in Bystanderia."))
    session = await rest.session(sessions, "a", user(f"I live in {distilled}."))
    await rest.run(pipeline)
    await rest.remember(memory, "a", f"/{path}.md", content, description=description)
    await rest("DELETE", (await rest.remember(memory, "a", "/gone.md", deleted))["name"])
    await rest.append(session, user(f"I work at {proposed}."))
    dry_run = await rest.run(pipeline, dry_run=True)
    await rest.append(session, user(f"I was born in {unanswered}."))
    model.script = lambda prompt: f"I cannot help with this: {prompt.text}"
    await rest.run(pipeline, "FAILED")
    await eventually(vectors)

    await erase(rest, sessions)
    assert await traces() == {*words, "Bystanderia"} - {unanswered}
    await erase(rest, memory)
    assert await traces() == {"Bystanderia"}
    assert await vectors() == 0

    await rest("POST", f"{dry_run['name']}:apply")
    await rest.finished(dry_run["name"])
    assert await rest.entries(memory, "a") == []
    assert await rest("POST", f"{memory}/entries:search", {"actor_id": "a", "query": content}) == {}
