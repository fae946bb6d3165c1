"""Self-hosted sessions and long-term memory for AI agents."""

from importlib import import_module
from typing import TYPE_CHECKING

from afterturn.errors import AfterturnError

if TYPE_CHECKING:
    from afterturn.client import BlockingClient, Client, NewItem

__all__ = ["AfterturnError", "BlockingClient", "Client", "NewItem"]


def __getattr__(name: str) -> object:
    # On first use, because the servers import this package too and need no client.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("afterturn.client"), name)
