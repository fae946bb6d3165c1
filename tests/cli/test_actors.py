import json

from tests.support.api import DENIED, unique, user


async def test_export_and_erase(afterturn, rest, sessions, memory):
    actor = unique("actor")
    await rest.session(sessions, actor, user("I am allergic to walnuts."))
    await rest.run(await rest.pipeline(sessions, memory), dry_run=True)
    lines = map(json.loads, (await afterturn("export", sessions, memory, "--actor", actor)).out.splitlines())
    (proposal,) = [line for line in lines if line["record"] == "proposal"]
    assert "walnuts" in str(proposal)
    assert "only history or proposals" in (await afterturn("export", memory, "--actor", actor)).err

    assert f"Erased {actor} from {sessions}, {memory}." in " ".join(
        (await afterturn("erase", "--actor", actor, "--yes")).out.split()
    )
    assert "Found nothing" in (await afterturn("erase", "--actor", actor, "--yes", exits=1)).out


async def test_a_token_for_one_actor(afterturn, rest, memory):
    token = await afterturn.json("actor-token", "create", memory, "--actor", "ana", "--write", "--shared-actor", "team")
    own = rest.using(token["token"])
    assert (await own("POST", f"{memory}/facts", {"text": "Rows"}))["actor_id"] == "ana"
    assert await own.entries(memory, "team") == []
    assert await own.refusal("GET", f"{memory}/entries", actor_id="ben") == DENIED
    await afterturn("actor-token", "delete", token["name"], "--yes")
    assert "does not exist" in (await afterturn("actor-token", "delete", token["name"], "--yes", exits=1)).err
