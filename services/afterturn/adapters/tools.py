"""`recall`, `remember` and `forget`, written once for every framework and for MCP.

A tool is handed a `Memory` that is already bound to one actor, so nothing that a model writes can choose another.
"""

import asyncio
import random
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from afterturn.client import Client
from afterturn.client.types import Entry, SearchResult
from afterturn.errors import Aborted, InvalidArgument, NotFound
from afterturn.formats.fact_lines import as_fact, blocks, facts

_DEFAULT_PATH = "/notes.md"
_ENTRIES_RECALLED = 5
_CHARACTERS_SHOWN_OF_AN_ENTRY = 4000
_ENTRIES_SEARCHED_TO_FORGET = 100
_ATTEMPTS_TO_FORGET = 10


class Memory(Protocol):
    """One actor's entries in one store."""

    async def search(self, query: str, limit: int) -> list[SearchResult]: ...

    async def entries_at(self, path: str) -> list[Entry]: ...

    async def add_line(self, path: str, line: str) -> None: ...

    async def rewrite(self, entry: Entry, content: str) -> None:
        """Deletes the entry if there is no content. Raises Aborted if it has changed since it was read."""


@dataclass(frozen=True)
class ClientMemory:
    client: Client
    store: str
    actor_id: str

    async def search(self, query: str, limit: int) -> list[SearchResult]:
        return await self.client.search(self.store, query, actor_id=self.actor_id, limit=limit)

    async def entries_at(self, path: str) -> list[Entry]:
        return [entry async for entry in self.client.list_entries(self.store, actor_id=self.actor_id, path=path)]

    async def add_line(self, path: str, line: str) -> None:
        await self.client.put_entry(self.store, path, line, actor_id=self.actor_id, append=True)

    async def rewrite(self, entry: Entry, content: str) -> None:
        if content:
            await self.client.update_entry(entry.name, content=content, etag=entry.etag)
        else:
            await self.client.delete_entry(entry.name, etag=entry.etag)


async def recall(memory: Memory, query: str) -> str:
    results = await memory.search(query, _ENTRIES_RECALLED)
    return "\n\n".join(f"{result.entry.path}\n{excerpt(result)}" for result in results) or "Nothing is remembered."


def excerpt(result: SearchResult) -> str:
    """The entry's content, or as much as suits a prompt, around the fact that matched."""
    content = result.entry.content or result.entry.description
    if len(content) <= _CHARACTERS_SHOWN_OF_AN_ENTRY:
        return content
    matched = max(content.find(result.fact.partition("\n")[0]), 0)
    start = content.find("\n", max(matched - _CHARACTERS_SHOWN_OF_AN_ENTRY // 2, 0), matched) + 1 or matched
    return f"[part of a longer entry]\n{content[start : start + _CHARACTERS_SHOWN_OF_AN_ENTRY]}"


async def remember(memory: Memory, fact: str, path: str = _DEFAULT_PATH) -> str:
    line, path = as_fact(fact), "/" + path.removeprefix("/")
    if not line:
        raise InvalidArgument("`fact` must hold words")
    if any(_wording(line) in map(_wording, facts(entry.content)) for entry in await memory.entries_at(path)):
        return f"Already remembered in {path}."
    await memory.add_line(path, line)
    return f"Remembered in {path}."


async def forget(memory: Memory, fact: str) -> str:
    paths: set[str] = set()
    for attempt in range(_ATTEMPTS_TO_FORGET):
        results = await memory.search(fact, _ENTRIES_SEARCHED_TO_FORGET)
        try:
            for entry in (result.entry for result in results):
                if (content := _without(entry.content, fact)) is not None:
                    await memory.rewrite(entry, content)
                    paths.add(entry.path)
        except (Aborted, NotFound):
            await asyncio.sleep(random.uniform(0, 0.05 * attempt))
            continue
        if paths:
            return f"Forgotten from {', '.join(sorted(paths))}."
        # Never the nearest match by itself: that may be a fact that the user wants kept.
        nearest = "".join(f"\n{result.fact[:300]}" for result in results[:3] if result.fact)
        raise InvalidArgument("Nothing was forgotten: no fact has that wording." + (nearest and f" Nearest:{nearest}"))
    raise Aborted("the entry that holds the fact keeps changing; try again")


def _without(content: str, fact: str) -> str | None:
    """None if the content does not hold the fact."""
    unwanted, before = set(map(_wording, facts(fact))), blocks(content)
    after = [block for block in before if not block.text or _wording(block.text) not in unwanted]
    return "".join(block.raw for block in after).rstrip() if len(after) < len(before) else None


def _wording(fact: str) -> str:
    return " ".join(fact.casefold().split()).rstrip(".。")


@dataclass(frozen=True)
class Tool:
    """Every parameter is text, and only the first is required."""

    function: Callable[..., Awaitable[str]]
    description: str
    parameters: Mapping[str, str]

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def schema(self) -> dict[str, Any]:
        properties = {name: {"type": "string", "description": text} for name, text in self.parameters.items()}
        return {"type": "object", "properties": properties, "required": list(self.parameters)[:1]}

    async def call(self, memory: Memory, arguments: Mapping[str, Any]) -> str:
        """Raises InvalidArgument for what the model can put right."""
        given = {name: arguments[name] for name in self.parameters if arguments.get(name) not in (None, "")}
        for name in (*self.schema["required"], *given):
            if not isinstance(value := given.get(name), str) or not value.strip():
                raise InvalidArgument(f"`{name}` must be text, and not empty")
        return await self.function(memory, **given)

    async def answer(self, memory: Memory, arguments: Mapping[str, Any]) -> str:
        """Like `call`, but tells the model of its mistakes. Other errors are the application's, and are raised."""
        try:
            return await self.call(memory, arguments)
        except InvalidArgument as error:
            return f"Error: {error}"


TOOLS = (
    Tool(
        recall,
        "Search what is remembered about the user from earlier conversations. Use it before you answer anything "
        "that may depend on their preferences, circumstances or work. Returns entries: a path, then a fact a line.",
        {"query": "What you want to know, as a question or a few words."},
    ),
    Tool(
        remember,
        "Save one lasting fact that the user stated, for later conversations. Never save a password or a key.",
        {
            "fact": "One sentence that makes sense by itself.",
            "path": f"The entry to add it to, such as /preferences.md. Default: {_DEFAULT_PATH}.",
        },
    ),
    Tool(
        forget,
        "Remove one remembered fact, when it is no longer true or the user asks. Call recall first for its wording.",
        {"fact": "The line to remove, exactly as recall returned it."},
    ),
)
