import asyncio

import pytest
from databricks.sdk import WorkspaceClient
from databricks.sdk.errors import Unauthenticated


def who(url, token):
    return WorkspaceClient(host=url, token=token, auth_type="pat").current_user.me()


async def test_the_official_sdk_learns_whose_token_it_has(stack, rest):
    principal, caller = await rest.principal()
    assert (await asyncio.to_thread(who, stack.url, caller.token)).user_name == principal["name"]
    with pytest.raises(Unauthenticated):
        await asyncio.to_thread(who, stack.url, "wrong")
