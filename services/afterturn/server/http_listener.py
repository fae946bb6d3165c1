"""Runs uvicorn inside our own event loop."""

import asyncio
import os
import socket
import ssl
from typing import Any, cast

import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from afterturn.errors import SetupError
from afterturn.server.asgi import App
from afterturn.server.settings import ServerSettings


def listen(host: str, port: int, flag: str) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise SetupError(f"Cannot listen on {host}:{port}: {reason}. Choose another {flag}.") from None


class _JoinedWrites:
    """A transport that sends an answer's head together with its body. Apart, each would wake the client."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self._head = b""
        self._loop = asyncio.get_running_loop()
        self.is_closing = transport.is_closing

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)

    def write(self, data: bytes) -> None:
        if not self._head and data.startswith(b"HTTP/1.1 200 "):
            self._head = data
            # In case no body follows at once.
            self._loop.call_soon(self._flush)
        else:
            self._flush(data)

    def close(self) -> None:
        self._flush()
        self._transport.close()

    def _flush(self, more: bytes = b"") -> None:
        data, self._head = self._head + more, b""
        if data and not self.is_closing():
            self._transport.write(data)


class _Http(HttpToolsProtocol):
    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(cast(asyncio.Transport, _JoinedWrites(transport)))


class HttpServer:
    def __init__(self, app: App, settings: ServerSettings) -> None:
        self._settings = settings
        config = uvicorn.Config(
            app,
            http=_Http,
            ws="none",
            lifespan="off",
            interface="asgi3",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            # Longer than clients and load balancers keep idle connections, so they are the ones to close them.
            timeout_keep_alive=75,
            timeout_graceful_shutdown=round(settings.drain_seconds),
            ssl_certfile=settings.tls_cert_file,
            ssl_keyfile=settings.tls_key_file,
        )
        try:
            config.load()
        except ssl.SSLError:
            raise SetupError(
                "AFTERTURN_TLS_CERT_FILE and AFTERTURN_TLS_KEY_FILE are not a matching PEM pair."
            ) from None
        self._server = uvicorn.Server(config)
        self._server.lifespan = config.lifespan_class(config)

    async def start(self, port: int) -> int:
        listener = listen(self._settings.host, port, "--port")
        await self._server.startup([listener])
        self._ticking = asyncio.create_task(self._server.main_loop())
        return int(listener.getsockname()[1])

    async def stop(self) -> None:
        self._server.should_exit = True
        await self._ticking
        await self._server.shutdown()
