from tests.support.client_fixtures import client, searchable
from tests.support.command import afterturn

__all__ = ["afterturn", "client", "searchable"]
