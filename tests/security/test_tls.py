import ssl

import aiohttp
import grpc
import pytest

from afterturn.errors import SetupError
from tests.support.api import Api, GrpcTransport, RestTransport
from tests.support.certificates import loopback_certificates
from tests.support.stack import create_database, running


@pytest.fixture(scope="module")
async def service(postgres, certificates):
    async with running(await create_database(postgres), ["sessions"], **certificates.settings) as stack:
        yield stack


@pytest.fixture(scope="module")
async def gateway(service, certificates):
    async with running(None, ["gateway"], sessions_address=service.address, **certificates.settings) as stack:
        yield stack


async def test_rest_and_the_hop_behind_it_use_tls(gateway, certificates):
    trust = aiohttp.TCPConnector(ssl=ssl.create_default_context(cafile=certificates.ca_file))
    async with aiohttp.ClientSession(connector=trust) as http:
        api = Api(RestTransport(http, gateway.url.replace("http", "https")), gateway.token)
        assert await api.history(await api.session(await api.session_store(), "ana", "hello")) == ["hello"]


async def test_grpc_uses_tls(service, certificates):
    trust = grpc.ssl_channel_credentials(certificates.ca_file.read_bytes())
    async with grpc.aio.secure_channel(service.address, trust) as channel:
        assert (await Api(GrpcTransport(channel), service.token)("GET", "caller"))["name"] == "admin"


async def test_neither_port_speaks_plain_text(gateway):
    with pytest.raises(aiohttp.ClientError):
        await gateway.rest("GET", "caller")
    assert await gateway.grpc.refusal("GET", "caller") == "503 UNAVAILABLE"


async def test_a_role_does_not_talk_to_a_service_that_it_cannot_verify(service, tmp_path):
    other_authority = loopback_certificates(tmp_path).ca_file
    async with running(None, ["gateway"], sessions_address=service.address, tls_ca_file=other_authority) as gateway:
        assert await gateway.rest.refusal("GET", "caller") == "503 UNAVAILABLE"


async def test_a_key_of_another_certificate_is_named(service, certificates, tmp_path):
    settings = certificates.settings | {"tls_key_file": loopback_certificates(tmp_path).key_file}
    with pytest.raises(SetupError, match="AFTERTURN_TLS_KEY_FILE"):
        async with running(None, ["gateway"], sessions_address=service.address, **settings):
            pass
