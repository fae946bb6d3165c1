"""Starts some roles in this process, and stops them without dropping a request."""

import asyncio
import gc
import importlib
import logging
import os
import signal
import sys
from collections.abc import AsyncIterator, Collection
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

from afterturn.access import queries as access_queries
from afterturn.db.database import Database
from afterturn.errors import SetupError
from afterturn.limits import MIB
from afterturn.server.grpc_listener import GrpcServer
from afterturn.server.http_listener import HttpServer, listen
from afterturn.server.probes import with_probes
from afterturn.server.remote_method import RemoteRole
from afterturn.server.runtime import Runtime
from afterturn.server.settings import ServerSettings
from afterturn.server.threads import FairThreads
from afterturn.telemetry import tracing

# In the order they start. A role's module is imported only when it runs, which keeps small roles small.
ROLES = {
    "sessions": "afterturn.sessions.role",
    "memory": "afterturn.memory.role",
    "recall": "afterturn.recall.role",
    "pipelines": "afterturn.pipelines.role",
    "worker": "afterturn.pipelines.worker.role",
    "gateway": "afterturn_gateway.role",
}
# A token is looked up once a second at most.
_ACCESS_CONNECTIONS = 4

log = logging.getLogger(__name__)


@asynccontextmanager
async def serving(roles: Collection[str], settings: ServerSettings) -> AsyncIterator[Runtime]:
    name = "-".join(["afterturn", *roles])
    if "memory" in roles and not settings.recall_address:
        roles = dict.fromkeys([*roles, "recall"])
    addresses = _remote_addresses(roles, settings)
    for port, flag in ((settings.port, "--port"), (settings.grpc_port, "--grpc-port")):
        if port:
            # A busy port is reported before any slow start.
            listen(settings.host, port, flag).close()
    async with AsyncExitStack() as stack:
        stack.enter_context(tracing.exporting(name))
        db = access_db = None
        if set(roles) != {"gateway"}:
            access_db = await stack.enter_async_context(open_access_database(settings))
            db = await stack.enter_async_context(open_database(settings))
        runtime = Runtime(settings, db, access_db or db)
        stack.push_async_callback(runtime.shared.aclose)
        stack.push_async_callback(runtime.cancel_tasks)
        if db:
            await runtime.migrate("access")
            if access_db:
                await runtime.migrate("access", access_db)
                runtime.readiness_checks.append(partial(access_db.execute, "SELECT 1"))
            if settings.admin_token:
                await access_queries.set_admin_token(runtime.access_db, settings.admin_token.get_secret_value())
            runtime.readiness_checks.append(db.check_writable)
        for role, address in addresses.items():
            remote = RemoteRole(role, address, settings)
            stack.push_async_callback(remote.channel.close, None)
            runtime.router.add_remote(remote)
            if "gateway" in roles:
                runtime.readiness_checks.append(remote.check_ready)
        for role, module in ROLES.items():
            if role in roles:
                await stack.enter_async_context(importlib.import_module(module).serve(runtime))
        # Background tasks end before their roles close what they use.
        stack.push_async_callback(runtime.cancel_tasks)
        await stack.enter_async_context(_listening(runtime, forward="gateway" in roles))
        log.info("serving", extra={"roles": list(roles), "port": runtime.port, "grpc_port": runtime.grpc_port})
        yield runtime


async def serve_until_signal(roles: Collection[str], settings: ServerSettings) -> None:
    async with serving(roles, settings) as runtime:
        await run_until_signal(runtime)


async def run_until_signal(runtime: Runtime) -> None:
    """For a process that has started its roles, and does nothing else."""
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    tune_process()
    waits = [asyncio.create_task(event.wait()) for event in (stop, runtime.failed)]
    await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
    if runtime.failed.is_set():
        raise SetupError("A background task died. The log above has the cause.")


def tune_process() -> None:
    """For a process that does nothing but serve, once it has started."""
    asyncio.get_running_loop().set_default_executor(FairThreads(share=max(2, os.cpu_count() or 1)))
    # Each time the event loop wakes, it waits this long for a busy thread to give up the interpreter's lock.
    sys.setswitchinterval(0.0005)
    # Spares every later garbage collection a walk over all that was imported, and makes them rarer.
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)
    # Once glibc has freed a block this large it keeps twice as much in hand, and stops returning memory to the
    # kernel after every request only to fault it in again.
    bytes(2 * MIB)


@asynccontextmanager
async def open_database(settings: ServerSettings) -> AsyncIterator[Database]:
    if not settings.database_url:
        raise SetupError("Set AFTERTURN_DATABASE_URL to a Postgres with pgvector, or use `afterturn up`.")
    async with _opened(Database(settings.database_url.get_secret_value(), settings.database_pool_size)) as db:
        yield db


@asynccontextmanager
async def open_access_database(settings: ServerSettings) -> AsyncIterator[Database | None]:
    """None if principals and tokens are in the process's own database."""
    url, db = settings.access_database_url, None
    async with AsyncExitStack() as stack:
        try:
            if url and url != settings.database_url:
                db = await stack.enter_async_context(_opened(Database(url.get_secret_value(), _ACCESS_CONNECTIONS)))
        except SetupError as error:
            raise SetupError(str(error).replace("AFTERTURN_DATABASE_URL", "AFTERTURN_ACCESS_DATABASE_URL")) from None
        yield db


@asynccontextmanager
async def _opened(db: Database) -> AsyncIterator[Database]:
    await db.open()
    try:
        yield db
    finally:
        await db.close()


def _remote_addresses(roles: Collection[str], settings: ServerSettings) -> dict[str, str]:
    if unknown := set(roles) - set(ROLES):
        raise SetupError(f"There is no role {min(unknown)!r}. Choose from: {', '.join(ROLES)}.")
    configured = {
        "sessions": settings.sessions_address,
        "memory": settings.memory_address,
        "recall": settings.recall_address or settings.memory_address,
        "pipelines": settings.pipelines_address,
    }
    addresses = {role: address for role, address in configured.items() if address and role not in roles}
    if set(roles) == {"gateway"} and not addresses:
        raise SetupError("Set AFTERTURN_SESSIONS_ADDRESS, AFTERTURN_MEMORY_ADDRESS and AFTERTURN_PIPELINES_ADDRESS.")
    if {"pipelines", "worker"} & set(roles) or ("recall" in roles and "memory" not in roles):
        for role in sorted({"sessions", "memory"} - set(roles)):
            if role not in addresses or not settings.internal_token:
                raise SetupError(f"Set AFTERTURN_{role.upper()}_ADDRESS and AFTERTURN_INTERNAL_TOKEN to reach {role}.")
    return addresses


@asynccontextmanager
async def _listening(runtime: Runtime, *, forward: bool) -> AsyncIterator[None]:
    """With `forward`, the gRPC port also offers the public methods of remote services."""
    settings, router = runtime.settings, runtime.router
    forwarded = [method for method in router.remote_methods if forward and method.http is not None]
    started: list[GrpcServer | HttpServer] = []
    try:
        if settings.port is not None:
            http_server = HttpServer(with_probes(runtime), settings)
        if settings.grpc_port is not None or settings.grpc_socket:
            grpc_server = GrpcServer(runtime, [*router.local_methods, *forwarded])
            runtime.grpc_port = await grpc_server.start()
            started.append(grpc_server)
        # Last, so that /readyz never answers before the gRPC port is open.
        if settings.port is not None:
            runtime.port = await http_server.start(settings.port)
            started.append(http_server)
        yield
    finally:
        runtime.draining = True
        await asyncio.gather(*(server.stop() for server in started))
