from tests.support.client_fixtures import client, relay, relayed_client

__all__ = ["client", "relay", "relayed_client"]
