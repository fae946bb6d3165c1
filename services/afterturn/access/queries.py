"""SQL for principals and tokens."""

import secrets
from collections.abc import Sequence
from datetime import datetime, timedelta

from afterturn.access.tokens import digest
from afterturn.db.database import Queryable, Row
from afterturn.v1.access_pb2 import READ, CreateActorTokenRequest

ADMIN = "admin"

_DELETION = "SELECT coalesce(max(uid), 0) FROM access.deleted_principals d WHERE d.name = p.name"
_PRINCIPAL = f"p.*, ({_DELETION}) AS name_deleted, ({_DELETION} AND d.type = p.type) AS name_and_type_deleted"
_WORKS = """(t.expire_time IS NULL OR t.expire_time > now())
            AND (t.parent_sha256 IS NULL OR EXISTS (SELECT FROM access.tokens WHERE sha256 = t.parent_sha256))"""
_SWEPT_AT_ONCE = 10_000


async def principal_by_token(db: Queryable, secret: str) -> Row | None:
    return await db.fetchrow(
        f"""SELECT {_PRINCIPAL} FROM access.tokens t JOIN access.principals p ON p.uid = t.principal_uid
           WHERE t.sha256 = $1 AND {_WORKS}""",
        digest(secret),
    )


async def principal_by_actor_token(db: Queryable, secret: str) -> Row | None:
    """Its maker, and what it is limited to."""
    return await db.fetchrow(
        f"""SELECT {_PRINCIPAL}, a.token_id, actor_id, permission, stores, shared_actor_ids
            FROM access.actor_tokens a JOIN access.principals p ON p.uid = a.principal_uid
            WHERE a.sha256 = $1 AND a.expire_time > now() AND (maker_sha256 IS NULL OR EXISTS (
                SELECT FROM access.tokens t WHERE t.sha256 = maker_sha256 AND {_WORKS}))""",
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


async def create_actor_token(
    db: Queryable,
    principal_uid: int,
    made_with: str | datetime,
    secret: str,
    ttl: timedelta,
    wanted: CreateActorTokenRequest,
) -> Row | None:
    """`made_with` is the maker's token, or the time at which its JWT expires."""
    maker_sha256, jwt_expiry = (digest(made_with), None) if isinstance(made_with, str) else (None, made_with)
    return await db.fetchrow(
        """INSERT INTO access.actor_tokens
           SELECT $1, $2, uid, $4, now(),
                  least(now() + $5, $6, (SELECT expire_time FROM access.tokens WHERE sha256 = $4)), $7, $8, $9, $10
           FROM access.principals WHERE uid = $3 FOR KEY SHARE RETURNING *""",
        digest(secret),
        secrets.token_hex(12),
        principal_uid,
        maker_sha256,
        ttl,
        jwt_expiry,
        wanted.permission or READ,
        wanted.actor_id,
        list(wanted.stores),
        list(wanted.shared_actor_ids),
    )


async def delete_actor_token(db: Queryable, token_id: str, maker_uid: int | None) -> bool:
    query = """DELETE FROM access.actor_tokens WHERE token_id = $1 AND principal_uid = coalesce($2, principal_uid)
               RETURNING true"""
    return bool(await db.fetchval(query, token_id, maker_uid))


async def delete_expired_actor_tokens(db: Queryable) -> None:
    query = f"""WITH gone AS (DELETE FROM access.actor_tokens WHERE sha256 = ANY(ARRAY(
                    SELECT sha256 FROM access.actor_tokens WHERE expire_time < now()
                    LIMIT {_SWEPT_AT_ONCE} FOR UPDATE SKIP LOCKED)) RETURNING true)
                SELECT count(*) FROM gone"""
    while await db.fetchval(query) == _SWEPT_AT_ONCE:
        pass
