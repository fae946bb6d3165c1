"""An OpenAI-compatible endpoint on a real socket, whose answers a test decides."""

import inspect
import json
import re
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from aiohttp import web


@dataclass
class Prompt:
    body: dict
    authorization: str

    @property
    def model(self):
        return self.body["model"]

    @property
    def text(self):
        return "\n".join(message["content"] for message in self.body["messages"])

    @property
    def is_merge(self):
        return self.body["response_format"]["json_schema"]["name"] == "review"

    @property
    def is_check(self):
        return self.body["response_format"]["json_schema"]["name"] == "verdicts"

    @property
    def numbered(self):
        """The sentences to distil, or the lines of `path: fact` to merge, by number."""
        lines = re.findall(r"^\[(\d+)\] (.*)$", self.body["messages"][-1]["content"], re.MULTILINE)
        return {int(number): text for number, text in lines}

    def number_of(self, words):
        return next(number for number, text in self.numbered.items() if words in text)


@dataclass
class Refusal:
    status: int
    message: str = "refused"
    code: str | None = None
    headers: dict = field(default_factory=dict)


def note(text, *cites, path="/notes.md", kind="personal", **fields):
    return {"cites": list(cites), "kind": kind, "text": text, "path": path, **fields}


def notes(*facts):
    return json.dumps({"facts": facts})


def review(*, moves=(), **relations):
    """Takes moves as (number, path), and for a relation such as `outdated` its pairs of (earlier, later) numbers."""
    pairs = [
        {"earlier": earlier, "later": later, "relation": relation}
        for relation, listed in relations.items()
        for earlier, later in listed
    ]
    return json.dumps({"pairs": pairs, "moves": [{"fact": fact, "path": path} for fact, path in moves]})


def verdicts(prompt, denied=()):
    """Confirms each item of a check, except those that hold one of the `denied` texts."""
    items = re.split(r"^\[\d+\] ", prompt.body["messages"][-1]["content"], flags=re.MULTILINE)[1:]
    fields = prompt.body["response_format"]["json_schema"]["schema"]["properties"].items()
    return json.dumps(
        {
            number: choices["enum"][not any(text in item for text in denied)]
            for (number, choices), item in zip(fields, items, strict=True)
        }
    )


def keep_everything(prompt):
    if prompt.is_merge:
        return review()
    return notes(*(note(text, number) for number, text in prompt.numbered.items()))


class ScriptedModel:
    """`script` maps a Prompt to the answer's content, a Refusal or an aiohttp response. It may be async.

    `check` does the same for the prompts that ask about doubts.
    """

    def __init__(self, script):
        self.script = script
        self.check = verdicts
        self.prompts = []
        self.url = ""

    def shown(self, model=None):
        return "\n".join(prompt.text for prompt in self.prompts if model in (None, prompt.model))

    async def answer(self, request):
        prompt = Prompt(await request.json(), request.headers.get("Authorization", ""))
        self.prompts.append(prompt)
        reply = (self.check if prompt.is_check else self.script)(prompt)
        if inspect.isawaitable(reply):
            reply = await reply
        if isinstance(reply, web.Response):
            return reply
        if isinstance(reply, Refusal):
            error = {"message": reply.message, "code": reply.code}
            return web.json_response({"error": error}, status=reply.status, headers=reply.headers)
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": reply}}
        usage = {"prompt_tokens": 100, "completion_tokens": 10}
        return web.json_response({"model": prompt.model, "choices": [choice], "usage": usage})


@asynccontextmanager
async def scripted_model(script=keep_everything, port=0):
    model = ScriptedModel(script)
    app = web.Application()
    app.router.add_post("/v1/chat/completions", model.answer)
    runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", port, backlog=512).start()
        model.url = f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
        yield model
    finally:
        await runner.cleanup()
