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


def note(text, *cites, path="/notes.md", kind="personal"):
    return {"cites": list(cites), "kind": kind, "text": text, "path": path}


def notes(*facts):
    return json.dumps({"facts": facts})


def review(*, same=(), outdated=(), moves=()):
    """Takes pairs of (earlier, later) numbers, and moves as (number, path)."""
    pairs = [
        {"earlier": earlier, "later": later, "relation": relation}
        for relation, listed in (("same", same), ("outdated", outdated))
        for earlier, later in listed
    ]
    return json.dumps({"pairs": pairs, "moves": [{"fact": fact, "path": path} for fact, path in moves]})


def keep_everything(prompt):
    if prompt.is_merge:
        return review()
    return notes(*(note(text, number) for number, text in prompt.numbered.items()))


class ScriptedModel:
    """`script` maps a Prompt to the answer's content, a Refusal or an aiohttp response. It may be async."""

    def __init__(self, script):
        self.script = script
        self.prompts = []
        self.url = ""

    def shown(self, model=None):
        return "\n".join(prompt.text for prompt in self.prompts if model in (None, prompt.model))

    async def answer(self, request):
        prompt = Prompt(await request.json(), request.headers.get("Authorization", ""))
        self.prompts.append(prompt)
        reply = self.script(prompt)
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
