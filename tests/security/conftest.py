import pytest
from aiohttp.test_utils import TestServer as Server

from tests.security.issuer import Issuer
from tests.support.certificates import loopback_certificates


@pytest.fixture(scope="session")
def certificates(tmp_path_factory):
    return loopback_certificates(tmp_path_factory.mktemp("tls"))


@pytest.fixture(scope="session")
async def listening_issuer(certificates):
    issuer = Issuer()
    server = Server(issuer.app())
    await server.start_server(ssl=certificates.server_context())
    issuer.url = f"https://127.0.0.1:{server.port}"
    yield issuer
    await server.close()


@pytest.fixture
def issuer(listening_issuer):
    listening_issuer.published, listening_issuer.fetches, listening_issuer.is_down = ("RS256",), 0, False
    return listening_issuer
