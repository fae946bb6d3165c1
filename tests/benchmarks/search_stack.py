"""`afterturn up` for the search benchmarks, with a way to see when embedding has caught up."""

import asyncio
import os
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

import asyncpg

from afterturn.db.embedded import embedded_postgres
from tests.support.processes import up

STORE = "benchmark"


@asynccontextmanager
async def search_stack():
    """Yields the server, a client and a database connection. The caller's model settings apply."""
    prefixes = ("AFTERTURN_EMBEDDING_", "AFTERTURN_RERANKER_")
    models = {name: value for name, value in os.environ.items() if name.startswith(prefixes)}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        async with embedded_postgres(Path(folder, "postgres")) as postgres:
            server = up(Path(folder, "data"), database_url=postgres.url)
            server.env |= models
            async with server, server.client() as client:
                await client.create_memory_store(STORE)
                db = await asyncpg.connect(postgres.url)
                try:
                    yield server, client, db
                finally:
                    await db.close()


async def embedded(db):
    while await db.fetchval("SELECT EXISTS (SELECT FROM memory.embedding_queue)"):
        await asyncio.sleep(0.1)
