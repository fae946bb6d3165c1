"""A URL that names a primary and its replica."""

import asyncio

import aiohttp
import pytest

from tests.support.api import eventually
from tests.support.replica import query, replicated_postgres, tcp_relay
from tests.support.stack import running


@pytest.mark.parametrize("fault", ["turns read-only", "freezes"])
async def test_writes_resume_on_the_new_primary(fault):
    async with replicated_postgres() as postgres, tcp_relay(postgres.replica) as second:
        url = f"postgresql://afterturn@127.0.0.1:{postgres.address.port},127.0.0.1:{second.port}/postgres"
        async with running(url, ["gateway", "sessions"]) as stack, aiohttp.ClientSession() as http:
            chat = await stack.rest.session(await stack.rest.session_store(), "a", "before")
            await postgres.stop_replicating()

            async def readiness():
                async with http.get(f"{stack.url}/readyz") as response:
                    return response.status

            async def not_ready():
                return await readiness() == 503

            async def appended():
                body = {"items": [{"data": "after"}], "request_id": "once"}
                return (await stack.rest.send("POST", f"{chat}/items:append", body))[0] == 200

            if fault == "freezes":
                postgres.address.flowing.clear()
            else:
                await query(postgres.primary, "ALTER SYSTEM SET default_transaction_read_only = on")
                await query(postgres.primary, "SELECT pg_reload_conf()")
            await eventually(not_ready)
            # This one begins on the old primary.
            appending = asyncio.create_task(eventually(appended))
            await postgres.promote()
            await asyncio.wait_for(appending, 15)
            assert await stack.rest.history(chat) == ["before", "after"] and await readiness() == 200
