from tests.support.client_fixtures import client
from tests.support.command import afterturn

__all__ = ["afterturn", "client"]
