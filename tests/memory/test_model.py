"""Random edits, commits, reverts and erasures, held against a model that keeps everything in dictionaries."""

import random
from dataclasses import dataclass, field

import pytest

from tests.memory.ledger import fingerprint, sourced, step
from tests.memory.reading import changes

PATHS = ("/a.md", "/b.md", "/c.md")


@dataclass
class State:
    name: str
    # Each line, and whether it has a source.
    lines: dict[str, bool]

    @property
    def content(self):
        return "\n".join(self.lines)


@dataclass
class Change:
    # By path: the state before and after.
    edits: dict[str, tuple[State | None, State | None]]
    forgot: set[str] = field(default_factory=set)
    reverts: "Change | None" = None
    reverted: bool = False


def visible(state):
    return state and (state.name, state.content)


class Model:
    def __init__(self, api, store, run, seed):
        self.api, self.store, self.run, self.chance = api, store, run, random.Random(seed)
        self.entries, self.history = {}, []
        self.count = 0

    def line(self):
        self.count += 1
        return f"fact {self.count}"

    def some_of(self, state):
        return {line: has for line, has in state.lines.items() if self.chance.random() < 0.6} if state else {}

    def record(self, after, *, forgets=False, reverts=None):
        change = Change({path: (self.entries.get(path), state) for path, state in after.items()}, reverts=reverts)
        for old, new in change.edits.values():
            if forgets and old:
                change.forgot |= {line for line, has in old.lines.items() if has} - set(new.lines if new else ())
        self.entries = {path: state for path, state in (self.entries | after).items() if state}
        self.history.append(change)

    async def put(self, path):
        old, append, new = self.entries.get(path), self.chance.random() < 0.5, self.line()
        lines = (old.lines if old and append else self.some_of(old)) | {new: False}
        entry = {"actor_id": "a", "path": path, "content": new if append else "\n".join(lines)}
        written = await self.api("POST", f"{self.store}/entries:put", {"entry": entry, "append": append})
        self.record({path: State(written["name"], lines)}, forgets=True)

    async def delete(self, path):
        if old := self.entries.get(path):
            await self.api("DELETE", old.name)
            self.record({path: None}, forgets=True)

    async def distil(self, path):
        """Adds a fact with a source, and may merge another entry into this one."""
        run = self.run.next()
        read = await run.read()
        stored = {found.entry.path: found.entry for found in read.entries}
        merged = [other for other in stored if other != path and self.chance.random() < 0.3]
        lines = self.some_of(self.entries.get(path)) | {self.line(): True}
        forgotten = self.forgotten()
        for other in merged:
            lines |= {line: has for line, has in self.entries[other].lines.items() if line not in forgotten}
        entry = stored.get(path) or run.new(path, "").entry
        write = sourced(entry, "\n".join(lines), {line: line for line, has in lines.items() if has})
        erased = {"erase_time": read.erase_time} if read.HasField("erase_time") else {}
        await run.commit(step(write, deletes=[stored[other] for other in merged]), **erased)
        self.record({path: State(entry.name, lines)} | dict.fromkeys(merged))

    async def revert(self, _path):
        if not self.history:
            return
        back = min(int(self.chance.expovariate(0.6)), len(self.history) - 1)
        change, name = self.history[-1 - back], (await changes(self.api, self.store))[back]["name"]
        if any(visible(self.entries.get(path)) != visible(after) for path, (_, after) in change.edits.items()):
            assert await self.api.refusal("POST", f"{name}:revert") == "409 ABORTED"
            return
        await self.api("POST", f"{name}:revert")
        self.record({path: before for path, (before, _) in change.edits.items()}, reverts=change)
        undone = True
        while change:
            change.reverted, change, undone = undone, change.reverts, not undone

    async def erase(self, _path):
        await self.api("POST", f"{self.store}/actors:erase", {"actor_id": "a"})
        self.entries, self.history = {}, []

    def forgotten(self):
        return {line for change in self.history if not change.reverted for line in change.forgot}

    async def check(self):
        read = await self.run.read()
        assert {
            found.entry.path: (found.entry.name, found.entry.content, {fact.text for fact in found.facts})
            for found in read.entries
        } == {
            path: (state.name, state.content, {line for line, has in state.lines.items() if has})
            for path, state in self.entries.items()
        }
        assert set(read.forgotten_sources) == set(map(fingerprint, self.forgotten()))

    async def check_history(self):
        listed = [await self.api("GET", change["name"]) for change in await changes(self.api, self.store)]
        for got, expected in zip(listed, reversed(self.history), strict=True):
            assert got.get("reverted", False) == expected.reverted
            assert {
                edit["path"]: tuple(edit.get(side, {}).get("content") for side in ("before", "after"))
                for edit in got["entries"]
            } == {path: tuple(side and side.content for side in sides) for path, sides in expected.edits.items()}


@pytest.mark.parametrize("seed", range(5))
async def test_memory_follows_the_model(rest, memory, run, seed):
    model = Model(rest, memory, run, seed)
    bystander = await rest.remember(await rest.memory_store(), "a", PATHS[0], "untouched")
    actions = [model.put, model.delete, model.distil, model.revert, model.erase]
    for action in model.chance.choices(actions, weights=(10, 5, 10, 20, 1), k=60):
        await action(model.chance.choice(PATHS))
        await model.check()
    await model.check_history()
    assert await rest("GET", bystander["name"]) == bystander
