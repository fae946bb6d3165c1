"""What Afterturn is for, from end to end, to be run against any arrangement of its processes."""

import secrets
from typing import NamedTuple

ACTOR = "ana"


class Job(NamedTuple):
    sessions: str
    session_id: str
    memory: str
    pipeline: str


async def run_main_job(client, model=None):
    """A conversation goes in, and comes out as a fact that search finds and that cites it."""
    store_id = f"job-{secrets.token_hex(4)}"
    sessions = (await client.create_session_store(store_id)).name
    memory = (await client.create_memory_store(store_id)).name
    session = await client.create_session(sessions, actor_id=ACTOR)
    turn = [{"role": "user", "content": "I am allergic to peanuts."}, {"role": "assistant", "content": "Noted."}]
    await client.append(sessions, session.session_id, turn)

    pipeline = await client.create_pipeline(sessions, memory, model=model)
    run = await client.wait_for_run((await client.run_pipeline(pipeline.name)).name)
    assert (run.state, run.stats.entries_added) == ("SUCCEEDED", 1), run

    (found,) = await client.search(memory, "peanuts", actor_id=ACTOR)
    (fact,) = [fact async for fact in client.list_facts(found.entry.name)]
    assert [(source.session, source.quote) for source in fact.sources] == [(session.name, turn[0]["content"])]
    return Job(sessions, session.session_id, memory, pipeline.name)
