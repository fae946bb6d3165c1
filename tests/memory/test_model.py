"""Random edits, commits, reverts and erasures, held against a model that keeps everything in dictionaries."""

import random
from dataclasses import dataclass

import pytest

from tests.memory.ledger import fingerprint, sourced, step
from tests.memory.reading import changes, contents

PATHS = ("/a.md", "/b.md", "/c.md")


@dataclass
class Change:
    # By path: the content before and after.
    edits: dict[str, tuple[str | None, str | None]]
    # By fact: its path before and after. A fact that a pipeline replaced is in the "past".
    moves: dict[str, tuple[str | None, str | None]]
    forgot: set[str]
    reverts: "Change | None"
    reverted: bool = False


class Model:
    def __init__(self, api, store, run, seed):
        self.api, self.store, self.run, self.chance = api, store, run, random.Random(seed)
        self.contents, self.homes, self.names, self.history = {}, {}, {}, []
        self.count = 0

    def line(self, kind):
        self.count += 1
        return f"{kind} {self.count}"

    def lines(self, path):
        return self.contents.get(path, "").splitlines()

    def some_of(self, path):
        kept = [line for line in self.lines(path) if self.chance.random() < 0.7]
        return self.chance.sample(kept, len(kept)) if self.chance.random() < 0.2 else kept

    def record(self, after, *, lost_to=None, homes=None, forgets=False, reverts=None):
        edits = {path: (self.contents.get(path), content) for path, content in after.items()}
        self.contents = {path: content for path, content in (self.contents | after).items() if content}
        homes = homes or {line: lost_to for old, _ in edits.values() for line in (old or "").splitlines()} | {
            line: path for path in after for line in self.lines(path)
        }
        moves = {line: (self.homes.get(line), home) for line, home in homes.items() if self.homes.get(line) != home}
        self.homes |= homes
        forgot = {line for line, (_, home) in moves.items() if forgets and not home and line.startswith("said")}
        self.history.append(Change(edits, moves, forgot, reverts))

    async def put(self, path):
        append, new = self.chance.random() < 0.5, self.line("written")
        lines = self.lines(path) if append else self.some_of(path)
        lines.insert(len(lines) if append else self.chance.randint(0, len(lines)), new)
        entry = {"actor_id": "a", "path": path, "content": new if append else "\n".join(lines)}
        await self.api("POST", f"{self.store}/entries:put", {"entry": entry, "append": append})
        self.record({path: "\n".join(lines)}, forgets=True)

    async def delete_entry(self, path):
        for entry in await self.api.entries(self.store, "a", path=path):
            await self.api("DELETE", entry["name"])
            self.record({path: None}, forgets=True)

    async def delete_fact(self, path):
        if lines := self.lines(path):
            await self.api("DELETE", self.names[lines.pop(self.chance.randrange(len(lines)))])
            self.record({path: "\n".join(lines) or None}, forgets=True)

    async def distil(self, path):
        """Adds a fact with a source, which may replace some, and may merge another entry into this one."""
        run = self.run.next()
        read = await run.read()
        stored = {found.entry.path: found.entry for found in await run.entries()}
        merged = [other for other in stored if other != path and self.chance.random() < 0.3]
        new = self.line("said")
        kept = [line for line in self.lines(path) if line.startswith("written") or self.chance.random() < 0.7]
        content = "\n".join([*kept, new, *(line for other in merged for line in self.lines(other))])
        write = sourced(stored.get(path) or run.new(path, "").entry, content, {new: new})
        erased = {"erase_time": read.erase_time} if read.HasField("erase_time") else {}
        await run.commit(step(write, deletes=[stored[other] for other in merged]), **erased)
        self.record({path: content} | dict.fromkeys(merged), lost_to="past")

    async def revert(self, _path):
        if not self.history:
            return
        back = min(int(self.chance.expovariate(0.4)), len(self.history) - 1)
        change, name = self.history[-1 - back], (await changes(self.api, self.store))[back]["name"]
        status, body = await self.api.send("POST", f"{name}:revert")
        if any(self.homes[line] != after for line, (_, after) in change.moves.items()):
            assert status == 409 and b"/changes/" in body and b".md " in body
        if status == 409:
            # With every fact as it was left, only another entry in the place of one of these stands in the way.
            assert change.reverted or b"changed since" in body or b"place taken" in body
            return
        assert status == 200, body
        homes = {line: before for line, (before, _) in change.moves.items()}
        now = await contents(self.api, self.store)
        for path, (before, after) in change.edits.items():
            if self.contents.get(path) == after:
                assert now.get(path) == before
            wanted = {line for line, home in (self.homes | homes).items() if home == path}
            assert sorted(now.get(path, "").splitlines()) == sorted(wanted)
        self.record({path: now.get(path) for path in change.edits}, homes=homes, reverts=change)
        undone = True
        while change:
            change.reverted, change, undone = undone, change.reverts, not undone

    async def erase(self, _path):
        await self.api("POST", f"{self.store}/actors:erase", {"actor_id": "a"})
        self.contents, self.homes, self.history = {}, {}, []

    async def check(self):
        assert await contents(self.api, self.store) == self.contents
        facts = await self.api.every(f"{self.store}/facts", "facts", actor_id="a", show_past="true", page_size=100)
        assert {fact["text"]: fact["path"] if fact["state"] == "CURRENT" else "past" for fact in facts} == {
            line: home for line, home in self.homes.items() if home
        }
        for fact in facts:
            assert self.names.setdefault(fact["text"], fact["name"]) == fact["name"]
            assert ("sources" in fact) == fact["text"].startswith("said")
        forgotten = {line for change in self.history if not change.reverted for line in change.forgot}
        assert set((await self.run.read()).forgotten_sources) == set(map(fingerprint, forgotten))

    async def check_search(self):
        found = await self.api("POST", f"{self.store}/entries:search", {"actor_id": "a", "query": "said written"})
        best = {result["managed_memory_entry"]["path"]: result for result in found.get("results", [])}
        assert best.keys() == self.contents.keys()
        assert all(
            self.homes[hit["fact"]] == path and self.names[hit["fact"]] == hit["fact_name"]
            for path, hit in best.items()
        )

    async def check_history(self):
        listed = [await self.api("GET", change["name"]) for change in await changes(self.api, self.store)]
        for got, expected in zip(listed, reversed(self.history), strict=True):
            assert got.get("reverted", False) == expected.reverted
            assert {
                edit["path"]: tuple(edit.get(side, {}).get("content") for side in ("before", "after"))
                for edit in got["entries"]
            } == expected.edits


@pytest.mark.parametrize("seed", range(4))
async def test_memory_follows_the_model(rest, memory, run, seed):
    model = Model(rest, memory, run, seed)
    bystander = await rest.remember(await rest.memory_store(), "a", PATHS[0], "untouched")
    actions = [model.put, model.delete_entry, model.delete_fact, model.distil, model.revert, model.erase]
    for action in model.chance.choices(actions, weights=(10, 3, 4, 10, 20, 0.5), k=60):
        await action(model.chance.choice(PATHS))
        await model.check()
        if model.chance.random() < 0.3:
            await model.check_search()
    await model.check_history()
    assert await rest("GET", bystander["name"]) == bystander
