import pytest

from tests.memory.ledger import Run


@pytest.fixture
async def run(stack, memory):
    return await Run.of_new_pipeline(stack, memory)
