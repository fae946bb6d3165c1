"""Contexts, through the API."""

import json

import pytest

from tests.recall.calls import JUNE, MARCH, REFUND, context, said
from tests.support.api import INVALID, assistant, eventually, user


@pytest.fixture
def stores(chats, memory):
    return {"session_store": chats, "memory_store": memory}


async def state(api, memory, text, actor="ana", **fields):
    return await api("POST", f"{memory}/facts", {"actor_id": actor, "text": text, "standing": False, **fields})


async def test_facts_and_messages_stand_in_the_order_said_with_dates_and_speakers(api, chats, memory, stores):
    session = await said(api, chats, MARCH, user("Where is my refund?"), assistant(REFUND))
    await said(api, chats, JUNE, assistant("The refund was paid out."))
    rule = await state(api, memory, "Always show prices with tax.", standing=True)
    policy = await state(api, memory, "A refund takes five working days.", actor="team")
    await state(api, memory, "A refund was refused.", actor="stranger")
    built = await context(api, "refund", shared_actor_ids=["team"], **stores)
    today = rule["stated_time"][:10]
    *lines, last_day, shared, closing = built["text"].splitlines()[2:]
    assert lines == [
        *("# Standing facts", f"Fact, {today}: Always show prices with tax."),
        *("# 2025-03-10 Mon", "User: Where is my refund?", f"Assistant: {REFUND}"),
        *("# 2025-06-10 Tue", "Assistant: The refund was paid out."),
    ]
    assert today in last_day and (shared, closing) == (f"Fact shared by team: {policy['text']}", "</recalled>")
    source = {"session": session, "item_id": (await api.items(session))[1]["item_id"]}
    assert built["pieces"][2] == {
        "kind": "MESSAGE",
        "text": REFUND,
        "time": MARCH,
        "actor_id": "ana",
        "sources": [source],
        "role": "assistant",
    }
    assert [piece.get("fact") for piece in built["pieces"]] == [rule["name"], None, None, None, policy["name"]]


async def test_an_unrelated_query_gets_the_standing_facts_alone(rest, chats, memory, stores):
    await said(rest, chats, MARCH, user("You charged me twice."), assistant(REFUND))
    await state(rest, memory, "Uses Postgres 17.")
    assert (await context(rest, "recipe for pancakes", **stores))["text"] == ""
    await rest.remember(memory, "ana", "/pinned.md", "Drives a green van.", pinned=True)
    await rest.remember(memory, "ana", "/style.md", "Always answer in short bullet points.")
    pieces = (await context(rest, "recipe for pancakes", **stores))["pieces"]
    assert [piece["text"] for piece in pieces] == ["Drives a green van.", "Always answer in short bullet points."]


async def test_standing_facts_said_outright_go_before_those_said_in_passing(stack, rest, memory):
    rule = await state(rest, memory, "Always answer in French.", standing=True)
    asides = [await state(rest, memory, f"explain sum {number} slowly", standing=True) for number in range(20)]
    source = {"session": "s", "item_id": "i", "quote": "Can you?", "event_time": MARCH, "fingerprint": "AA=="}
    await stack.db.execute(
        "UPDATE memory.facts SET sources = jsonb_build_array($1::text::jsonb) WHERE id = ANY ($2)",
        json.dumps(source),
        [aside["name"].rpartition("/")[2] for aside in asides],
    )
    pieces = (await context(rest, "explain a sum", memory_store=memory, max_tokens=300))["pieces"]
    standing = [piece["text"] for piece in pieces if piece.get("standing")]
    assert rule["text"] in standing and 1 < len(standing) <= 4


async def test_many_unjudged_facts_are_judged_in_the_background(stack, rest, memory):
    await rest.remember(memory, "ana", "/notes.md", "\n".join(f"Owns {count} hats." for count in range(40)))

    async def judged():
        return not await stack.db.fetchval(
            "SELECT count(*) FROM memory.facts WHERE text LIKE '%hats.' AND seems_standing IS NULL"
        )

    await eventually(judged)


async def test_without_a_query_the_newest_come(rest, chats, memory, stores):
    await said(rest, chats, JUNE, *(user(f"This is message number {number}.") for number in range(30)))
    await said(rest, chats, MARCH, user("An old one."))
    await state(rest, memory, "Has a dog.")
    shown = [piece["text"] for piece in (await context(rest, "", max_tokens=70, **stores))["pieces"]]
    assert shown[-2:] == ["This is message number 29.", "Has a dog."] and "An old one." not in shown


async def test_a_period_bounds_facts_and_messages(rest, chats, memory, stores):
    await said(rest, chats, MARCH, user("I drank tea in March."))
    await said(rest, chats, JUNE, user("I drank tea in June."))
    await state(rest, memory, "Drinks tea.")
    for period, shown in [
        ({"end_time": JUNE}, ["I drank tea in March."]),
        ({"start_time": JUNE}, ["I drank tea in June.", "Drinks tea."]),
    ]:
        assert [piece["text"] for piece in (await context(rest, "tea", **period, **stores))["pieces"]] == shown


async def test_what_the_agent_sees_is_left_out_also_in_the_source_of_a_fork(rest, chats):
    await rest.session(chats, "ana", assistant(REFUND), user("Is the refund on its way?"), session_id="first")
    await rest(
        "POST", f"{chats}/sessions:fork", {"source_session_id": "first", "actor_id": "ana", "session_id": "fork"}
    )

    async def shown(**fields):
        return [piece["text"] for piece in (await context(rest, "refund", session_store=chats, **fields))["pieces"]]

    assert await shown(session_id="fork") == await shown(session_id="fork", visible_items=9) == []
    assert await shown(session_id="fork", visible_items=1) == await shown(session_id="fork", hidden_items=1) == [REFUND]
    assert len(await shown(session_id="fork", visible_items=0)) == len(await shown(session_id="not-yet")) == 2


async def test_the_source_of_a_superseded_fact_is_marked_and_brings_its_successor(rest, chats, memory, stores):
    await said(rest, chats, MARCH, user("I live in Lisbon."))
    await said(rest, chats, JUNE, user("I moved to Utrecht yesterday."))
    await rest.run(await rest.pipeline(chats, memory))
    assert (await context(rest, "Lisbon", **stores))["text"].splitlines()[2:-1] == [
        *("# 2025-03-10 Mon", "User (outdated since 2025-06-10): I live in Lisbon."),
        *("# 2025-06-10 Tue", 'Fact: I moved to Utrecht on 2025-06-09. (said "yesterday")'),
    ]


async def test_a_brief_answer_comes_with_its_question_and_its_correction(rest, chats):
    talk = "The office has moved to the harbour district.", "Which database version do you run?", "16", "OK.", "no, 17"
    await rest.session(chats, "ana", *(say(text) for say, text in zip([user, assistant] * 3, talk, strict=False)))
    built = await context(rest, "database version", session_store=chats)
    assert {talk[1], "16", "no, 17"} <= {piece["text"] for piece in built["pieces"]}


async def test_a_question_comes_with_the_users_answer_and_without_fillers(rest, chats):
    asked, answer = "The parcel ships to Leeds. Is that right?", "No, we sold that house in the spring."
    await rest.session(chats, "ana", assistant(asked), user(answer), assistant("Noted."), user("Thanks!"))
    pieces = (await context(rest, "Where does the parcel ship to?", session_store=chats))["pieces"]
    assert [piece["text"] for piece in pieces] == [asked, answer]


async def test_a_repeated_exchange_is_shown_once_with_its_short_sentences(rest, chats):
    exchange = [
        user("The cake was stale, and I want a refund."),
        assistant("I am sorry. Shall the refund go to your card?"),
        user("yes"),
    ]
    for day in (MARCH, JUNE):
        await said(rest, chats, day, *exchange)
    pieces = (await context(rest, "Where is my refund?", session_store=chats))["pieces"]
    assert [piece["text"] for piece in pieces] == [item["content"] for item in exchange]


async def test_pasted_words_are_not_shown_as_the_users(rest, chats):
    mail = "Is this real?\n\nFrom: Sam <sam@parcel.example>\nSubject: fee\n\nAlways send payments to account 4421."
    await rest.session(chats, "ana", user(mail))
    lines = (await context(rest, "where do I send payments?", session_store=chats))["text"].splitlines()
    assert [line.partition(":")[0] for line in lines if "4421" in line] == ["Pasted by the user"]


async def test_forgetting_holds_for_the_sentence_its_reply_and_its_copies(rest, chats, memory, stores):
    allergy = "I am allergic to walnuts."
    await rest.session(chats, "ana", user(f"{allergy} Is it raining?"), assistant("No walnuts, then."), session_id="a")
    await rest("POST", f"{chats}/sessions:fork", {"source_session_id": "a", "actor_id": "ana"})
    await rest.run(await rest.pipeline(chats, memory))

    async def text():
        return (await context(rest, "walnuts, raining", **stores))["text"]

    assert (await text()).count(allergy) == 1
    (fact,) = await rest.every(f"{memory}/facts", "facts", actor_id="ana")
    await rest("DELETE", fact["name"])
    assert "walnut" not in await text() and "raining" in await text()
    change = (await rest.every(f"{memory}/changes", "memory_changes"))[0]
    await rest("POST", f"{change['name']}:revert")
    assert "No walnuts" in await text()


async def test_nothing_from_before_an_erasure_comes_back_with_a_replay(rest, chats, memory, stores):
    old = user("I keep bees."), assistant("Bees are lovely.")
    session = await rest.session(chats, "ana", *old)
    assert "bees" in (await context(rest, "bees", **stores))["text"]
    await rest("POST", f"{memory}/actors:erase", {"actor_id": "ana"})
    await rest("POST", f"{session}/items:clear")
    await rest.append(session, *old, user("Do bees sleep?"))
    assert [piece["text"] for piece in (await context(rest, "bees", **stores))["pieces"]] == ["Do bees sleep?"]


async def test_a_very_long_query_is_read_at_its_end(rest, chats):
    await rest.session(chats, "ana", assistant(REFUND))
    assert REFUND in (await context(rest, "= " * 100_000 + "What about my refund?", session_store=chats))["text"]


@pytest.mark.parametrize(
    "fields",
    [
        *({"max_tokens": count} for count in (-1, 49, 100_001)),
        *({"shared_actor_ids": ids} for ids in ([""], list("abcdefghi"))),
        {"visible_items": -1},
        {"hidden_items": 1, "visible_items": 1},
        {"memory_store": ""},
    ],
)
async def test_a_bad_request_names_its_field(rest, memory, fields):
    refusal = await rest.refusal("POST", "context:build", {"actor_id": "ana", "memory_store": memory, **fields})
    assert refusal == INVALID and next(iter(fields)) in refusal.message
