"""Trims as frameworks make them, seen through the feed and the fingerprints made from it."""

import random
from datetime import UTC, datetime, timedelta
from importlib.resources import files

import pytest

from afterturn.sessions.replay_matching import Appended, Removed, match
from afterturn.transcripts import Kind, read_item
from afterturn.transcripts.fingerprints import message_fingerprint
from tests.sessions.test_feed import feed  # noqa: F401
from tests.support.api import assistant, user

CHAT = [
    *(user("Hello."), assistant("Hi.")),
    *(user("I live in Lisbon."), assistant("Noted.")),
    *(user("I keep bees."), assistant("Noted.")),
]
BEES, TAIL = CHAT[4], CHAT[2:]
SUMMARY = [user("Summarise our talk: Lisbon, bees."), assistant("The user lives in Lisbon.")]


class Conversation:
    def __init__(self, rest, reader, name):
        self.rest, self.reader, self.name = rest, reader, name

    async def trim(self, *appends, pops=0):
        for _ in range(pops):
            await self.rest("POST", f"{self.name}/items:pop")
        if not pops:
            await self.rest("POST", f"{self.name}/items:clear")
        for items in appends:
            await self.rest.append(self.name, *items)

    async def said(self):
        """The user's own messages, each with what memory knows it by."""
        session = (await self.reader.call("OpenFeed", session_id=self.name.rpartition("/")[2])).session
        page = await self.reader.call("ReadItems", session_uid=session.uid, page_size=1000)
        return [
            (message.text, message_fingerprint(session, item, message), item.first_seen_time.ToNanoseconds())
            for item in page.items
            for message in read_item(item.data_json)
            if message.kind is Kind.USER and not item.copied
        ]


@pytest.fixture
async def chat(rest, sessions, feed):  # noqa: F811
    return Conversation(rest, feed, await rest.session(sessions, "a", *CHAT))


def respelt(item):
    return {"content": [{"type": "input_text", "text": item["content"]}], "type": "message", "role": item["role"]}


@pytest.mark.parametrize("pops", [0, 6])
@pytest.mark.parametrize(
    "appends",
    [
        [TAIL],
        [[item] for item in TAIL],
        [[respelt(item) for item in TAIL]],
        [[{**item, "id": f"made-up-anew-{n}-3fa85f64"} for n, item in enumerate(TAIL)]],
        [SUMMARY + TAIL],
        [SUMMARY[:1], TAIL[:1], TAIL[1:]],
        [[{"role": "system", "content": "Summary"}], TAIL],
        [TAIL[::2]],
    ],
)
async def test_a_tail_that_is_put_back_is_old_and_the_same_words_later_are_new(chat, appends, pops):
    before = await chat.said()
    await chat.trim(*appends, pops=pops)
    assert await chat.said() == before[1:]
    await chat.rest.append(chat.name, BEES)
    _, fingerprint, time = (await chat.said())[-1]
    assert fingerprint != before[-1][1] and time > before[-1][2]


async def test_a_summary_in_an_append_of_its_own_does_not_hide_the_replay(chat):
    before = await chat.said()
    await chat.trim(SUMMARY, TAIL)
    assert (await chat.said())[-2:] == before[1:]


async def test_a_message_is_followed_through_trims_that_nobody_read(chat, stack):
    before = await chat.said()
    for kept in (TAIL, SUMMARY + TAIL, TAIL, TAIL[2:]):
        await chat.trim(kept)
    assert await chat.said() == before[2:]
    digests = "SELECT count(*) FROM sessions.removed_messages WHERE store_uid = $1"
    assert await stack.db.fetchval(digests, chat.reader.uid) == len(CHAT + SUMMARY)


@pytest.mark.parametrize("between", [[TAIL[2:]], [[user("Good morning."), assistant("Noted.")]]])
async def test_words_said_anew_at_their_old_position_are_new(chat, between):
    before = await chat.said()
    await chat.trim(*between, TAIL[:2])
    text, fingerprint, _ = (await chat.said())[-1]
    assert text == before[1][0] and fingerprint != before[1][1]


async def test_a_large_item_and_its_event_time_are_followed(chat):
    large = user("I keep hens. " * 20_000)
    await chat.rest(
        "POST", f"{chat.name}/items:append", {"items": [{"data": large, "event_time": "2020-01-01T00:00:00Z"}]}
    )
    before = await chat.said()
    await chat.trim([large])
    assert await chat.said() == before[-1:]
    (session,) = await chat.reader.changed()
    (item,) = (await chat.reader.call("ReadItems", session_uid=session.uid)).items
    assert item.event_time.ToDatetime().year == 2020


async def test_a_forks_copies_stay_copies(chat, rest, sessions):
    await chat.trim(TAIL)
    forked = await rest(
        "POST", f"{sessions}/sessions:fork", {"source_session_id": chat.name.rpartition("/")[2], "actor_id": "a"}
    )
    fork = Conversation(rest, chat.reader, forked["session"]["name"])
    await fork.trim(TAIL[2:], [user("I like tea.")])
    assert [text for text, _, _ in await fork.said()] == ["I like tea."]


async def test_what_the_first_release_cleared_is_recognised(chat, stack):
    before = await chat.said()
    session_id = chat.name.rpartition("/")[2]
    await stack.db.execute("SELECT sessions.clear_items($1, $2, NULL)", chat.reader.uid, session_id)
    script = (files("afterturn.sessions") / "migrations/0002_replays_and_time_zones.sql").read_text()
    only_this_store = f"(SELECT * FROM sessions.sessions WHERE store_uid = {chat.reader.uid})"
    backfill = script[script.index("INSERT INTO sessions.trims") :]
    await stack.db.execute(
        backfill.replace("sessions.sessions WHERE", f"{only_this_store} s WHERE").replace(
            "JOIN sessions.sessions", f"JOIN {only_this_store}"
        )
    )
    await chat.rest.append(chat.name, *TAIL)
    assert await chat.said() == before[1:]


NOW = datetime(2024, 1, 1, tzinfo=UTC)


def test_a_lone_message_long_after_the_trim_is_new():
    removed = [Removed(1, 7, "", True)]
    assert match(removed, [Appended(2, 7, "", True, NOW + timedelta(seconds=5))], NOW).originals == {2: 1}
    assert match(removed, [Appended(2, 7, "", True, NOW + timedelta(days=1))], NOW).originals == {}


@pytest.mark.parametrize("seed", range(5))
def test_any_tail_of_a_repetitive_chat_maps_onto_itself(seed):
    chance = random.Random(seed)
    for _ in range(200):
        digests = [chance.randrange(3) * 2 + n % 2 for n in range(chance.randrange(1, 30))]
        start = chance.randrange(len(digests))
        time, appended = NOW, []
        for n in range(start, len(digests)):
            time += timedelta(seconds=chance.randrange(2))
            appended.append(Appended(100 + n, digests[n], "", n % 2 == 0, time))
        kept = {message.digest for message in appended}
        removed = [Removed(n, digest, "", True) for n, digest in enumerate(digests) if digest in kept]
        assert match(removed, appended, NOW).originals == {100 + n: n for n in range(start, len(digests))}
