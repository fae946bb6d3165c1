"""`afterturn up` for the search benchmarks, with a way to see when embedding has caught up."""

import asyncio
import os
import tempfile
from contextlib import asynccontextmanager, nullcontext, suppress
from pathlib import Path

import asyncpg

from afterturn.db.embedded import embedded_postgres
from afterturn.errors import AlreadyExists
from tests.support.processes import up

STORE = "benchmark"


@asynccontextmanager
async def search_stack(kept=None):
    """Yields the server, a client and a database connection. The caller's model settings apply.

    The data is thrown away afterwards, unless a folder is given in which it is `kept`.
    """
    prefixes = ("AFTERTURN_EMBEDDING_", "AFTERTURN_RERANKER_")
    models = {name: value for name, value in os.environ.items() if name.startswith(prefixes)}
    with nullcontext(kept) if kept else tempfile.TemporaryDirectory() as folder:
        Path(folder).mkdir(exist_ok=True)
        Path(folder).chmod(0o755)
        async with embedded_postgres(Path(folder, "postgres")) as postgres:
            server = up(Path(folder, "data"), database_url=postgres.url)
            server.env |= models
            async with server, server.client() as client:
                with suppress(AlreadyExists):
                    await client.create_memory_store(STORE)
                db = await asyncpg.connect(postgres.url)
                try:
                    yield server, client, db
                finally:
                    await db.close()


async def embedded(db):
    while await db.fetchval("SELECT EXISTS (SELECT FROM memory.embedding_queue)"):
        await asyncio.sleep(0.1)


async def copy_actor(db, store_id, actor_id, copies):
    """Straight into the tables, with foreign keys unchecked, since embedding a million facts would take an hour."""
    model = await db.fetchrow(
        """SELECT a.uid, store_uid FROM memory.actors a JOIN memory.stores s ON s.uid = store_uid
           WHERE store_id = $1 AND actor_id = $2""",
        store_id,
        actor_id,
    )
    await db.execute(
        f"""SET session_replication_role = replica;
            CREATE TEMPORARY TABLE others (uid bigint);
            WITH added AS (INSERT INTO memory.actors (store_uid, actor_id)
                           SELECT {model["store_uid"]}, 'other-' || generate_series(1, {copies}) RETURNING uid)
            INSERT INTO others SELECT uid FROM added"""
    )
    for table in ("entries", "facts", "lines", "embeddings"):
        described = await db.prepare(f"SELECT * FROM memory.{table}")
        columns = [column.name for column in described.get_attributes() if column.name != "uid"]
        ids = {name: f"{name} || '-' || others.uid" for name in ("id", "entry_id", "fact_id", "owner")}
        values = [{**ids, "actor_uid": "others.uid"}.get(name, name) for name in columns]
        await db.execute(
            f"""INSERT INTO memory.{table} ({", ".join(columns)}) SELECT {", ".join(values)}
                FROM others, memory.{table} WHERE actor_uid = {model["uid"]} ORDER BY others.uid"""
        )
    await db.execute(
        f"""INSERT INTO memory.paths_to_count
            SELECT store_uid, md5(path) FROM memory.entries WHERE actor_uid = {model["uid"]};
            DROP TABLE others; RESET session_replication_role; ANALYZE"""
    )
