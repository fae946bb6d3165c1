"""Runs the Python examples of the manual as a reader would, on stores that do not exist yet."""

import ast
import asyncio
import os
import re
from pathlib import Path

import pytest
from agents.models.multi_provider import MultiProvider
from agents.testing import ScriptedModel, assistant_message
from google.adk.models import BaseLlm, LlmResponse
from google.genai import types
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from pydantic_ai import ModelResponse, TextPart
from pydantic_ai.models.function import FunctionModel

from tests.adapters.claude_code import claude_code
from tests.adapters.scripted import LangChainModel
from tests.support.api import unique
from tests.support.client_fixtures import memory_of

DOCS = Path(__file__).parents[2] / "docs"
EMAIL, QUESTION = "I always prefer email over phone calls.", "How should you contact me?"


class Reader:
    def __init__(self, capsys):
        self.chats, self.memories, self.names, self._capsys = unique("id"), unique("id"), {}, capsys

    def examples(self, page):
        text = (DOCS / page).read_text().replace("chats", self.chats).replace("memories", self.memories)
        return re.findall(r"```python\n(.*?)```", text.replace('"MODEL"', "model"), re.DOTALL)

    async def run(self, example):
        code = compile(example, "example", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        # In a thread, because the blocking examples would stop the loop that the server runs on.
        if coroutine := await asyncio.to_thread(self._evaluate, code):
            await coroutine
        client = self.names["client"]
        await getattr(client, "async_client", client).close()
        return self._capsys.readouterr().out

    def _evaluate(self, code):
        with asyncio.Runner():  # Closes the loop that a framework's blocking call would leave open.
            return eval(code, self.names)


@pytest.fixture
def reader(stack, monkeypatch, capsys):
    monkeypatch.setenv("AFTERTURN_URL", stack.url)
    monkeypatch.setenv("AFTERTURN_TOKEN", stack.token)
    return Reader(capsys)


def openai_model(note):
    return ScriptedModel([{"responder": lambda call: [assistant_message(note(call.input), item_id=unique("m"))]}] * 3)


def langchain_model(note):
    class Model(LangChainModel):
        def _generate(self, messages, *_, **options):
            return ChatResult(generations=[ChatGeneration(message=AIMessage(note(messages)))])

    return Model()


def adk_model(note):
    class Model(BaseLlm):
        async def generate_content_async(self, llm_request, stream=False):
            yield LlmResponse(content=types.ModelContent(note([each.parts[0].text for each in llm_request.contents])))

    return Model(model="scripted")


def pydantic_model(note):
    return FunctionModel(lambda messages, info: ModelResponse([TextPart(note(messages))]))


async def check_short_start(reader, client, module, prompts):
    (example,) = (example for example in reader.examples("frameworks.md") if f"adapters.{module} " in example)
    assert len([line for line in example.splitlines() if line]) < 10
    await reader.run(re.sub(r'"\w+day"', '"monday"', example.replace(QUESTION, EMAIL)))
    pipeline = await client.set_up(reader.chats, reader.memories)
    await client.wait_for_run((await client.distil(pipeline.name, actor_id="user-1")).name)
    assert "email" in str(await memory_of(client, reader.memories, "user-1"))
    for _ in range(2):
        prompts.clear()
        await reader.run(example)
        assert any(QUESTION in str(prompt) and "prefer email" in str(prompt) for prompt in prompts)


@pytest.mark.parametrize(
    ("module", "model"),
    [
        ("openai_agents", openai_model),
        ("langgraph", langchain_model),
        ("adk", adk_model),
        ("pydantic_ai", pydantic_model),
    ],
)
async def test_a_short_start_remembers_and_can_be_repeated(reader, client, module, model):
    prompts = []
    reader.names["model"] = model(lambda prompt: prompts.append(prompt) or "Noted.")
    await check_short_start(reader, client, module, prompts)


async def test_the_short_start_of_claude_code(stack, reader, client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with claude_code(tmp_path) as say:
        os.environ.update(AFTERTURN_URL=stack.url, AFTERTURN_TOKEN=stack.token)
        await check_short_start(reader, client, "claude", say.prompts)


async def test_getting_started(reader, monkeypatch):
    monkeypatch.setattr(MultiProvider, "get_model", lambda *_: openai_model(str))
    for example in [*reader.examples("getting-started.md"), *reader.examples("../clients/python/README.md")] * 2:
        assert "allergic to peanuts" in await reader.run(example)


async def test_the_pages_on_the_client_and_mcp(reader):
    first, items = reader.examples("client.md")
    for _ in range(2):
        assert (await reader.run(first)).count("email") >= 2
        assert await reader.run(items) == "1 stored\n"
    assert "Mondays" in await reader.run(*reader.examples("mcp.md"))
