"""Memory as release 0.1.0 stored it, with whole copies of entries in history, becomes facts."""

import base64
from datetime import UTC, datetime, timedelta
from importlib.resources import files

import asyncpg
import pytest

from afterturn.db.database import Database
from tests.memory.ledger import Run, fingerprint
from tests.memory.reading import changes, contents, facts
from tests.support.stack import running

STORE = "memory-stores/old"
AGENT, DREAMER = 1, 2
START = datetime(2025, 1, 1, tzinfo=UTC)


class OldMemory:
    """Writes one actor's rows as 0.1.0 did."""

    def __init__(self, db):
        self.db, self.entries, self.history = db, {}, []

    def copy(self, entry_id, content, said=(), **fields):
        now = START + timedelta(days=len(self.history))
        old = self.entries.get(entry_id) or {"create_time": now, "sources": {}}
        source = {"session": "session-stores/s/sessions/1", "item_id": "1-1", "event_time": now}
        sources = {text: each for other in self.entries.values() for text, each in other["sources"].items()}
        for text in said:
            sources[text] = [{**source, "quote": text, "fingerprint": base64.b64encode(fingerprint(text)).decode()}]
        return {
            "entry_id": entry_id,
            "actor_id": "a",
            "path": f"/{entry_id}.md",
            "session_id": "",
            "content": content,
            "description": "",
            "pinned": False,
            "source_type": AGENT,
            "etag": str(len(self.history)),
            **fields,
            "sources": {text: each for text, each in sources.items() if text in content},
            "create_time": old["create_time"],
            "update_time": now,
        }

    async def change(self, source_type=AGENT, *, kept=True, reverts=None, **after):
        edits = [{"before": self.entries.get(entry_id), "after": copy} for entry_id, copy in after.items()]
        self.entries = {entry_id: copy for entry_id, copy in (self.entries | after).items() if copy}
        self.history.append(edits if kept else None)
        if kept:
            return await self.db.fetchval(
                """INSERT INTO memory.changes (store_uid, actor_uid, source_type, run, reverts, entries_added,
                       entries_updated, entries_deleted, entry_ids, paths, edits, content_bytes, create_time)
                   VALUES (1, 1, $1, '', $2, 0, 1, 0, $3, $3, $4, 0, $5) RETURNING uid""",
                *(source_type, reverts, list(after), edits, START + timedelta(days=len(self.history) - 1)),
            )
        return None

    async def store_entries(self):
        columns = ", ".join(name for name in next(iter(self.entries.values())) if name != "actor_id")
        await self.db.execute(
            f"""INSERT INTO memory.entries (store_uid, actor_uid, version, {columns})
                SELECT 1, 1, 1, {columns} FROM jsonb_populate_recordset(NULL::memory.entries, $1)""",
            list(self.entries.values()),
        )


@pytest.fixture
async def old(database_url):
    db = Database(database_url, size=2)
    await db.open()
    await db.execute("CREATE SCHEMA memory; CREATE TABLE memory.migrations AS SELECT generate_series(1, 2) AS version")
    for name in ("0001_memory.sql", "0002_search.sql"):
        await db.execute((files("afterturn.memory") / "migrations" / name).read_text())
    await db.execute(
        """INSERT INTO memory.stores (store_id, description, metadata, creator_uid, creator_name)
           VALUES ('old', '', '{}', 1, 'admin');
           INSERT INTO memory.actors (store_uid, actor_id) VALUES (1, 'a')"""
    )
    yield OldMemory(db)
    await db.close()


async def test_history_is_the_same_and_can_be_reverted_to_its_beginning(old, database_url):
    await old.change(kept=False, me=old.copy("me", "# Me\r\n\r\n- tea\r\n- tea\r\n", pinned=True))
    await old.change(me=old.copy("me", "# Me\r\n\r\n- tea\r\n```\r\ncode\r\n```\r\n- tea\r\n", pinned=True))
    await old.change(DREAMER, home=old.copy("home", "Lisbon\nbees", said=["Lisbon", "bees"]))
    await old.change(DREAMER, home=old.copy("home", "Ghent", said=["Ghent"]), pets=old.copy("pets", "- bees"))
    pets = old.entries["pets"]
    await old.change(reverts=await old.change(pets=None), pets=pets)
    await old.store_entries()

    async with running(database_url, ["memory", "gateway"]) as stack:
        api = stack.rest
        assert await contents(api, STORE) == {copy["path"]: copy["content"] for copy in old.entries.values()}
        assert (await api("GET", f"{STORE}/entries/me"))["pinned"]
        known = {fact["text"]: fact for fact in await facts(api, STORE, show_past="true")}
        assert (known["Lisbon"]["state"], known["Lisbon"]["superseded_by"]) == ("SUPERSEDED", known["Ghent"]["name"])
        assert (known["bees"]["path"], known["bees"]["stated_time"]) == ("/pets.md", "2025-01-03T00:00:00Z")
        assert [fact["text"] for fact in await facts(api, STORE, as_of="2025-01-01T12:00:00Z")] == ["tea", "tea"]
        run = await Run.of_new_pipeline(stack, STORE)
        assert (await run.read_entries(sources=[fingerprint("Lisbon")])).spent_sources

        for change, edits in zip(await changes(api, STORE), old.history[:0:-1], strict=True):
            shown = (await api("GET", change["name"]))["entries"]
            for side in ("before", "after"):
                assert [edit.get(side, {}).get("content") for edit in shown] == [
                    edit[side] and edit[side]["content"] for edit in edits
                ]
            await api("POST", f"{change['name']}:revert")
            if len(edits) == 2:
                assert (await api("GET", known["bees"]["name"]))["path"] == "/home.md"
                assert (await api("GET", known["Lisbon"]["name"]))["sources"] == known["Lisbon"]["sources"]
        assert await contents(api, STORE) == {"/me.md": "# Me\r\n\r\n- tea\r\n- tea\r\n"}


async def test_a_line_with_sources_stays_a_fact_however_far_down(old, database_url, monkeypatch):
    monkeypatch.setattr("afterturn.memory.revision.FACT_LINES", 1)
    await old.change(DREAMER, home=old.copy("home", "one\ntwo\nLisbon", said=["Lisbon"]))
    await old.store_entries()
    async with running(database_url, ["memory", "gateway"]) as stack:
        assert await contents(stack.rest, STORE) == {"/home.md": "one\ntwo\nLisbon"}
        counts = {fact["text"]: len(fact.get("sources", [])) for fact in await facts(stack.rest, STORE)}
        assert counts == {"one": 0, "Lisbon": 1}


async def test_a_replica_of_the_old_release_can_no_longer_begin_a_write(old, database_url):
    lock = """INSERT INTO memory.actors AS a (store_uid, actor_id) VALUES (1, 'a')
              ON CONFLICT ON CONSTRAINT actor_id_is_unique DO UPDATE SET version = a.version + 1"""
    await old.db.execute(lock)
    async with running(database_url, ["memory"]):
        with pytest.raises(asyncpg.UndefinedObjectError):
            await old.db.execute(lock)
