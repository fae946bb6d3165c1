"""Finds the server that a command talks to."""

import os
from contextlib import ExitStack
from typing import TYPE_CHECKING

from afterturn.errors import SetupError
from afterturn.local.running import find_running

if TYPE_CHECKING:
    from afterturn.client import BlockingClient


# Closed when the command ends.
clients = ExitStack()


def connect(*, timeout: float = 120, retries: int = 2) -> "BlockingClient":
    """The server that the environment names, or else a local `afterturn up`."""
    url, token = os.environ.get("AFTERTURN_URL"), os.environ.get("AFTERTURN_TOKEN")
    if not (url and token) and (local := find_running()):
        url = url or local.url
        # The local admin's token goes to no other server.
        if url.rstrip("/") == local.url:
            token = token or local.token
    if not url:
        raise SetupError("no server found: start one with `afterturn up`, or set AFTERTURN_URL and AFTERTURN_TOKEN")
    if not token:
        raise SetupError("AFTERTURN_URL is set, so set AFTERTURN_TOKEN too")
    return connect_to(url, token, timeout=timeout, retries=retries)


def connect_to(url: str, token: str, *, timeout: float = 120, retries: int) -> "BlockingClient":
    from afterturn.client import BlockingClient

    return clients.enter_context(BlockingClient(url, token=token, timeout=timeout, retries=retries))
