"""A tour of the main job through the public API: store conversations, distil them, read the memory, get a context."""

import asyncio
from datetime import UTC, datetime, timedelta

from rich.console import Console
from rich.text import Text

from afterturn.client import Client, NewItem
from afterturn.client.types import Context
from afterturn.errors import AfterturnError
from afterturn.local.demo_conversations import CONVERSATIONS, QUESTIONS

SESSION_STORE = "demo-sessions"
MEMORY_STORE = "demo-memory"


class Tour:
    def __init__(self, client: Client, console: Console) -> None:
        self._client = client
        self._console = console

    async def run(self) -> None:
        steps = {
            "Store conversations": self._store,
            "Run a memory pipeline": self._distil,
            "Read the memory": self._read,
            "Get the context for a new turn": self._context,
        }
        for number, (title, step) in enumerate(steps.items(), 1):
            self._console.print()
            self._console.rule(Text(f"{number}. {title}", "bold"), align="left")
            await step()

    async def _store(self) -> None:
        await self._client.create_session_store(SESSION_STORE, description="The demo's conversations", searchable=True)
        for actor_id, session_id, days_ago, turns in CONVERSATIONS:
            said = datetime.now(UTC) - timedelta(days=days_ago)
            items = [NewItem({"role": role, "content": text}, event_time=said) for role, text in turns]
            await self._client.create_session(SESSION_STORE, session_id, actor_id=actor_id)
            await self._client.append(SESSION_STORE, session_id, items)
            self._show((actor_id, "bold"), f" in {session_id}, {said:%Y-%m-%d}")
            async for item in self._client.list_items(SESSION_STORE, session_id):
                role = item.data["role"]
                self._show((f"  {role:>9}  ", "cyan"), (item.data["content"], "" if role == "user" else "dim"))

    async def _distil(self) -> None:
        await self._client.create_memory_store(MEMORY_STORE, description="What the demo's pipeline learned")
        pipeline = await self._client.create_pipeline(SESSION_STORE, MEMORY_STORE)
        with self._console.status("Distilling"):
            run = await self._client.wait_for_run((await self._client.run_pipeline(pipeline.name)).name)
        if run.state != "SUCCEEDED":
            raise AfterturnError(f"The demo's run ended {run.state}: {run.error}")
        stats = run.stats
        self._show(
            f"The model {run.model} read {stats.items_read} items in {stats.sessions_read} sessions "
            f"and wrote {stats.entries_added} entries for {stats.actors_succeeded} actors."
        )

    async def _read(self) -> None:
        async for actor in self._client.list_memory_actors(MEMORY_STORE):
            async for entry in self._client.list_entries(MEMORY_STORE, actor_id=actor.actor_id):
                self._show((actor.actor_id, "bold"), " ", (entry.path, "cyan"))
                async for fact in self._client.list_facts(entry.name):
                    sessions = ", ".join(source.session.rpartition("/")[2] for source in fact.sources)
                    self._show(f"  {fact.text}  ", (f"[said in {sessions}]", "dim"))

    async def _context(self) -> None:
        for actor_id, question in QUESTIONS:
            with self._console.status("Indexing"):
                context = await self._complete_context(actor_id, question)
            self._show("\n", (actor_id, "bold"), f" asks: {question}")
            for line in context.text.splitlines():
                self._show((f"  {line}", "dim" if line.startswith(("<", "#")) else ""))

    async def _complete_context(self, actor_id: str, question: str) -> Context:
        while True:
            context = await self._client.context(
                question, actor_id=actor_id, memory_store=MEMORY_STORE, session_store=SESSION_STORE
            )
            if not context.pending_items:
                return context
            await asyncio.sleep(0.2)

    def _show(self, *parts: str | tuple[str, str]) -> None:
        self._console.print(Text.assemble(*parts))
