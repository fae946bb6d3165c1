"""A replica that lacks the last writes is promoted under running servers, and gives out the same numbers again."""

import pytest

from afterturn.access.call import acting_for
from afterturn.access.recent import Recent
from afterturn.errors import Unavailable
from afterturn.server.serve import open_database
from afterturn.server.settings import ServerSettings
from tests.sessions.test_feed import Feed
from tests.support.api import eventually
from tests.support.replica import replicated_postgres
from tests.support.stack import running

ROLES = ["gateway", "sessions"]


async def test_nothing_remembered_from_the_old_primary_is_served(monkeypatch):
    # Grants and tokens are remembered for a second. Here they would be for ever.
    monkeypatch.setattr(Recent, "current", lambda recent: recent._values)
    async with (
        replicated_postgres() as postgres,
        running(postgres.address.url, ROLES) as one,
        running(postgres.address.url, ROLES) as other,
    ):
        kept = await one.rest.session_store()
        chat = await one.rest.session(kept, "a", "kept")
        feed = Feed(one, kept, acting_for(1))
        feed.uid = (await feed.call("OpenFeed")).store_uid
        _, eve = await one.rest.principal()
        # Postgres logs sequences 32 values ahead. Setting one makes the replica go on exactly from here.
        await one.db.execute("SELECT setval(pg_get_serial_sequence('sessions.stores', 'uid'), 100)")
        await postgres.stop_replicating()

        await one.rest.append(chat, "lost", request_id="first")
        await one.rest("GET", f"{chat}/items")
        lost_store = await eve.session_store()
        await eve.history(await eve.session(lost_store, "a", "eve's", session_id="s"))
        _, mallory = await one.rest.principal()
        await mallory("GET", "session-stores")
        await feed.settle()
        await postgres.fail_over()

        async def both_answer():
            return [(await each.rest.send("GET", kept))[0] for each in (one, other)] == [200, 200]

        await eventually(both_answer)
        await other.rest.append(chat, "second", request_id="first")
        await other.rest.session(await other.rest.session_store(), "a", "private", session_id="s")
        assert await other.db.fetchval("SELECT max(uid) FROM sessions.stores") == 101

        assert (await eve.send("GET", f"{lost_store}/sessions/s/items"))[0] == 404
        assert (await mallory.send("GET", "session-stores"))[0] == 401
        # Transaction ids pass the one in the feed's cursor.
        for _ in range(100):
            await other.db.fetchval("SELECT pg_current_xact_id()")
        assert [session.name for session in await feed.changed()] == [chat]
        await one.rest.append(chat, "third")
        assert [item["data"] for item in (await one.rest("GET", f"{chat}/items"))["session_items"]] == [
            "third",
            "second",
            "kept",
        ]


async def test_a_statement_meant_for_the_old_primary_does_not_run_on_the_new_one(monkeypatch):
    monkeypatch.setattr("afterturn.db.database._UID_TRUST_SECONDS", 600)
    monkeypatch.setattr("afterturn.db.connector._PROBE_PAUSE_SECONDS", 600)
    async with (
        replicated_postgres() as postgres,
        open_database(ServerSettings(database_url=postgres.address.url)) as db,
    ):
        await postgres.promote()
        await db.execute("SELECT")
        # With the pool's only connection taken, the next statement makes a new one.
        taken = await db.spares.take()
        postgres.address.postgres = postgres.replica
        with pytest.raises(Unavailable, match="failed over"):
            await db.execute("SELECT")
        await db.spares.release(taken)
        await db.check_writable()
