"""Dry runs, apply, revert and cancel."""

from tests.pipelines.scripts import LONG_HISTORY, PARROT, TORTOISE, Gate, counts, results, said, start
from tests.support.api import assistant, eventually, user
from tests.support.scripted_model import Refusal, keep_everything

NOT_NOW = "400 FAILED_PRECONDITION"


async def again(api, run, verb):
    """The run once it has been applied or reverted."""
    reopened = await api("POST", f"{run}:{verb}")
    assert (reopened["state"], reopened["phase"]) == ("RUNNING", verb.upper()) and "end_time" not in reopened
    return await api.finished(run)


async def test_preview_apply_and_revert(api, model, sessions, memory, pipeline):
    await api.session(sessions, "a", user(TORTOISE))
    await api.session(sessions, "silent", assistant("Hello?"))
    preview = await api.run(pipeline, dry_run=True)
    run = preview["name"]
    (proposal,) = (await results(api, run))["a"]["changes"]
    assert proposal["entries"][0]["after"]["content"] == TORTOISE and await api.entries(memory, "a") == []
    assert await api.refusal("POST", f"{run}:revert") == NOT_NOW

    model.prompts.clear()
    applied = await again(api, run, "apply")
    assert (applied["state"], applied["stats"]) == ("SUCCEEDED", preview["stats"])
    assert await api.memory_text(memory, "a") == TORTOISE and not model.prompts
    assert await api.refusal("POST", f"{run}:apply") == NOT_NOW

    assert (await again(api, run, "revert"))["state"] == "SUCCEEDED"
    assert await api.entries(memory, "a") == []
    assert await api.refusal("POST", f"{run}:revert") == NOT_NOW
    assert counts(await api.run(pipeline), "actors_total") == (0,)


async def test_a_preview_shows_one_window_and_moves_no_checkpoint(rest, model, sessions, memory, pipeline):
    await rest.session(sessions, "long", *said(LONG_HISTORY))
    await rest.session(sessions, "short", user(TORTOISE))
    preview = await rest.run(pipeline, dry_run=True)
    by_actor = await results(rest, preview["name"])
    assert by_actor["long"]["more_remain"] and "more_remain" not in by_actor["short"]
    assert counts(preview, "sessions_read") == (2,) and counts(preview, "items_read") < (101,)

    real = await rest.run(pipeline)
    assert counts(real, "items_read") == (101,)
    assert await rest.refusal("POST", f"{real['name']}:apply") == NOT_NOW
    assert counts(await again(rest, preview["name"], "apply"), "actors_failed", "entries_added") == (2, 0)
    assert (await again(rest, real["name"], "revert"))["state"] == "SUCCEEDED"
    assert await rest.entries(memory, "long") == []


async def test_apply_and_revert_report_the_actors_whose_memory_moved_on(rest, model, sessions, memory, pipeline):
    entries = {}
    for actor in ("edited-early", "edited-late", "untouched"):
        entries[actor] = (await rest.remember(memory, actor, "/notes.md", "Drinks tea."))["name"]
        await rest.session(sessions, actor, user(TORTOISE))
    run = (await rest.run(pipeline, dry_run=True))["name"]

    for verb, actor in (("apply", "edited-early"), ("revert", "edited-late")):
        await rest("PATCH", entries[actor], {"content": "Drinks coffee."})
        ended = await again(rest, run, verb)
        assert ended["state"] == "FAILED" and ended["error"].startswith(f"1 actor failed. {actor}: ")
        assert (await results(rest, run))[actor]["state"] == "CONFLICT"
    assert [await rest.memory_text(memory, actor) for actor in entries] == ["Drinks coffee."] * 2 + ["Drinks tea."]


async def test_what_a_failed_run_did_can_be_applied_and_reverted(rest, model, sessions, memory, pipeline):
    await rest.session(sessions, "unlucky", user(TORTOISE))
    await rest.session(sessions, "lucky", user(PARROT))
    model.script = lambda prompt: Refusal(400) if "Zorblat" in prompt.text else keep_everything(prompt)
    run = (await rest.run(pipeline, "FAILED", dry_run=True))["name"]
    for verb, text in (("apply", PARROT), ("revert", "")):
        ended = await again(rest, run, verb)
        assert (ended["state"], counts(ended, "actors_succeeded", "actors_failed")) == ("SUCCEEDED", (1, 1))
        assert await rest.memory_text(memory, "lucky") == text


async def test_cancel_hangs_up_on_the_model_and_keeps_what_was_done(api, model, sessions, memory, pipeline):
    await api.session(sessions, "slow", user(TORTOISE))
    await api.session(sessions, "quick", user(PARROT))
    gate = model.script = Gate("Zorblat")
    run = await start(api, pipeline)
    await gate.holds()
    await eventually(lambda: results(api, run, state="SUCCEEDED"))
    assert await api.refusal("POST", f"{run}:revert") == "409 ABORTED"

    cancelled = await api("POST", f"{run}:cancel")
    assert (cancelled["state"], counts(cancelled, "actors_succeeded", "actors_skipped")) == ("CANCELLED", (1, 1))
    assert await api("POST", f"{run}:cancel") == cancelled
    await gate.holds(0)
    gate.open()
    assert [await api.memory_text(memory, actor) for actor in ("slow", "quick")] == ["", PARROT]

    following = (await api.run(pipeline))["name"]
    assert await api.refusal("POST", f"{following}:cancel") == NOT_NOW
    await again(api, run, "revert")
    assert [result["state"] for result in (await results(api, run)).values()] == ["SUCCEEDED", "DEFERRED"]
    assert [await api.memory_text(memory, actor) for actor in ("slow", "quick")] == [TORTOISE, ""]
