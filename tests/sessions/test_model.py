"""Random operations on a store and on a plain model of it must agree."""

import json
import random
from dataclasses import dataclass, field

import pytest

IDS = "abcdef"


@dataclass
class Modelled:
    parent: str | None = None
    # (data, dedupe_key)
    items: list = field(default_factory=list)
    revision: int = 1
    results: dict = field(default_factory=dict)


class Machine:
    def __init__(self, api, store, seed):
        self.api, self.store, self.random = api, store, random.Random(seed)
        self.sessions = {}
        self.next_data = iter(range(10**6))

    async def expect(self, status, verb, path, body=None, **query):
        answered, answer = await self.api.send(verb, f"{self.store}/sessions{path}", body, **query)
        assert answered == status, answer
        return json.loads(answer)

    async def create(self, name):
        parent = self.random.choice([None, None, *IDS[:3]])
        status = 404 if parent and parent not in self.sessions else 409 if name in self.sessions else 200
        await self.expect(status, "POST", "", {"actor_id": "a", "parent_session_id": parent}, session_id=name)
        if status == 200:
            self.sessions[name] = Modelled(parent)

    async def write(self, name, verb, body, change):
        """`change` applies the write to the model, and returns the data that the answer should hold."""
        session = self.sessions.get(name)
        request_id = self.random.choice(["", "", "x", "y"]) if verb != "clear" else ""
        expected = session and self.random.choice([None, None, session.revision, session.revision - 1])
        body = {**body, "request_id": request_id, "expected_revision": expected}
        first = session and session.results.get((verb, request_id))
        status = 404 if not session else 200 if first or expected in (None, session.revision) else 409
        answer = await self.expect(status, "POST", f"/{name}/items:{verb}", first[0] if first else body)
        if first:
            assert answer == first[1]
        elif status == 200:
            before = list(session.items)
            items = [answer["item"]] if "item" in answer else answer.get("session_items", [])
            assert [item["data"] for item in items] == change(session.items)
            session.revision += session.items != before or verb == "clear"
            if request_id:
                session.results[verb, request_id] = (body, answer)

    async def append(self, name):
        new = [
            (next(self.next_data), self.random.choice([None, None, *"klm"])) for _ in range(self.random.randint(1, 4))
        ]

        def change(items):
            before = len(items)
            items.extend(item for item in new if item[1] is None or item[1] not in [key for _, key in items])
            return [data for data, _ in items[before:]]

        await self.write(name, "append", {"items": [{"data": data, "dedupe_key": key} for data, key in new]}, change)

    async def pop(self, name):
        await self.write(name, "pop", {}, lambda items: [items.pop()[0]] if items else [])

    async def clear(self, name):
        await self.write(name, "clear", {}, lambda items: items.clear() or [])

    async def fork(self, name):
        source = self.random.choice(IDS)
        body, copied = {"source_session_id": source, "actor_id": "a", "session_id": name}, None
        if source in self.sessions and self.sessions[source].items and self.random.random() < 0.5:
            copied = self.random.randint(1, len(self.sessions[source].items))
            body["up_to_item_id"] = (await self.api.items(f"{self.store}/sessions/{source}"))[copied - 1]["item_id"]
        status = 404 if source not in self.sessions else 409 if name in self.sessions else 200
        await self.expect(status, "POST", ":fork", body)
        if status == 200:
            self.sessions[name] = Modelled(items=self.sessions[source].items[:copied])

    async def delete(self, name):
        family = [name]
        for member in family:
            family += [child for child, session in self.sessions.items() if session.parent == member]
        force = self.random.random() < 0.5
        status = 404 if name not in self.sessions else 400 if len(family) > 1 and not force else 200
        await self.expect(status, "DELETE", f"/{name}", force=force)
        for member in family if status == 200 else []:
            del self.sessions[member]

    async def read_tail(self, name):
        """Always the same size, which is what the server keeps ready."""
        page = await self.expect(200 if name in self.sessions else 404, "GET", f"/{name}/items", page_size=3)
        items = self.sessions[name].items if name in self.sessions else []
        assert [item["data"] for item in page.get("session_items", [])] == [data for data, _ in items[:-4:-1]]
        assert ("next_page_token" in page) == (len(items) > 3)

    async def compare(self, name):
        listed = await self.api.every(f"{self.store}/sessions", "sessions", page_size=self.random.randint(2, 6))
        assert sorted((s["session_id"], int(s["revision"]), int(s["item_count"])) for s in listed) == sorted(
            (name, session.revision, len(session.items)) for name, session in self.sessions.items()
        )
        if name in self.sessions:
            order, step = self.random.choice([("asc", 1), ("desc", -1)])
            query = {"order_by": f"create_time {order}", "page_size": self.random.randint(1, 7)}
            items = await self.api.every(f"{self.store}/sessions/{name}/items", "session_items", **query)
            assert [(item["data"], item.get("dedupe_key")) for item in items] == self.sessions[name].items[::step]


@pytest.mark.parametrize("seed", range(3))
async def test_the_store_behaves_like_its_model(api, sessions, seed):
    machine = Machine(api, sessions, seed)
    weights = {"create": 3, "append": 8, "pop": 3, "clear": 1, "fork": 3, "delete": 2, "compare": 4}
    for operation in machine.random.choices(list(weights), list(weights.values()), k=150):
        name = machine.random.choice(IDS)
        await getattr(machine, operation)(name)
        await machine.read_tail(name)
    for name in IDS:
        await machine.compare(name)
