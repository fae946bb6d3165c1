"""The real Claude Code that the SDK bundles, in a home of its own, against a scripted Messages API on loopback."""

import json
import os
from contextlib import asynccontextmanager
from unittest import mock

import claude_agent_sdk as sdk
from aiohttp import web
from aiohttp.test_utils import RawTestServer

USAGE = {"input_tokens": 1, "output_tokens": 1}
MESSAGE = {"id": "m", "type": "message", "role": "assistant", "model": "scripted", "content": [], "usage": USAGE}
REPLY = [
    {"type": "message_start", "message": MESSAGE},
    {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
    {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": "Noted."}},
    {"type": "content_block_stop", "index": 0},
    {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": USAGE},
    {"type": "message_stop"},
]


@asynccontextmanager
async def claude_code(home):
    """Gives `say(text, **options)`, which returns the session's id and the messages that the model got last."""
    prompts = []

    async def answer(request):
        if request.path != "/v1/messages":
            return web.Response(status=404)
        prompts.append((await request.json())["messages"])
        events = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in REPLY)
        return web.Response(
            text=events.replace('"id": "m"', f'"id": "m{len(prompts)}"'), content_type="text/event-stream"
        )

    async def say(text, **options):
        options = sdk.ClaudeAgentOptions(cwd=home, tools=[], setting_sources=[], **options)
        async with sdk.ClaudeSDKClient(options) as claude:
            await claude.query(text)
            *_, result = [message async for message in claude.receive_response()]
        assert not result.is_error, result
        return result.session_id, prompts[-1]

    say.prompts = prompts
    async with RawTestServer(answer) as server:
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "CLAUDE_CONFIG_DIR": str(home / ".claude"),
            "ANTHROPIC_BASE_URL": str(server.make_url("")),
            "ANTHROPIC_API_KEY": "scripted",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        with mock.patch.dict(os.environ, environment, clear=True):
            yield say
