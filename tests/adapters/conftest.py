from tests.support.client_fixtures import client, relay, relayed_client, searchable

__all__ = ["client", "relay", "relayed_client", "searchable"]
