"""Settings, imports, and the client's life among threads, event loops and processes."""

import asyncio
import json
import os
import subprocess
import sys

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterturn import BlockingClient, Client, errors
from afterturn.client import types
from afterturn.client.exact_json import decode_answer, encode_value
from afterturn.v1 import access_pb2, memory_pb2, pipelines_pb2, recall_pb2, sessions_pb2

TEXT = st.lists(st.sampled_from(["\\", "u", "d83d", "\ud83d", "\ude00", "😀", '"', "\0", "é"])).map("".join)


@given(st.lists(TEXT | st.integers() | st.floats(allow_nan=False, allow_infinity=False)), st.booleans())
def test_any_item_text_survives_decoding(value, ascii_only):
    text = json.dumps(value).encode() if ascii_only else bytes(encode_value(value))
    item = decode_answer(b'{"item_id":"\\\\ud83d","create_time":"2024-01-01T00:00:00Z","data":%s}' % text, types.Item)
    assert (item.item_id, bytes(item.raw), item.data) == ("\\ud83d", text, json.loads(json.dumps(value)))


@pytest.mark.parametrize(
    ("url", "token", "cause"),
    [
        (None, "t", "AFTERTURN_URL"),
        ("http://127.0.0.1", None, "AFTERTURN_TOKEN"),
        ("localhost:8080", "t", "http://HOST:PORT"),
        ("http://127.0.0.1", "a\nb", "HTTP header"),
    ],
)
def test_bad_settings(monkeypatch, url, token, cause):
    monkeypatch.delenv("AFTERTURN_URL", raising=False)
    monkeypatch.delenv("AFTERTURN_TOKEN", raising=False)
    with pytest.raises(errors.SetupError, match=cause):
        Client(url, token=token)


def test_the_blocking_client_has_every_method():
    assert {name for name in dir(Client) if name[0] != "_"} == {name for name in dir(BlockingClient) if name[0] != "_"}


@pytest.mark.parametrize(
    ("struct", "message"),
    [
        (types.Session, sessions_pb2.Session),
        (types.Actor, sessions_pb2.SessionActor),
        (types.Actor, memory_pb2.MemoryActor),
        (types.Entry, memory_pb2.ManagedMemoryEntry),
        (types.Fact, memory_pb2.MemoryFact),
        (types.Source, memory_pb2.FactSource),
        (types.FactChange, memory_pb2.FactChange),
        (types.Context, recall_pb2.BuildContextResponse),
        (types.ContextPiece, recall_pb2.ContextPiece),
        (types.FoundMessage, recall_pb2.SearchItemsResponse.Result),
        (types.Change, memory_pb2.MemoryChange),
        (types.SearchResult, memory_pb2.SearchEntriesResponse.Result),
        (types.Pipeline, pipelines_pb2.Pipeline),
        (types.DreamerPolicy, pipelines_pb2.DreamerPolicy),
        (types.Run, pipelines_pb2.PipelineRun),
        (types.RunStats, pipelines_pb2.RunStats),
        (types.ActorResult, pipelines_pb2.ActorResult),
        (types.Extraction, pipelines_pb2.ExtractMemoriesResponse),
        (types.TranscriptItem, pipelines_pb2.TranscriptItem),
        (types.Principal, access_pb2.Principal),
        (types.Token, access_pb2.Token),
    ],
)
def test_results_have_every_field_of_the_protos(struct, message):
    assert set(message.DESCRIPTOR.fields_by_name) <= {field.encode_name for field in msgspec.structs.fields(struct)}


async def test_threads_share_a_blocking_client(stack, sessions):
    with BlockingClient(stack.url + "/", token=stack.token) as client:
        await asyncio.to_thread(client.create_session, sessions, "s", actor_id="a")
        await asyncio.gather(*(asyncio.to_thread(client.append, sessions, "s", [n]) for n in range(8)))
        items = await asyncio.to_thread(list, client.list_items(sessions, "s"))
        assert sorted(item.data for item in items) == list(range(8))
        with pytest.raises(errors.NotFound):
            await asyncio.to_thread(list, client.list_items(sessions, "missing"))


SCRIPT = """
import asyncio, os, sys
from afterturn import BlockingClient, Client

loaded = {name.partition(".")[0] for name in sys.modules}
assert not loaded & {"aiohttp", "asyncpg", "google", "grpc", "numpy", "pydantic"}, loaded

client, blocking = Client(), BlockingClient()
for _ in range(2):
    print(asyncio.run(client.get_caller()).name)

async def in_a_running_loop():
    print(blocking.get_caller().name, flush=True)

asyncio.run(in_a_running_loop())
if os.fork() == 0:
    print(blocking.get_caller().name, flush=True)
    os._exit(0)
os.wait()
print(blocking.get_caller().name)
"""


async def test_a_script_that_never_closes_its_clients_ends_quietly(stack):
    env = {**os.environ, "AFTERTURN_URL": stack.url, "AFTERTURN_TOKEN": stack.token}
    command = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", SCRIPT]
    ended = await asyncio.to_thread(subprocess.run, command, env=env, capture_output=True, text=True, timeout=120)
    assert (ended.stdout.split(), ended.stderr) == (["admin"] * 5, "")
