from afterturn.cli import run_reports
from afterturn.client import types
from tests.support.api import unique
from tests.support.client_fixtures import indexed


async def test_facts(afterturn, memory):
    fact = await afterturn.json("fact", "create", memory, "Keeps bees", "-a", "ada", "--expires", "2999-01-01")
    fact_id = fact["name"].rpartition("/")[2]
    assert fact_id in (await afterturn("fact", "list", memory, "-a", "ada", "--show-past")).out
    assert await afterturn.json("fact", "list", memory, "-a", "ada", "--as-of", "2020-01-01 09:30") == []
    assert "2024-03-10" in (await afterturn("fact", "list", memory, "-a", "ada", "--as-of", "1/2/20", exits=2)).err

    await afterturn("fact", "update", memory, fact_id, "--text", "Keeps ants", "--never-expire")
    shown = (await afterturn("fact", "show", memory, fact_id)).out
    assert "Keeps ants" in shown and "2999" not in shown
    await afterturn("fact", "delete", memory, fact["name"])
    await afterturn("fact", "show", memory, fact_id, exits=1)
    latest, *_ = await afterturn.json("memory", "history", memory)
    assert f"fact {fact_id} deleted" in (await afterturn("memory", "diff", memory, latest["name"])).out


async def test_from_a_conversation_to_its_context(afterturn, client, memory):
    store = unique("s")
    await afterturn("session-store", "create", store, "--searchable")
    await afterturn("session", "create", store, "s", "-a", "ada", "--time-zone", "Europe/Prague")
    await afterturn("session", "append", store, "s", "I am allergic to peanuts.")
    await afterturn("session", "append", store, "s", "I will refund the peanut cake.", "--role", "assistant")
    pipeline = (await afterturn.json("pipeline", "create", store, memory, "--quiet-period", "5m"))["name"]
    assert "300s" in (await afterturn("pipeline", "show", pipeline)).out
    assert "+ I am allergic to peanuts" in (await afterturn("pipeline", "distil", pipeline, "-a", "ada")).out
    await indexed(client, store, "ada")

    assert "peanut cake" in (await afterturn("session", "search", store, "refund", "-a", "ada")).out
    context = await afterturn("context", "my", "refund", "-a", "ada", "-s", store, "--memory-store", memory)
    assert "allergic" in context.out and "peanut cake" in context.out
    await afterturn("context", "-a", "ada", exits=2)
    await afterturn("session-store", "update", store, "--no-searchable")
    assert "searchable" in (await afterturn("session", "search", store, "refund", "-a", "ada", exits=1)).err


def test_a_report_shows_what_was_set_aside(capsys):
    rejected = types.RejectedFact("Has a boat", "its source does not say so", [types.Source(quote="I like tea")])
    refused = types.RefusedItem("session-stores/s/sessions/one", "4-2", "content filter")
    run = types.Run("runs/1", "SUCCEEDED", phase="REVERT", outcome="CANCELLED")
    run_reports._print_result(run, types.ActorResult("ada", rejected_facts=[rejected], refused_items=[refused]))
    shown = capsys.readouterr().out
    assert all(text in shown for text in (rejected.text, rejected.reason, "I like tea", "4-2", refused.reason))
    assert run_reports.state_of(run) == "succeeded (revert of a cancelled run)"
