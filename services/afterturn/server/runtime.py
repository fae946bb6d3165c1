"""What the roles in one process share."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from typing import Any, TypeVar

from afterturn.access.authenticator import Authenticator
from afterturn.db import migrations
from afterturn.db.database import Database
from afterturn.errors import ApiError
from afterturn.limits import MIB
from afterturn.rpc.capacity import Capacity
from afterturn.server.asgi import App
from afterturn.server.router import Router
from afterturn.server.settings import ServerSettings

Resource = TypeVar("Resource")

log = logging.getLogger(__name__)

_READINESS_SECONDS = 4


class Runtime:
    def __init__(self, settings: ServerSettings, db: Database | None, access_db: Database | None) -> None:
        self.settings = settings
        self._db, self._access_db = db, access_db
        self.router = Router(Authenticator(access_db, settings) if access_db else None, settings)
        self.capacity = Capacity(settings.max_concurrent_requests, settings.max_buffered_mib * MIB)
        # Each raises an ApiError while the API cannot work.
        self.readiness_checks: list[Callable[[], Awaitable[object]]] = []
        # What the HTTP port serves besides the probes.
        self.http_app: App | None = None
        self.port: int | None = None
        self.grpc_port: int | None = None
        self.draining = False
        # Set when a background task has died, and the process should end.
        self.failed = asyncio.Event()
        # Closes what `open_once` has opened.
        self.shared = AsyncExitStack()
        self.shared.callback(self.router.close)
        self._opened: dict[object, Any] = {}
        self._tasks: set[asyncio.Task[object]] = set()

    @property
    def db(self) -> Database:
        assert self._db, "the gateway has no database"
        return self._db

    @property
    def access_db(self) -> Database:
        """Where principals and tokens are. The same as `db`, unless services have databases of their own."""
        return self._access_db or self.db

    async def migrate(self, schema: str, db: Database | None = None) -> None:
        step = migrations.migrate if self.settings.auto_migrate else migrations.require_migrated
        await step(db or self.db, schema)

    async def open_once(self, opener: Callable[[], AbstractAsyncContextManager[Resource]]) -> Resource:
        """For what several roles need and is too large to have twice, such as a model."""
        if opener not in self._opened:
            self._opened[opener] = await self.shared.enter_async_context(opener())
        resource: Resource = self._opened[opener]
        return resource

    def spawn(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[object]:
        """Runs in the background until the process stops. If it raises, the process ends."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._reap)
        return task

    def repeat(self, duty: Callable[[], Awaitable[object]], *, seconds: float) -> None:
        """Runs a duty now, and again after each pause. A failure is logged, and the next round tries again."""

        async def loop() -> None:
            while True:
                try:
                    await duty()
                except Exception as error:
                    name = getattr(duty, "__qualname__", "")
                    log.warning("background duty failed", extra={"duty": name}, exc_info=error)
                await asyncio.sleep(seconds)

        self.spawn(loop())

    async def cancel_tasks(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def readiness_problem(self) -> str | None:
        if self.draining:
            return "The server is stopping."
        try:
            async with asyncio.timeout(_READINESS_SECONDS):
                for check in self.readiness_checks:
                    await check()
        except ApiError as error:
            return str(error)
        except TimeoutError:
            return "The database or a service does not answer."
        return None

    def _reap(self, task: asyncio.Task[object]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("background task died", exc_info=error)
            self.failed.set()
