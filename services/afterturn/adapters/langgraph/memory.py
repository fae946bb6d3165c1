"""The memory tools as LangChain tools."""

from typing import Any

from langchain_core.runnables import ensure_config
from langchain_core.tools import BaseTool, StructuredTool

from afterturn.adapters.session_log import AnyClient, async_client
from afterturn.adapters.tools import TOOLS, ClientMemory, Tool
from afterturn.client.background import wait_for
from afterturn.errors import SetupError


def memory_tools(
    client: AnyClient, store: str, actor_id: str | None = None, *, session_store: str | None = None
) -> list[BaseTool]:
    """`recall`, `remember` and `forget`. Without `actor_id`, each run's `configurable.actor_id` is the actor.

    With `session_store`, `recall` reads that too.
    """

    def memory() -> ClientMemory:
        actor = ensure_config()["configurable"].get("actor_id") if actor_id is None else actor_id
        if actor is None:
            raise SetupError("the memory tools need an actor: pass actor_id, or set configurable.actor_id")
        return ClientMemory(async_client(client), store, str(actor), session_store)

    def structured(tool: Tool) -> BaseTool:
        async def arun(**arguments: Any) -> str:
            return await tool.answer(memory(), arguments)

        def run(**arguments: Any) -> str:
            return wait_for(tool.answer(memory(), arguments))

        return StructuredTool(
            name=tool.name, description=tool.description, args_schema=tool.schema, func=run, coroutine=arun
        )

    return [structured(tool) for tool in TOOLS]
