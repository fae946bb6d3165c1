"""SQL for a store's layout: the paths that enough actors share for none of them to be private."""

from afterturn.db.database import Database

_MIN_ACTORS = 3
_MAX_PATHS = 50
# Counting stops here, so that it costs the same in a store of any size.
_MAX_COUNT = 200


async def shared_paths(db: Database, store_uid: int) -> list[str]:
    """Commonest first."""
    rows = await db.fetch(
        f"""SELECT path FROM (SELECT * FROM memory.shared_paths WHERE store_uid = $1
                              ORDER BY actor_count DESC LIMIT {_MAX_PATHS}) shared,
                LATERAL (SELECT path FROM memory.entries
                         WHERE store_uid = $1 AND md5(path) = path_md5 COLLATE "C" ORDER BY actor_uid LIMIT 1) example
            ORDER BY actor_count DESC, path""",
        store_uid,
    )
    return [row["path"] for row in rows]


async def stores_to_count(db: Database) -> list[int]:
    return [row["store_uid"] for row in await db.fetch("SELECT DISTINCT store_uid FROM memory.paths_to_count")]


async def count_paths(db: Database, store_uid: int) -> None:
    """Counts the actors of the paths at which an entry was created or deleted since the last time."""
    async with db.transaction() as connection:
        # One count of a store at a time, and none while it is being deleted. Writers take a weaker lock on this row.
        await connection.execute("SELECT FROM memory.stores WHERE uid = $1 FOR NO KEY UPDATE", store_uid)
        await connection.execute(
            f"""WITH noted AS (DELETE FROM memory.paths_to_count WHERE store_uid = $1 RETURNING path_md5),
                counted AS (
                    SELECT path_md5, (SELECT count(*) FROM (
                        SELECT DISTINCT actor_uid FROM memory.entries
                        WHERE store_uid = $1 AND md5(path) = path_md5 COLLATE "C"
                        ORDER BY actor_uid LIMIT {_MAX_COUNT}) actors) AS actor_count
                    FROM (SELECT DISTINCT path_md5 FROM noted) paths),
                private AS (
                    DELETE FROM memory.shared_paths
                    WHERE store_uid = $1
                      AND path_md5 IN (SELECT path_md5 FROM counted WHERE actor_count < {_MIN_ACTORS}))
                INSERT INTO memory.shared_paths AS shared SELECT $1, * FROM counted WHERE actor_count >= {_MIN_ACTORS}
                ON CONFLICT (store_uid, path_md5) DO UPDATE SET actor_count = excluded.actor_count
                WHERE shared.actor_count <> excluded.actor_count""",
            store_uid,
        )
