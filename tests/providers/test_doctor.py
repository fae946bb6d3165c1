"""`afterturn doctor`."""

import pytest
from aiohttp import web

from tests.support.command import afterturn
from tests.support.scripted_model import Refusal, keep_everything, notes, scripted_model

__all__ = ["afterturn"]


@pytest.fixture
async def model(monkeypatch):
    async with scripted_model() as model:
        monkeypatch.setenv("AFTERTURN_LLM_BASE_URL", model.url)
        monkeypatch.setenv("AFTERTURN_LLM_MODEL", "small")
        yield model


def verdicts(outcome):
    return [" ".join(line.split()[:2]) for line in outcome.out.splitlines()]


async def test_a_working_set_up_passes_and_is_left_as_it_was(afterturn, model, database_url, monkeypatch):
    monkeypatch.setenv("AFTERTURN_DATABASE_URL", database_url)
    outcome = await afterturn("doctor")
    assert verdicts(outcome) == ["ok database:", "ok embedder:", "ok model:"] and "full window" in outcome.out
    assert (await afterturn("doctor")).out == outcome.out


async def test_every_fault_is_reported_with_its_remedy(afterturn, model, monkeypatch, tmp_path):
    monkeypatch.setenv("AFTERTURN_DATABASE_URL", f"postgresql://me:hunter2@/db?host={tmp_path}")
    monkeypatch.setenv("AFTERTURN_EMBEDDING_BASE_URL", model.url)
    monkeypatch.setenv("AFTERTURN_EMBEDDING_MODEL", "absent")
    model.script = lambda prompt: Refusal(401)
    outcome = await afterturn("doctor", exits=1)
    assert verdicts(outcome) == ["FAILED database:", "FAILED embedder:", "FAILED model:"]
    for remedy in ("AFTERTURN_DATABASE_URL", "AFTERTURN_EMBEDDING_MODEL", "AFTERTURN_LLM_API_KEY"):
        assert remedy in outcome.out
    assert "hunter2" not in outcome.out


async def test_a_context_too_short_for_a_window_is_found(afterturn, model):
    def cutting(prompt):
        message = {"content": keep_everything(prompt) if "peanuts" in prompt.numbered[1] else notes()}
        usage = {"prompt_tokens": min(len(prompt.text) // 4, 4096)}
        return web.json_response({"choices": [{"message": message}], "usage": usage})

    model.script = cutting
    await afterturn("doctor", "--quick")
    assert "OLLAMA_CONTEXT_LENGTH" in (await afterturn("doctor", exits=1)).out
