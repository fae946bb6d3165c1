"""Every role on one machine: Postgres, sessions beside the gateway, and the models in two child processes."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import SecretStr

from afterturn.access.tokens import new_secret
from afterturn.db.embedded import EmbeddedPostgres, embedded_postgres
from afterturn.db.embedded.children import socket_folder
from afterturn.errors import SetupError
from afterturn.local import data_folder
from afterturn.local.child import ChildFiles, running_children
from afterturn.server.http_listener import listen
from afterturn.server.runtime import Runtime
from afterturn.server.serve import serving, tune_process
from afterturn.server.settings import ServerSettings
from afterturn.telemetry import logs

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class LocalStack:
    runtime: Runtime
    admin_token: str = field(repr=False)

    @property
    def url(self) -> str:
        scheme = "https" if self.runtime.settings.tls_cert_file else "http"
        return f"{scheme}://{self._host}:{self.runtime.port}"

    @property
    def grpc_address(self) -> str:
        return f"{self._host}:{self.runtime.grpc_port}"

    @property
    def _host(self) -> str:
        host = self.runtime.settings.host
        return {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)

    async def serve_until_stopped(self) -> None:
        with suppress(asyncio.CancelledError):
            await self.runtime.failed.wait()
            raise SetupError("A part of the server failed. The log above has the cause.")


@asynccontextmanager
async def local_stack(data_dir: Path, settings: ServerSettings) -> AsyncIterator[LocalStack]:
    logs.configure(settings.log_level, settings.log_format)
    async with AsyncExitStack() as stack:
        stack.enter_context(data_folder.claim(data_dir))
        # A busy port is reported before any download.
        with listen(settings.host, settings.port or 0, "--port"):
            listen(settings.host, settings.grpc_port or 0, "--grpc-port").close()
        admin_token = settings.admin_token or SecretStr(data_folder.kept_admin_token(data_dir))
        if settings.database_url:
            database_url = settings.database_url.get_secret_value()
        else:
            database_url = await stack.enter_async_context(_supervised_postgres(data_dir))

        sockets = stack.enter_context(socket_folder())
        sessions_socket, internal_token = sockets / "sessions.sock", new_secret()
        memory, pipelines = (f"unix:{ChildFiles(sockets, name).socket}" for name in ("memory", "pipelines"))
        wiring = {
            "database_url": SecretStr(database_url),
            "admin_token": admin_token,
            "internal_token": SecretStr(internal_token),
            "grpc_socket": sessions_socket,
            "memory_address": memory,
            "recall_address": None,
            "pipelines_address": pipelines,
        }
        runtime = await stack.enter_async_context(serving(("gateway", "sessions"), settings.model_copy(update=wiring)))
        access_url = settings.access_database_url
        child_wiring = {
            "AFTERTURN_DATABASE_URL": database_url,
            "AFTERTURN_ACCESS_DATABASE_URL": access_url.get_secret_value() if access_url else "",
            "AFTERTURN_ADMIN_TOKEN": "",
            "AFTERTURN_INTERNAL_TOKEN": internal_token,
            "AFTERTURN_MEMORY_ADDRESS": memory,
            "AFTERTURN_RECALL_ADDRESS": "",
            "AFTERTURN_SESSIONS_ADDRESS": f"unix:{sessions_socket}",
        }
        tune_process()
        await stack.enter_async_context(running_children(sockets, child_wiring, settings.drain_seconds))
        yield LocalStack(runtime, admin_token.get_secret_value())


@asynccontextmanager
async def _supervised_postgres(data_dir: Path) -> AsyncIterator[str]:
    async with embedded_postgres(data_dir) as postgres:
        supervisor = asyncio.create_task(_restart_when_it_ends(postgres))
        try:
            yield postgres.url
        finally:
            supervisor.cancel()
            await asyncio.wait([supervisor])


async def _restart_when_it_ends(postgres: EmbeddedPostgres) -> None:
    while True:
        await postgres.wait()
        log.error("restarting Postgres", extra={"log_file": str(postgres.log_file)})
        await asyncio.sleep(1)
        with suppress(SetupError):  # A full disk, say. Its log has the cause, and /readyz fails meanwhile.
            await postgres.start()
