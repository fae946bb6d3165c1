"""HTTPS_PROXY, against proxies on loopback that connect nowhere but to the test's own server."""

import asyncio
import base64
import sys
from asyncio.subprocess import PIPE
from functools import partial

import pytest
from yarl import URL

from afterturn import Client, errors
from tests.support.certificates import loopback_certificates


@pytest.fixture
async def proxy(monkeypatch):
    """The heads of the requests that it got, and a server's address that leads back to it."""
    heads = []

    async def refuse(reader, writer):
        heads.append(await reader.read(4096))
        writer.write(b"HTTP/1.1 407 Proxy Authentication Required\r\nContent-Length: 0\r\n\r\n")
        writer.close()

    async with await asyncio.start_server(refuse, "127.0.0.1", 0) as server:
        address = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
        for name in ("https_proxy", "no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("HTTPS_PROXY", f"me:hush@{address}")
        yield heads, address


async def test_https_is_tunnelled_and_the_proxy_never_sees_the_token(proxy):
    heads, address = proxy
    async with Client(f"https://{address}", token="our-token", retries=0) as client:
        with pytest.raises(errors.Unavailable, match="HTTPS_PROXY answered HTTP 407") as refusal:
            await client.get_caller()
    (head,) = heads
    assert head.startswith(f"CONNECT {address} ".encode()) and base64.b64encode(b"me:hush") in head
    assert b"our-token" not in head and "hush" not in str(refusal.value)


async def test_a_call_completes_through_a_tunnel(stack, tmp_path):
    certificates, heads = loopback_certificates(tmp_path), []

    async def copy(reader, writer):
        while data := await reader.read(65536):
            writer.write(data)
        writer.close()

    async def join(reader, writer, port):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer), return_exceptions=True)

    async def tunnel(reader, writer):
        heads.append(await reader.readuntil(b"\r\n\r\n"))
        writer.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
        await join(reader, writer, tls_port)

    to_server = partial(join, port=URL(stack.url).port)
    async with (
        await asyncio.start_server(to_server, "127.0.0.1", 0, ssl=certificates.server_context()) as tls,
        await asyncio.start_server(tunnel, "127.0.0.1", 0) as proxy,
    ):
        tls_port, proxy_port = (server.sockets[0].getsockname()[1] for server in (tls, proxy))
        # In a process of its own, because the trusted authorities are read once.
        code = "import afterturn; print(afterturn.BlockingClient().get_caller().name)"
        variables = {
            "AFTERTURN_URL": f"https://127.0.0.1:{tls_port}",
            "AFTERTURN_TOKEN": stack.token,
            "HTTPS_PROXY": f"http://127.0.0.1:{proxy_port}",
            "SSL_CERT_FILE": str(certificates.ca_file),
        }
        process = await asyncio.create_subprocess_exec(sys.executable, "-c", code, env=variables, stdout=PIPE)
        assert await process.communicate() == (b"admin\n", None)
    (head,) = heads
    assert head.startswith(b"CONNECT 127.0.0.1:%d " % tls_port) and stack.token.encode() not in head


async def test_plain_http_and_no_proxy_go_directly(stack, proxy, monkeypatch):
    heads, address = proxy
    async with Client(stack.url, token=stack.token) as client:
        assert (await client.get_caller()).name == "admin"
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    async with Client(f"https://{address}", token="t", retries=0) as client:
        with pytest.raises(errors.Unavailable):
            await client.get_caller()
    assert [head[:1] for head in heads] == [b"\x16"]  # The start of a TLS handshake.


def test_a_proxy_of_another_kind_is_refused_by_name(proxy, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", f"socks5://{proxy[1]}")
    with pytest.raises(errors.SetupError, match="HTTPS_PROXY"):
        Client(f"https://{proxy[1]}", token="t")
