import pytest

from tests.pipelines.scripts import PLACES
from tests.support.scripted_model import keep_everything, scripted_model
from tests.support.stack import create_database, running


@pytest.fixture(scope="session")
async def endpoint():
    async with scripted_model() as model:
        yield model


@pytest.fixture
def model(endpoint):
    """Keeps every sentence until a test gives it another script."""
    endpoint.prompts.clear()
    yield endpoint
    endpoint.script = keep_everything


@pytest.fixture(scope="session")
async def stack(postgres, endpoint):
    settings = {"llm_model": "scripted", "llm_base_url": endpoint.url, "llm_window_tokens": 1500}
    async with running(await create_database(postgres), llm_concurrency=PLACES, **settings) as shared:
        yield shared


@pytest.fixture
async def pipeline(rest, sessions, memory, model):
    return await rest.pipeline(sessions, memory)
