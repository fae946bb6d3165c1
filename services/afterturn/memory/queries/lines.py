"""SQL for the lines of entries, now and in history."""

from collections import defaultdict
from collections.abc import Sequence

from afterturn.db.database import Queryable
from afterturn.formats import fact_lines
from afterturn.memory.fact import Fact
from afterturn.memory.lines import Line
from afterturn.memory.queries import facts
from afterturn.memory.queries.actors import LockedActor
from afterturn.memory.revision import Delta
from afterturn.memory.undo import Sides


def around_change(actor_uid: str, entry_id: str, change_uid: str) -> str:
    """An entry's lines, with whether each stood `before` a change and `after` it. The arguments are SQL."""
    of_entry = f"FROM memory.lines WHERE actor_uid = {actor_uid} AND entry_id = {entry_id} AND added_by <= {change_uid}"
    return f"""SELECT *, added_by < {change_uid} AS before, removed_by IS DISTINCT FROM {change_uid} AS after
               FROM (SELECT * {of_entry} AND removed_by IS NULL
                     UNION ALL SELECT * {of_entry} AND removed_by >= {change_uid}) lines"""


async def current(
    db: Queryable, store_uid: int, actor_id: str, entry_ids: Sequence[str], last: int | None = None
) -> tuple[dict[str, list[Line]], dict[str, Fact]]:
    """The entries' lines, or only the `last` few of each, and their facts."""
    lines: dict[str, list[Line]] = {entry_id: [] for entry_id in entry_ids}
    held: dict[str, Fact] = {}
    if not entry_ids:
        return lines, held
    rows = await db.fetch(
        f"""SELECT wanted, raw, l.heading AS line_heading, l.position AS line_position, f.*
            FROM unnest($3::text[]) wanted, LATERAL (
                SELECT * FROM memory.lines WHERE entry_id = wanted COLLATE "C" AND removed_by IS NULL
                AND actor_uid = (SELECT uid FROM memory.actors WHERE store_uid = $1 AND actor_id = $2)
                ORDER BY position DESC LIMIT $4) l
            LEFT JOIN LATERAL (SELECT {facts.COLUMNS} FROM memory.facts WHERE store_uid = $1 AND id = fact_id LIMIT 1) f
                ON true
            ORDER BY l.position""",
        store_uid,
        actor_id,
        entry_ids,
        last,
    )
    for row in rows:
        lines[row["wanted"]].append(
            Line(row["raw"], row["text"] or "", row["line_heading"], row["id"], row["line_position"])
        )
        if row["id"]:
            held[row["id"]] = facts.from_row(row)
    return lines, held


async def sides(actor: LockedActor, entry_ids: Sequence[str], change_uid: int) -> dict[str, Sides]:
    rows = await actor.connection.fetch(
        f"""SELECT l.* FROM unnest($2::text[]) wanted, LATERAL ({around_change("$1", 'wanted COLLATE "C"', "$3")}) l
            ORDER BY position""",
        actor.uid,
        entry_ids,
        change_uid,
    )
    found: defaultdict[str, Sides] = defaultdict(lambda: ([], []))
    for row in rows:
        text = "".join(fact_lines.facts(row["raw"])) if row["fact_id"] else ""
        line = Line(row["raw"], text, row["heading"], row["fact_id"], row["position"])
        for side, stood in zip(found[row["entry_id"]], (row["before"], row["after"]), strict=True):
            if stood:
                side.append(line)
    return {entry_id: found[entry_id] for entry_id in entry_ids}


async def save(actor: LockedActor, delta: Delta, change_uid: int) -> None:
    """Removals go first, since they may free a position."""
    if delta.removed_lines:
        await actor.connection.execute(
            """UPDATE memory.lines SET removed_by = $2 WHERE ctid = ANY(ARRAY(
                   SELECT (SELECT ctid FROM memory.lines WHERE actor_uid = $1 AND entry_id = gone.id COLLATE "C"
                           AND position = gone.position AND removed_by IS NULL)
                   FROM unnest($3::text[], $4::bigint[]) gone (id, position)))""",
            actor.uid,
            change_uid,
            *zip(*((entry_id, line.position) for entry_id, line in delta.removed_lines), strict=True),
        )
    if delta.added_lines:
        added = (
            (entry_id, line.position, line.fact_id, line.heading, line.raw) for entry_id, line in delta.added_lines
        )
        await actor.connection.execute(
            """INSERT INTO memory.lines (actor_uid, added_by, entry_id, position, fact_id, heading, raw)
               SELECT $1, $2, * FROM unnest($3::text[], $4::bigint[], $5::text[], $6::text[], $7::text[])""",
            actor.uid,
            change_uid,
            *zip(*added, strict=True),
        )
