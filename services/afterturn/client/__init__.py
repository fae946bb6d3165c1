"""The Python client of the REST API. What it returns is described in `afterturn.client.types`."""

from afterturn.client.blocking import BlockingClient
from afterturn.client.client import Client
from afterturn.client.filters import session_filter
from afterturn.client.types import NewItem

__all__ = ["BlockingClient", "Client", "NewItem", "session_filter"]
