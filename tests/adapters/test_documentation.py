"""Runs the examples of the client, frameworks and MCP pages, in order, as a reader would."""

import ast
import asyncio
import re
from pathlib import Path

from tests.adapters.scripted import AdkModel, LangChainModel, openai_model
from tests.support.api import unique

DOCS = Path(__file__).parents[2] / "docs"


async def test_examples(stack, monkeypatch, capsys):
    monkeypatch.setenv("AFTERTURN_URL", stack.url)
    monkeypatch.setenv("AFTERTURN_TOKEN", stack.token)
    text = "".join((DOCS / f"{page}.md").read_text() for page in ("client", "frameworks", "mcp"))
    text = text.replace("chats", unique("id")).replace("memories", unique("id"))
    examples, names = re.findall(r"```python\n(.*?)```", text, re.DOTALL), {}

    async def output(model=None):
        names["model"] = model
        code = compile(examples.pop(0), "example", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        # In a thread, because the blocking examples would stop the loop that the server runs on.
        if coroutine := await asyncio.to_thread(eval, code, names):
            await coroutine
        return capsys.readouterr().out

    assert (await output()).count("email") == 2
    assert await output() == "monday 1\n"
    assert await output() == "1 stored\n"
    await output()
    async with names["client"]:
        for model in (openai_model(), LangChainModel(), AdkModel()):
            assert "email" in await output(model)
        await output()
        assert await names["options"].session_store.list_sessions("project") == []
    assert "Mondays" in await output()
    assert not examples
