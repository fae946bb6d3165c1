"""Runs that meet a bad model, lost access or a missing store."""

import pytest

from tests.pipelines.scripts import PARROT, TORTOISE, Gate, counts, crowd, results, start
from tests.support.api import eventually, user
from tests.support.scripted_model import Refusal, keep_everything, note, notes
from tests.support.stack import running


@pytest.mark.parametrize("answer", [Refusal(400, TORTOISE), '{"facts": [{"cites": [1], "text": "Zorblat'])
async def test_one_actor_fails_alone_and_is_retried(stack, rest, model, sessions, memory, pipeline, answer):
    await rest.session(sessions, "unlucky", user(TORTOISE))
    await rest.session(sessions, "lucky", user(PARROT))
    model.script = lambda prompt: answer if "Zorblat" in prompt.text else keep_everything(prompt)
    run = await rest.run(pipeline, "FAILED")
    failure = (await results(rest, run["name"], state="FAILED"))["unlucky"]
    assert run["error"].startswith("1 actor failed. unlucky: ") and failure["error"] in run["error"]
    assert "Zorblat" not in run["error"]
    assert counts(run, "actors_succeeded", "actors_failed") == (1, 1)

    model.script = keep_everything
    assert list(await results(rest, (await rest.run(pipeline))["name"])) == ["unlucky"]
    assert await rest.memory_text(memory, "unlucky") == TORTOISE


async def test_the_error_names_only_the_first_few_and_useless_answers_are_counted(rest, model, sessions, pipeline):
    actors = await crowd(rest, sessions, 7)
    model.script = lambda prompt: ""
    run = await rest.run(pipeline, "FAILED")
    assert run["error"].startswith(f"7 actors failed. {', '.join(actors[:5])}: ")
    assert [actor for actor in actors if actor in run["error"]] == actors[:5]
    assert counts(run, "model_calls") == (len(model.prompts),)


async def test_a_wrong_key_fails_the_run_without_trying_every_actor(rest, model, sessions, pipeline, monkeypatch):
    monkeypatch.setattr("afterturn.pipelines.worker.steering._HEAD_START_SECONDS", 600)
    await crowd(rest, sessions, 30)
    model.script = lambda prompt: Refusal(401)
    run = await rest.run(pipeline, "FAILED")
    assert "AFTERTURN_LLM_API_KEY" in run["error"] and len(model.prompts) == 1
    assert {result["state"] for result in (await results(rest, run["name"])).values()} == {"DEFERRED"}
    assert counts(run, "actors_deferred", "actors_skipped") == (30, 30)


async def test_a_model_without_an_endpoint_fails_the_run_and_names_the_variable(database_url):
    async with running(database_url) as bare:
        api = bare.rest
        pipeline = await api.pipeline(await api.session_store(), await api.memory_store(), model="large")
        assert "AFTERTURN_LLM_BASE_URL" in (await api.run(pipeline, "FAILED"))["error"]


async def test_a_run_says_why_it_waits_for_as_long_as_it_does(rest, model, sessions, memory, pipeline):
    await rest.session(sessions, "a", user(TORTOISE))
    model.script = lambda prompt: Refusal(503, TORTOISE, "overloaded")
    run = await start(rest, pipeline)

    async def notices():
        return (await rest("GET", run)).get("notices")

    (notice,) = await eventually(notices)
    assert "waiting" in notice and "HTTP 503 (overloaded)" in notice and "Zorblat" not in notice
    model.script = keep_everything
    assert (await rest.finished(run))["state"] == "SUCCEEDED" and not await notices()
    assert await rest.memory_text(memory, "a") == TORTOISE


@pytest.mark.parametrize("lost", ["sessions", "memory"])
async def test_a_run_acts_as_the_creator_and_fails_without_access(rest, model, sessions, memory, lost):
    principal, owner = await rest.principal()
    await rest.grant(sessions, principal, "READ")
    await rest.grant(memory, principal, "WRITE")
    await rest.session(sessions, "a", user(TORTOISE))
    pipeline = await owner.pipeline(sessions, memory)
    store = {"sessions": sessions, "memory": memory}[lost]
    await rest("POST", f"{store}/permissions:revoke", {"principal": principal})
    assert store in (await rest.run(pipeline, "FAILED"))["error"] and not model.prompts


async def test_a_store_that_takes_a_deleted_ones_id_gets_nothing(rest, model, sessions, memory, pipeline):
    await rest.session(sessions, "a", user(TORTOISE))
    gate = model.script = Gate()
    run = await start(rest, pipeline)
    await gate.holds()
    await rest("DELETE", memory)
    await rest("POST", "memory-stores", managed_memory_store_id=memory.split("/")[1])
    gate.open()
    assert "was deleted" in (await rest.finished(run))["error"]
    assert "was deleted" in (await rest.run(pipeline, "FAILED"))["error"]
    assert await rest.entries(memory, "a") == []


async def test_an_admin_without_read_sees_results_but_no_text(rest, model):
    _, owner = await rest.principal()
    sessions, memory = await owner.session_store(), await owner.memory_store()
    await owner.session(sessions, "a", user(TORTOISE))
    model.script = lambda prompt: notes(note(TORTOISE, 1), note("Keeps 12 iguanas.", 1))
    run = (await owner.run(await owner.pipeline(sessions, memory)))["name"]
    result = (await results(owner, run))["a"]
    (rejected,) = result.pop("rejected_facts")
    assert (rejected["text"], rejected["sources"][0]["quote"]) == ("Keeps 12 iguanas.", TORTOISE) and rejected["reason"]
    assert result.pop("changes") and (await results(rest, run))["a"] == result
    await owner("POST", f"{memory}/actors:erase", {"actor_id": "a"})
    assert "rejected_facts" not in (await results(owner, run))["a"]


async def test_a_failure_stays_on_record_through_a_revert(rest, model, sessions, memory, pipeline):
    await rest.session(sessions, "unlucky", user(TORTOISE))
    await rest.session(sessions, "lucky", user(PARROT))
    model.script = lambda prompt: "" if "Zorblat" in prompt.text else keep_everything(prompt)
    run = await rest.run(pipeline, "FAILED")
    reverting = await rest("POST", f"{run['name']}:revert", {})
    reverted = await rest.finished(run["name"])
    assert reverted["state"] == "SUCCEEDED" and await rest.entries(memory, "lucky") == []
    assert {(each["outcome"], each["error"]) for each in (run, reverting, reverted)} == {("FAILED", run["error"])}


async def test_the_list_shows_a_failure_until_the_actor_that_failed_is_read(rest, model, sessions, pipeline):
    async def listed():
        every = await rest.every("memory-pipelines", "memory_pipelines", show_runs="true")
        (found,) = [each for each in every if each["name"] == pipeline]
        return tuple(found.get(field, {}).get("name") for field in ("latest_run", "failed_run"))

    assert await listed() == (None, None)
    await rest.session(sessions, "unlucky", user(TORTOISE))
    await rest.session(sessions, "lucky", user(PARROT))
    model.script = lambda prompt: Refusal(400) if "Zorblat" in prompt.text else keep_everything(prompt)
    failed = await rest.run(pipeline, "FAILED", actor_ids=["unlucky"])
    other = await rest.run(pipeline, actor_ids=["lucky"])
    assert await listed() == (other["name"], failed["name"])
    assert await rest.every(f"{pipeline}/runs", "pipeline_runs", state="FAILED") == [failed]

    model.script = keep_everything
    cured = await rest.run(pipeline)
    assert await listed() == (cured["name"], None)
