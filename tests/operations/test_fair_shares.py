"""One caller's load leaves room for another's."""

import asyncio
import os
import threading
from contextlib import ExitStack

import pytest

from afterturn.errors import ResourceExhausted
from afterturn.server import search_share
from afterturn.server.search_share import SearchShare
from afterturn.server.threads import FairThreads, waiting_caller
from tests.search.endpoint import serving_embeddings
from tests.support.api import eventually
from tests.support.stack import running


def submit(threads, caller, work, *arguments):
    earlier = waiting_caller.set(caller)
    try:
        return threads.submit(work, *arguments)
    finally:
        waiting_caller.reset(earlier)


def test_work_finds_a_thread_however_much_others_have_queued():
    release = threading.Event()
    with FairThreads(share=2) as threads:
        stuck = [submit(threads, caller, release.wait, 60) for caller in (None, "flood") for _ in range(50)]
        assert submit(threads, "other", len, "ab").result(60) == 2
        assert isinstance(submit(threads, "other", int, "x").exception(60), ValueError)
        assert sum(future.running() for future in stuck) <= 4 and stuck.pop().cancel()
        release.set()
        assert all(future.result(60) for future in stuck)
        background, interactive = (submit(threads, caller, os.nice, 0).result(60) for caller in (None, "other"))
        assert background > interactive or interactive == 19


def test_a_burst_is_served_and_a_lasting_flood_is_not():
    now = [0]
    share = SearchShare(4, lambda: now[0])
    for _ in range(2):
        with ExitStack() as flood:
            for _ in range(10):
                flood.enter_context(share.admitted("flood"))
            now[0] += 2
            with pytest.raises(ResourceExhausted), share.admitted("flood"):
                pass
            flood.enter_context(share.admitted("other"))


async def test_a_flood_of_searches_gets_429_and_another_principal_does_not(database_url, monkeypatch):
    monkeypatch.setattr(search_share, "_BURST_SECONDS", -1)
    async with serving_embeddings() as endpoint:
        models = {
            "embedding_base_url": endpoint.url,
            "embedding_model": "bag-64",
            "embedding_query_timeout_seconds": 60,
        }
        async with running(
            database_url, ["sessions", "memory", "gateway"], max_searches_per_caller=2, **models
        ) as stack:
            callers = [stack.rest, (await stack.rest.principal())[1]]
            stores = {api: await api.memory_store() for api in callers}

            def search(api):
                body = {"actor_id": "a", "query": "bees"}
                return asyncio.create_task(api.send("POST", f"{stores[api]}/entries:search", body))

            async def three_were_refused():
                return sum(task.done() for task in flood) == 3

            endpoint.answering.clear()
            flood = [search(callers[0]) for _ in range(6)]
            await eventually(three_were_refused)
            other = search(callers[1])
            await asyncio.sleep(0.1)
            endpoint.answering.set()
            assert sorted(status for status, _ in await asyncio.gather(*flood)) == [200] * 3 + [429] * 3
            assert (await other)[0] == 200
