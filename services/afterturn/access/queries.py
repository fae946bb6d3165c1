"""SQL for principals and tokens."""

import secrets
from collections.abc import Sequence
from datetime import timedelta

from afterturn.access.tokens import digest
from afterturn.db.database import Queryable, Row

ADMIN = "admin"

_DELETION = "SELECT coalesce(max(uid), 0) FROM access.deleted_principals d WHERE d.name = p.name"
_PRINCIPAL = f"p.*, ({_DELETION}) AS name_deleted, ({_DELETION} AND d.type = p.type) AS name_and_type_deleted"


async def principal_by_token(db: Queryable, secret: str) -> Row | None:
    return await db.fetchrow(
        f"""SELECT {_PRINCIPAL} FROM access.tokens t JOIN access.principals p ON p.uid = t.principal_uid
           WHERE t.sha256 = $1 AND (t.expire_time IS NULL OR t.expire_time > now())
             AND (t.parent_sha256 IS NULL OR EXISTS (SELECT FROM access.tokens WHERE sha256 = t.parent_sha256))""",
        digest(secret),
    )


async def principal_by_uid(db: Queryable, uid: int) -> Row | None:
    return await db.fetchrow(f"SELECT {_PRINCIPAL} FROM access.principals p WHERE uid = $1", uid)


async def principal_by_name(db: Queryable, name: str) -> Row | None:
    return await db.fetchrow(f"SELECT {_PRINCIPAL} FROM access.principals p WHERE name = $1", name)


async def create_principal(db: Queryable, name: str, principal_type: int, admin: bool) -> Row | None:
    return await db.fetchrow(
        "INSERT INTO access.principals (name, type, admin) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING RETURNING *",
        name,
        principal_type,
        admin,
    )


async def list_principals(db: Queryable, after_name: str, limit: int) -> list[Row]:
    return await db.fetch("SELECT * FROM access.principals WHERE name > $1 ORDER BY name LIMIT $2", after_name, limit)


async def delete_principal(db: Queryable, name: str) -> bool:
    """Its grants become void, or the next holder of the name would inherit them.

    Those in this database are also deleted, for a replica of release 0.1.0, which knows of no void grants.
    """
    return bool(
        await db.fetchval(
            """WITH principal AS (DELETE FROM access.principals WHERE name = $1 RETURNING name, type),
                    grants AS (DELETE FROM access.grants g USING principal
                               WHERE g.principal_name = $1 AND g.principal_type IN (0, principal.type))
               INSERT INTO access.deleted_principals (name, type) SELECT * FROM principal RETURNING true""",
            name,
        )
    )


async def last_deletions(db: Queryable, names: Sequence[str], types: Sequence[int]) -> list[int]:
    """For each holder of a grant, the last deletion of a principal that it matches, or 0. Type 0 matches either."""
    rows = await db.fetch(
        f"""SELECT ({_DELETION} AND p.type IN (0, d.type))
            FROM unnest($1::text[], $2::smallint[]) WITH ORDINALITY p (name, type, number) ORDER BY number""",
        names,
        types,
    )
    return [row[0] for row in rows]


async def create_token(db: Queryable, principal_name: str, secret: str, ttl: timedelta | None) -> Row | None:
    return await db.fetchrow(
        """INSERT INTO access.tokens (principal_uid, token_id, sha256, expire_time)
           SELECT uid, $2, $3, now() + $4 FROM access.principals WHERE name = $1 FOR KEY SHARE
           RETURNING *""",
        principal_name,
        secrets.token_hex(8),
        digest(secret),
        ttl,
    )


async def exchange_token(db: Queryable, parent_secret: str, secret: str, ttl: timedelta) -> Row | None:
    """Also clears away the principal's exchanged tokens that have expired."""
    return await db.fetchrow(
        """WITH parent AS (SELECT t.* FROM access.tokens t JOIN access.principals p ON p.uid = t.principal_uid
                           WHERE sha256 = $1 AND parent_sha256 IS NULL FOR KEY SHARE OF p),
                expired AS (DELETE FROM access.tokens t USING parent
                            WHERE t.principal_uid = parent.principal_uid
                              AND t.parent_sha256 IS NOT NULL AND t.expire_time < now())
           INSERT INTO access.tokens (principal_uid, token_id, sha256, expire_time, parent_sha256)
           SELECT principal_uid, $2, $3, least(expire_time, now() + $4), sha256 FROM parent
           RETURNING *""",
        digest(parent_secret),
        secrets.token_hex(8),
        digest(secret),
        ttl,
    )


async def set_admin_token(db: Queryable, secret: str) -> None:
    """Replaces the token that an earlier start configured."""
    await db.execute(
        """WITH admin AS (SELECT uid FROM access.principals WHERE name = $1 FOR NO KEY UPDATE)
           INSERT INTO access.tokens (principal_uid, token_id, sha256)
           SELECT uid, 'configured', $2 FROM admin WHERE NOT EXISTS (SELECT FROM access.tokens WHERE sha256 = $2)
           ON CONFLICT (principal_uid, token_id) DO UPDATE SET sha256 = $2, create_time = now()""",
        ADMIN,
        digest(secret),
    )


async def list_tokens(db: Queryable, principal_uid: int, after_uid: int, limit: int) -> list[Row]:
    return await db.fetch(
        """SELECT * FROM access.tokens WHERE principal_uid = $1 AND uid > $2 AND parent_sha256 IS NULL
           ORDER BY uid LIMIT $3""",
        principal_uid,
        after_uid,
        limit,
    )


async def delete_token(db: Queryable, principal_name: str, token_id: str) -> bool:
    return bool(
        await db.fetchval(
            """DELETE FROM access.tokens t USING access.principals p
               WHERE p.uid = t.principal_uid AND p.name = $1 AND t.token_id = $2 RETURNING true""",
            principal_name,
            token_id,
        )
    )
