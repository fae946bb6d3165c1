import pytest

from afterturn.access.call import Credentials, acting_for
from afterturn.errors import NotFound, PermissionDenied
from afterturn.sessions.item_forms import NewItem
from afterturn.sessions.queries.items import Append, append
from afterturn.v1 import session_feed_pb2 as pb
from tests.support.api import eventually, user


class Feed:
    def __init__(self, stack, store, credentials):
        self.stack, self.store, self.credentials = stack, store, credentials
        self.uid, self.cursor = 0, ""

    async def call(self, name, **fields):
        request = getattr(pb, f"{name}Request")(store=self.store, store_uid=self.uid, **fields)
        return await self.stack.runtime.router.call(request, getattr(pb, f"{name}Response"), self.credentials)

    async def changed(self):
        found, token = [], ""
        while True:
            page = await self.call("ListChangedSessions", cursor=self.cursor, page_size=2, page_token=token)
            found += page.sessions
            if not (token := page.next_page_token):
                self.cursor = page.next_cursor
                return found

    async def settle(self):
        """Another test's open transaction makes the feed list a session again."""

        async def quiet():
            return not await self.changed()

        await eventually(quiet)


@pytest.fixture
async def feed(stack, sessions):
    admin = await stack.db.fetchval("SELECT uid FROM access.principals WHERE name = 'admin'")
    opened = Feed(stack, sessions, acting_for(admin))
    opened.uid = (await opened.call("OpenFeed")).store_uid
    return opened


async def test_only_sessions_with_new_items_are_listed(rest, sessions, feed):
    names = [await rest.session(sessions, "a", n) for n in range(5)]
    await rest.session(sessions, "empty")
    assert [session.name for session in await feed.changed()] == names
    await feed.settle()
    await rest("POST", f"{names[1]}/items:pop")
    await rest.append(names[1], "again")
    assert [(session.name, session.last_seq) for session in await feed.changed()] == [(names[1], 2)]


async def test_an_append_that_commits_late_is_not_missed(rest, stack, sessions, feed):
    late = await rest.session(sessions, "a", session_id="late")
    async with stack.db.transaction() as connection:
        await append(connection, [Append((feed.uid, "late"), [NewItem("1", None, None)], "", None)], wait=True)
        prompt = await rest.session(sessions, "b", 1)
        assert [session.name for session in await feed.changed()] == [prompt]
    assert late in [session.name for session in await feed.changed()]


async def test_a_cursor_from_another_cluster_means_one_rescan(rest, stack, sessions, feed):
    session = await rest.session(sessions, "a", 1)
    await stack.db.execute("UPDATE sessions.sessions SET change_xid = '999999999' WHERE store_uid = $1", feed.uid)
    feed.cursor = "42:1000000000"
    assert [found.name for found in await feed.changed()] == [session]
    await feed.settle()


async def test_a_replayed_item_keeps_the_time_it_was_first_seen(rest, sessions, feed):
    session = await rest.session(sessions, "a", user("kept"), user("dropped"))
    await rest("POST", f"{session}/items:clear")
    await rest.append(session, user("kept"), user("new"))
    (listed,) = await feed.changed()
    kept, new = (await feed.call("ReadItems", session_uid=listed.uid)).items
    assert [(item.seq, item.position) for item in (kept, new)] == [(3, 0), (4, 1)]
    assert kept.first_seen_time.ToDatetime() < kept.create_time.ToDatetime() == new.first_seen_time.ToDatetime()


async def test_a_range_comes_with_its_context(rest, sessions, feed):
    await rest.session(sessions, "a", *range(1, 10))
    (listed,) = await feed.changed()
    read = await feed.call("ReadItems", session_uid=listed.uid, after_seq=4, through_seq=8, page_size=3, context_size=2)
    assert ([i.data_json for i in read.context], [i.data_json for i in read.items]) == (["3", "4"], ["5", "6", "7"])
    assert read.more
    assert not (await feed.call("ReadItems", session_uid=listed.uid, filter='actor_id = "b"')).HasField("session")


async def test_the_feed_is_bound_to_the_store_and_closed_to_clients(rest, stack, sessions, feed):
    with pytest.raises(PermissionDenied):
        await Feed(stack, sessions, Credentials(f"Bearer {stack.token}")).call("OpenFeed")
    await rest("DELETE", sessions)
    await rest("POST", "session-stores", session_store_id=sessions.partition("/")[2])
    with pytest.raises(NotFound):
        await feed.changed()


async def test_a_read_notices_a_store_that_another_replica_has_just_deleted(rest, stack, sessions, feed):
    await rest.session(sessions, "a", 1)
    (session,) = await feed.changed()
    assert (await feed.call("ReadItems", session_uid=session.uid)).items
    await stack.db.execute("DELETE FROM sessions.stores WHERE uid = $1", feed.uid)
    with pytest.raises(NotFound):
        await feed.call("ReadItems", session_uid=session.uid)


async def test_a_time_zone_is_checked_inherited_changed_and_passed_on(rest, sessions, feed):
    await rest("POST", f"{sessions}/sessions", {"actor_id": "a", "time_zone": "Europe/Prague"}, session_id="s")
    await rest("PATCH", f"{sessions}/sessions/s", {"metadata": {"a": "b"}})
    fork = (await rest("POST", f"{sessions}/sessions:fork", {"source_session_id": "s", "actor_id": "a"}))["session"]
    assert fork["time_zone"] == "Europe/Prague"
    changed = await rest("PATCH", f"{sessions}/sessions/s", {"time_zone": "Asia/Tokyo"})
    assert (changed["time_zone"], changed["metadata"]) == ("Asia/Tokyo", {"a": "b"})
    await rest.append(f"{sessions}/sessions/s", 1)
    assert [session.time_zone for session in await feed.changed()] == ["Asia/Tokyo"]
    assert "IANA" in (await rest.refusal("PATCH", f"{sessions}/sessions/s", {"time_zone": "Mars/Olympus"})).message


def adk_turn(invocation):
    content = {"role": "user", "parts": [{"text": "Hello."}]}
    return {"author": "user", "invocation_id": invocation, "content": content}


def adk_rewind(before):
    return {"author": "user", "invocationId": f"undo-{before}", "actions": {"rewindBeforeInvocationId": before}}


async def test_a_rewind_withdraws_items_on_earlier_pages_for_as_long_as_it_stands(rest, sessions, feed):
    session = await rest.session(sessions, "a", *map(adk_turn, "abbcd"))
    (listed,) = await feed.changed()

    async def withdrawn():
        page = await feed.call("ReadItems", session_uid=listed.uid, through_seq=4)
        return [item.seq for item in page.items if item.withdrawn]

    assert await withdrawn() == []
    await rest.append(session, adk_rewind("b"), adk_turn("e"))
    assert await withdrawn() == [2, 3, 4]
    rewind, later = (await feed.call("ReadItems", session_uid=listed.uid, after_seq=5)).items
    assert (rewind.withdraws_from_seq, later.withdrawn) == (2, False)
    await rest.append(session, adk_rewind("c"))
    assert await withdrawn() == [4]
    for _ in range(3):
        await rest("POST", f"{session}/items:pop")
    assert await withdrawn() == []
