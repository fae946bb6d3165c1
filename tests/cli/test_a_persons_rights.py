import json

from tests.support.api import unique, user


async def test_export_and_erase(afterturn, rest, sessions, memory):
    actor = unique("actor")
    await rest.session(sessions, actor, user("I am allergic to walnuts."))
    await rest.run(await rest.pipeline(sessions, memory), dry_run=True)
    lines = map(json.loads, (await afterturn("export", sessions, memory, "--actor", actor)).out.splitlines())
    (proposal,) = [line for line in lines if line["record"] == "proposal"]
    assert "walnuts" in str(proposal)

    assert f"Erased {actor} from {sessions}, {memory}." in " ".join(
        (await afterturn("erase", "--actor", actor, "--yes")).out.split()
    )
    assert "Found nothing" in (await afterturn("erase", "--actor", actor, "--yes", exits=1)).out
