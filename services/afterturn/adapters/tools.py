"""`recall`, `remember` and `forget`, written once for every framework and for MCP.

A tool is handed a `Memory` that is already bound to one actor, so nothing that a model writes can choose another.
"""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Protocol

from afterturn.adapters.turn_context import log
from afterturn.client import Client
from afterturn.client.types import Context, Entry, Fact, SearchResult
from afterturn.errors import FailedPrecondition, InvalidArgument, NotFound, Unavailable
from afterturn.formats.fact_lines import as_fact, facts

LONGEST_QUERY = 8192
_DEFAULT_PATH = "/notes.md"
_ENTRIES_RECALLED = 5
_CHARACTERS_SHOWN_OF_AN_ENTRY = 4000
_ENTRIES_SEARCHED_TO_FORGET = 100
_FACT_LABELS = ("Fact:", "Fact,", "Fact from")
_NOTHING = "Nothing is remembered."
# The server has no recall role or cannot reach it, or the session store is not searchable.
_NO_CONTEXT = (FailedPrecondition, Unavailable)


class Memory(Protocol):
    """One actor's facts in one store, and perhaps their conversations."""

    async def context(self, query: str) -> Context: ...

    async def search(self, query: str, limit: int) -> list[SearchResult]: ...

    async def entries_at(self, path: str) -> list[Entry]: ...

    async def facts_of(self, entry: str) -> list[Fact]: ...

    async def get_fact(self, name: str) -> Fact: ...

    async def add_fact(self, path: str, text: str) -> None:
        """Raises InvalidArgument if it holds a secret."""

    async def delete_fact(self, name: str) -> None: ...


@dataclass(frozen=True)
class ClientMemory:
    client: Client
    store: str
    actor_id: str
    session_store: str | None = None

    async def context(self, query: str) -> Context:
        return await self.client.context(
            query, actor_id=self.actor_id, memory_store=self.store, session_store=self.session_store, retries=1
        )

    async def search(self, query: str, limit: int) -> list[SearchResult]:
        return await self.client.search(self.store, query, actor_id=self.actor_id, limit=limit)

    async def entries_at(self, path: str) -> list[Entry]:
        return [entry async for entry in self.client.list_entries(self.store, actor_id=self.actor_id, path=path)]

    async def facts_of(self, entry: str) -> list[Fact]:
        return [fact async for fact in self.client.list_facts(entry)]

    async def get_fact(self, name: str) -> Fact:
        return await self.client.get_fact(name)

    async def add_fact(self, path: str, text: str) -> None:
        await self.client.create_fact(self.store, text, actor_id=self.actor_id, path=path, refuse_secrets=True)

    async def delete_fact(self, name: str) -> None:
        await self.client.delete_fact(name)


async def recall(memory: Memory, query: str) -> str:
    try:
        return (await memory.context(query)).text or _NOTHING
    except _NO_CONTEXT as error:
        log.warning("recall answers from entries alone: %s", error)
    results = await memory.search(query, _ENTRIES_RECALLED)
    return "\n\n".join(f"{result.entry.path}\n{excerpt(result)}" for result in results) or _NOTHING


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
    await memory.add_fact(path, line)
    return f"Remembered in {path}."


async def forget(memory: Memory, fact: str) -> str:
    results, doomed = await _holding(memory, fact)
    if not doomed:
        # A context shows a fact with a label, on one line, and perhaps shortened or annotated.
        for shown in await _shown_as(memory, fact):
            doomed += (await _holding(memory, shown.text))[1] or [shown]
    for found in doomed:
        with suppress(NotFound):
            await memory.delete_fact(found.name)
    if doomed:
        return f"Forgotten from {', '.join(sorted({found.path for found in doomed}))}."
    # Never the nearest match by itself: that may be a fact that the user wants kept.
    nearest = "".join(f"\n{result.fact[:300]}" for result in results[:3] if result.fact)
    raise InvalidArgument("Nothing was forgotten: no fact has that wording." + (nearest and f" Nearest:{nearest}"))


async def _holding(memory: Memory, text: str) -> tuple[list[SearchResult], list[Fact]]:
    """The entries that the text finds, and every fact in them that is a line of it."""
    wordings = set(map(_wording, facts(text)))
    results, found = await memory.search(text[:LONGEST_QUERY], _ENTRIES_SEARCHED_TO_FORGET), []
    for entry in (result.entry for result in results):
        if wordings.intersection(map(_wording, facts(entry.content))):
            with suppress(NotFound):
                found += [fact for fact in await memory.facts_of(entry.name) if _wording(fact.text) in wordings]
    return results, found


async def _shown_as(memory: Memory, lines: str) -> list[Fact]:
    """The facts that a context shows in these words, with or without their labels."""
    texts = [line.partition(": ")[2] if line.startswith(_FACT_LABELS) else line for line in facts(lines)]
    try:
        context = await memory.context("\n".join(texts))
    except _NO_CONTEXT:
        return []
    wordings, found = set(map(_wording, texts)), []
    for piece in context.pieces:
        if piece.fact and _wording(piece.text) in wordings:
            with suppress(NotFound):
                found.append(await memory.get_fact(piece.fact))
    return found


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
        "that may depend on their preferences, circumstances or work. Returns a dated record, a statement a line.",
        {"query": "What you want to know, as a question or a few words."},
    ),
    Tool(
        remember,
        "Save one lasting fact that the user stated, for later conversations. Never a password, key or card number.",
        {
            "fact": "One sentence that makes sense by itself.",
            "path": f"The entry to add it to, such as /preferences.md. Default: {_DEFAULT_PATH}.",
        },
    ),
    Tool(
        forget,
        "Remove one remembered fact, when it is no longer true or the user asks. Call recall first for its wording.",
        {"fact": "The fact to remove, in the words that recall returned."},
    ),
)
