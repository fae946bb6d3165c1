import asyncio

import pytest

from afterturn.access.call import SYSTEM
from afterturn.errors import Aborted, FailedPrecondition, InvalidArgument, NotFound, PermissionDenied
from afterturn.v1 import memory_ledger_pb2 as pb
from tests.memory.ledger import Run, fingerprint, sourced, step
from tests.memory.reading import changes, contents, quotes
from tests.support.api import eventually


def counts(progress):
    return progress.entries_added, progress.entries_updated, progress.entries_deleted


async def test_a_commit_is_what_the_next_read_sees(rest, memory, run):
    assert await run.read() == pb.ReadActorResponse(progress={})
    entry = await run.write(
        "/x.md", "one", moves=[(5, 0, 3), (6, 0, 1)], seen_messages=[b"m", b"m"], caller_counts=b"t"
    )

    read = await run.read()
    (stored,) = await run.entries()
    assert (stored.entry, stored.facts[0].sources) == (entry, sourced(entry, "one").facts[0].sources)
    assert (dict(read.checkpoints), read.own_paths, await run.seen(b"m", b"n")) == ({5: 3, 6: 1}, ["/x.md"], {b"m"})
    assert read.progress == pb.ActorProgress(windows=1, entries_added=1, caller_counts=b"t")
    assert (await rest("GET", entry.name))["source_type"] == "MANAGED_MEMORY_ENTRY_SOURCE_TYPE_DREAMER"

    later, other = await run.next().read(), await Run.of_new_pipeline(run.stack, memory)
    assert (later.checkpoints, await run.next().seen(b"m"), later.progress.windows) == (read.checkpoints, {b"m"}, 0)
    assert (dict((await other.read()).checkpoints), await other.seen(b"m")) == ({}, set())


async def test_a_worker_of_the_first_release_is_turned_away(run):
    with pytest.raises(FailedPrecondition, match="Upgrade"):
        await run.call(pb.ReadActorRequest(run=run.scope, actor_id="a"), pb.ReadActorResponse)


async def test_a_window_reads_only_the_entries_that_it_asks_for(rest, memory, run):
    contents = {
        "/named": "x",
        "/placed": "x",
        "/long": "ž" * 51,
        "/short": "ž" * 50,
        "/a-part-2": "x",
        "/a-part-3": "x",
    }
    names = {path: (await rest.remember(memory, "a", path, text))["name"] for path, text in contents.items()}
    await rest.remember(memory, "a", "/pinned", "x" * 51, pinned=True)
    await rest.remember(memory, "a", "/placed", "x", session_id="other")
    theirs = await rest.remember(memory, "b", "/placed", "x" * 51)
    read = await run.read_entries(
        names=[names["/named"], theirs["name"]],
        places=[{"path": "/placed"}],
        prefixes=[{"path": "/a-part-"}],
        longer_than=50,
    )
    assert [each.entry.name for each in read.entries] == [
        names[path] for path in ("/named", "/placed", "/long", "/a-part-3")
    ]
    assert {place.path for place in read.taken_places} == {"/a-part-2", "/a-part-3"}


async def test_rejected_facts_are_listed_with_their_run_until_an_erasure(rest, memory, run):
    await run.commit(rejected_facts=[{"text": "Has a yacht", "reason": "unsupported"}], propose=True)
    request = pb.ListRunChangesRequest(run=run.scope, actor_ids=["a"])
    (listed,) = (await run.call(request, pb.ListRunChangesResponse)).actors
    assert [(fact.text, fact.reason) for fact in listed.rejected_facts] == [("Has a yacht", "unsupported")]
    await rest("POST", f"{memory}/actors:erase", {"actor_id": "a"})
    assert not (await run.call(request, pb.ListRunChangesResponse)).actors[0].rejected_facts


async def test_workers_that_race_commit_a_window_once(rest, memory, run):
    answers = await asyncio.gather(*(run.commit(step(run.new(f"/{n}", "x")), moves=[(1, 0, 2)]) for n in range(6)))
    assert sorted(answer.repeated for answer in answers) == [False] + [True] * 5
    assert {counts(answer.progress) for answer in answers} == {(1, 0, 0)}
    assert len(await contents(rest, memory)) == len(await changes(rest, memory)) == 1


async def test_each_step_is_in_history_and_the_counts_are_net(rest, memory, run):
    old = await run.write("/old.md", "Keeps bees")
    home = run.new("/home.md", "Lives in Lisbon")
    merged = sourced(home.entry, "Lives in Utrecht\nKeeps bees")
    committed = await run.commit(step(home), step(merged, deletes=[old]), window=2)

    assert counts(committed.progress) == (2, 0, 1)
    assert await quotes(rest, home.entry.name) == {
        "Lives in Utrecht": ["Lives in Utrecht"],
        "Keeps bees": ["Keeps bees"],
    }
    assert (await run.read()).forgotten_sources == []
    await rest("POST", f"{(await changes(rest, memory))[0]['name']}:revert")
    assert await contents(rest, memory) == {"/old.md": "Keeps bees", "/home.md": "Lives in Lisbon"}


@pytest.mark.parametrize("meanwhile", ["edited", "pinned", "deleted", "path taken", "erased", "checkpoint moved"])
async def test_a_commit_gives_way_to_what_happened_since_its_read(rest, memory, run, meanwhile):
    entry = await run.next().write("/x.md", "one")
    await {
        "edited": lambda: rest("PATCH", entry.name, {"content": "mine"}),
        "pinned": lambda: rest("PATCH", entry.name, {"pinned": True}),
        "deleted": lambda: rest("DELETE", entry.name),
        "path taken": lambda: rest.remember(memory, "a", "/y.md", "mine"),
        "erased": lambda: rest("POST", f"{memory}/actors:erase", {"actor_id": "a"}),
        "checkpoint moved": lambda: run.next().commit(moves=[(1, 0, 1)]),
    }[meanwhile]()
    before = await run.read(), await changes(rest, memory)
    with pytest.raises(Aborted):
        await run.commit(step(sourced(entry, "one\ntwo"), run.new("/y.md", "x")), moves=[(1, 0, 2)])
    assert (await run.read(), await changes(rest, memory)) == before


async def test_a_write_to_another_entry_is_no_conflict(rest, memory, run):
    entry = await run.write("/x.md", "one")
    await rest.remember(memory, "a", "/y.md", "mine")
    await run.commit(step(sourced(entry, "one\ntwo")), window=2)
    assert await contents(rest, memory) == {"/x.md": "one\ntwo", "/y.md": "mine"}


async def test_a_forgotten_source_brings_nothing_back_but_keeps_its_other_fact(rest, memory, run):
    entry = await run.write("/x.md", "cat\ndog", {"cat": "both", "dog": "both"})
    entry.etag = (await rest("PATCH", entry.name, {"content": "dog"}))["etag"]
    with pytest.raises(Aborted):
        await run.write("/y.md", "cat", {"cat": "both"}, window=2)
    await run.commit(step(run.new("/y.md", "dog", {"dog": "both"}), deletes=[entry]), window=2)
    assert await contents(rest, memory) == {"/y.md": "dog"}


async def test_pinned_entries_and_other_actors_are_out_of_reach(rest, memory, run):
    await rest.remember(memory, "a", "/x.md", "mine", pinned=True)
    await rest.remember(memory, "b", "/x.md", "theirs")
    pinned, theirs = [(await run.entries(actor))[0].entry for actor in "ab"]
    disguised = run.new("/y.md", "x")
    disguised.entry.name = theirs.name
    for attempt in (step(sourced(pinned, "x")), step(deletes=[pinned]), step(deletes=[theirs]), step(disguised)):
        with pytest.raises(Aborted):
            await run.commit(attempt)
    with pytest.raises(InvalidArgument):
        await run.write("/y.md", "x", actor="b")
    assert [await rest.memory_text(memory, actor) for actor in "ab"] == ["mine", "theirs"]


async def test_a_run_from_the_start_heeds_only_its_own_marks_and_sets_nothing_back(run):
    await run.commit(moves=[(1, 0, 9)], seen_messages=[b"early", b"late"])
    again = run.next(from_start=True)
    assert not (await again.read()).checkpoints
    await again.commit(moves=[(1, 0, 4)], seen_messages=[b"early"])

    own, ordinary = await again.read(), await run.next().read()
    assert (dict(own.checkpoints), await again.seen(b"early", b"late")) == ({1: 4}, {b"early"})
    assert (dict(ordinary.checkpoints), await run.next().seen(b"early", b"late")) == ({1: 9}, {b"early", b"late"})


async def test_an_extraction_heeds_no_earlier_one_and_names_no_run(rest, memory, run):
    await run.next(pipeline_uid=0).write("/x.md", "one", seen_messages=[b"m"])
    assert await run.next(pipeline_uid=0).seen(b"m") == set()
    assert "run" not in (await changes(rest, memory))[0]


async def test_closing_waits_for_a_commit_in_flight_and_refuses_the_next(stack, rest, memory, run):
    await run.commit()

    async def waiting(event):
        query = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = $1"
        return await stack.db.fetchval(query, event)

    async with stack.db.transaction() as holder:
        await holder.execute("SELECT FROM memory.actors WHERE store_uid = $1 FOR UPDATE", run.store_uid)
        committing = asyncio.create_task(run.write("/x.md", "in flight", window=2))
        await eventually(lambda: waiting("transactionid"))
        closing = asyncio.create_task(run.close())
        await eventually(lambda: waiting("advisory"))
    await closing
    assert await contents(rest, memory) == {"/x.md": "in flight"}
    await committing
    await run.close()
    with pytest.raises(FailedPrecondition):
        await run.commit(window=3)


async def test_a_proposal_changes_nothing_until_it_is_applied_once(rest, memory, run):
    await run.write("/x.md", "one", moves=[(1, 0, 2)], propose=True)
    assert await contents(rest, memory) == {} and not (await run.read()).checkpoints
    (proposed,) = (await run.changes("a"))["a"]
    assert (proposed.name, proposed.entries[0].after.content) == ("", "one")

    applied = await run.apply()
    assert (counts(applied.progress), dict(applied.checkpoints)) == ((1, 0, 0), {1: 2})
    assert await run.apply() == applied
    assert [change.name for change in (await run.changes("a"))["a"]] == [c["name"] for c in await changes(rest, memory)]
    assert await contents(rest, memory) == {"/x.md": "one"}


async def test_a_proposal_that_was_overtaken_stays_a_proposal(rest, memory, run):
    await run.write("/x.md", "proposed", moves=[(1, 0, 2)], propose=True)
    await run.next().write("/y.md", "real", moves=[(1, 0, 2)])
    with pytest.raises(Aborted):
        await run.apply()
    assert await contents(rest, memory) == {"/y.md": "real"}
    assert len((await run.changes("a"))["a"]) == 1


async def test_a_run_is_reverted_once_and_keeps_its_checkpoints(rest, memory, run):
    await rest.remember(memory, "a", "/mine.md", "mine")
    entry = await run.write("/x.md", "one", moves=[(1, 0, 2)])
    mine = (await run.entries())[0].entry
    await run.commit(step(sourced(entry, "one\nmine"), deletes=[mine]), window=2)
    for _ in range(2):
        await run.revert()
        assert await contents(rest, memory) == {"/mine.md": "mine"}
        assert len(await changes(rest, memory)) == 5
    assert dict((await run.read()).checkpoints) == {1: 2}


@pytest.mark.parametrize("edit", [{"content": "edited"}, {"pinned": True}])
async def test_a_run_is_not_half_reverted_for_an_actor_who_moved_on(rest, memory, run, edit):
    first = await run.write("/1", "one")
    await run.write("/2", "two", window=2)
    await rest("PATCH", first.name, edit)
    with pytest.raises(Aborted):
        await run.revert()
    assert (await contents(rest, memory)).keys() == {"/1", "/2"}


async def test_a_runs_changes_stay_within_a_page(rest, memory, run):
    for actor in "ab":
        for window in range(1, 5):
            entry = run.new(f"/{window}", "x".ljust(900_000), {}, actor=actor)
            await run.commit(step(entry), actor=actor, window=window)
    listed = await run.changes("nobody", "a", "b")
    assert {actor: [len(change.entries) for change in made] for actor, made in listed.items()} == {
        "nobody": [],
        "a": [1, 1, 1, 0],
    }
    await rest("DELETE", memory)


async def test_the_layout_is_the_paths_that_three_actors_share(rest, memory, run):
    for actor in "bcd":
        await rest.remember(memory, actor, "/shared.md", "x")
        await rest.remember(memory, "b", "/private.md", "x", session_id=actor)
    await rest.remember(memory, "c", "/private.md", "x")
    assert (await run.read()).shared_paths == ["/shared.md"]
    await rest.remember(memory, "a", "/shared.md", "x", pinned=True)
    assert (await run.read()).shared_paths == []
    for actor in "ab":
        await rest("POST", f"{memory}/actors:erase", {"actor_id": actor})
    assert (await run.next().read()).shared_paths == []


async def test_facts_are_related_to_new_ones_and_an_agents_look_alikes_are_paired_once(rest, memory, run):
    others = "\n".join(f"Owns stamp{number}" for number in range(12))
    await run.write("/others.md", others)
    entry = await rest.remember(memory, "a", "/x.md", "Lives in Lisbon\nKeeps two rabbits\nKeeps two rabbits at home")
    request = pb.RelateFactsRequest(
        run=run.scope, actor_id="a", texts=["No longer lives in Lisbon"], neighbour_count=1, pair_count=1
    )
    related = await run.call(request, pb.RelateFactsResponse)
    assert [(fact.entry, fact.text) for fact in related.neighbours[0].facts] == [(entry["name"], "Lives in Lisbon")]
    (pair,) = related.pairs
    assert {pair.first.text, pair.second.text} == {"Keeps two rabbits", "Keeps two rabbits at home"}
    await run.commit(window=2, maintained_version=(await run.read()).version)
    assert not (await run.call(request, pb.RelateFactsResponse)).pairs


async def test_dropping_a_run_or_a_pipeline_keeps_the_memory(rest, memory, run):
    await run.write("/x.md", "one", moves=[(1, 0, 2)], seen_messages=[fingerprint("m")])
    dry = run.next()
    await dry.write("/y.md", "two", propose=True)
    system = run.next(principal_uid=SYSTEM.uid)

    await system.call(pb.DropRunsRequest(names=[dry.name]))
    assert not (await dry.changes("a"))["a"] and (await run.read()).checkpoints
    await system.call(pb.DropPipelineRequest(pipeline_uid=run.pipeline_uid))
    read = await run.read()
    assert (dict(read.checkpoints), read.progress.windows) == ({}, 0)
    assert await contents(rest, memory) == {"/x.md": "one"}


async def test_a_run_needs_its_grant_and_its_own_store(rest, memory, run):
    with pytest.raises(PermissionDenied):
        await run.next(principal_uid=SYSTEM.uid).read()
    await rest("DELETE", memory)
    await rest("POST", "memory-stores", managed_memory_store_id=memory.split("/")[1])
    with pytest.raises(NotFound):
        await run.write("/x.md", "one")
    await run.close()
