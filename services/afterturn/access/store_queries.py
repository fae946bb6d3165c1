"""SQL for one service's table of stores, and for the grants on them."""

from afterturn.access import queries
from afterturn.access.call import Principal
from afterturn.db.database import Database, Row
from afterturn.rpc.paging import Key
from afterturn.v1.access_pb2 import StorePrincipal

_GRANTED = """(SELECT coalesce(max(permission), 0) FROM access.grants
               WHERE store_schema = $1 AND store_uid = s.uid AND principal_name = $2 AND principal_type IN (0, $3)
                 AND after_deletion >= CASE principal_type WHEN 0 THEN $4::bigint ELSE $5 END) AS granted"""


class StoreQueries:
    def __init__(self, db: Database, access_db: Database, schema: str) -> None:
        self._access_db = access_db
        self._db = db
        self._schema = schema
        self._stores = f"{schema}.stores"

    async def find(self, store_id: str, principal: Principal) -> Row | None:
        """The store, with the level `granted` to the principal."""
        query = f"SELECT s.*, {_GRANTED} FROM {self._stores} s WHERE store_id = $6"
        return await self._db.fetchrow(query, *self._holder(principal), store_id)

    async def every(self, principal: Principal) -> list[Row]:
        query = f"SELECT uid, store_id, creator_uid, {_GRANTED} FROM {self._stores} s ORDER BY store_id"
        return await self._db.fetch(query, *self._holder(principal))

    def _holder(self, principal: Principal) -> tuple[object, ...]:
        return self._schema, principal.name, principal.type, principal.name_deleted, principal.name_and_type_deleted

    async def create(
        self, store_id: str, creator: Principal, display_name: str, description: str, metadata: dict[str, str]
    ) -> Row | None:
        return await self._db.fetchrow(
            f"""INSERT INTO {self._stores} (store_id, creator_uid, creator_name, display_name, description, metadata)
                VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING RETURNING *""",
            store_id,
            creator.uid,
            creator.name,
            display_name,
            description,
            metadata,
        )

    async def page(self, after_id: str, limit: int) -> list[Row]:
        query = f"SELECT * FROM {self._stores} WHERE store_id > $1 ORDER BY store_id LIMIT $2"
        return await self._db.fetch(query, after_id, limit)

    async def update(
        self, uid: int, display_name: str | None, description: str | None, metadata: dict[str, str] | None
    ) -> Row | None:
        return await self._db.fetchrow(
            f"""UPDATE {self._stores}
                SET display_name = coalesce($2, display_name), description = coalesce($3, description),
                    metadata = coalesce($4, metadata), update_time = now()
                WHERE uid = $1 RETURNING *""",
            uid,
            display_name,
            description,
            metadata,
        )

    async def delete(self, uid: int) -> None:
        await self._db.execute(
            f"""WITH grants AS (DELETE FROM access.grants WHERE store_schema = $1 AND store_uid = $2)
                DELETE FROM {self._stores} WHERE uid = $2""",
            self._schema,
            uid,
        )

    async def grant(self, uid: int, holder: StorePrincipal, permission: int) -> None:
        (deletion,) = await queries.last_deletions(self._access_db, [holder.name], [holder.principal_type])
        await self._db.execute(
            """INSERT INTO access.grants AS g VALUES ($1, $2, $3, $4, $5, $6)
               ON CONFLICT ON CONSTRAINT grants_pkey DO UPDATE
               SET permission = greatest(CASE WHEN g.after_deletion >= $6 THEN g.permission END, $5),
                   after_deletion = $6""",
            self._schema,
            uid,
            holder.name,
            holder.principal_type,
            permission,
            deletion,
        )

    async def revoke(self, uid: int, holder: StorePrincipal) -> None:
        await self._db.execute(
            """DELETE FROM access.grants
               WHERE store_schema = $1 AND store_uid = $2 AND principal_name = $3
                 AND ($4 = 0 OR principal_type IN (0, $4))""",
            self._schema,
            uid,
            holder.name,
            holder.principal_type,
        )

    async def grants(self, uid: int, after: Key, limit: int) -> list[Row]:
        """Deletes the void ones that it comes across."""
        while True:
            rows = await self._db.fetch(
                """SELECT * FROM access.grants
                   WHERE store_schema = $1 AND store_uid = $2 AND (principal_name, principal_type) > ($3, $4::bigint)
                   ORDER BY principal_name, principal_type LIMIT $5""",
                self._schema,
                uid,
                *after,
                limit,
            )
            holders = [row["principal_name"] for row in rows], [row["principal_type"] for row in rows]
            deletions = await queries.last_deletions(self._access_db, *holders)
            if all(row["after_deletion"] >= deletion for row, deletion in zip(rows, deletions, strict=True)):
                return rows
            await self._db.execute(
                """DELETE FROM access.grants USING unnest($3::text[], $4::smallint[], $5::bigint[]) d (name, type, uid)
                   WHERE store_schema = $1 AND store_uid = $2
                     AND principal_name = d.name AND principal_type = d.type AND after_deletion < d.uid""",
                self._schema,
                uid,
                *holders,
                deletions,
            )
