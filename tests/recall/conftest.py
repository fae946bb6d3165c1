import pytest


@pytest.fixture
async def chats(stack):
    return await stack.rest.session_store(searchable=True)
