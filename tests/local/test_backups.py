"""Backups of a database that Afterturn does not run. `test_up.py` covers the embedded one."""

import asyncpg
import pytest

from afterturn.errors import SetupError
from afterturn.local.backups import backup, restore
from tests.support.api import unique
from tests.support.stack import create_database, running


async def test_a_user_who_is_no_superuser_restores_data_tokens_and_grants(postgres, database_url, tmp_path):
    file = tmp_path / "afterturn.dump"
    async with running(database_url, ["gateway", "sessions"]) as stack:
        store, (principal, reader) = await stack.rest.session_store(), await stack.rest.principal()
        await stack.rest.grant(store, principal, "READ")
        session = await stack.rest.session(store, "ana", "kept")
        await stack.db.execute("CREATE EXTENSION vector")
        await backup(file, tmp_path, database_url)
        await stack.rest.append(session, "after the backup")

    empty_url, owner = await create_database(postgres), unique("owner")
    connection = await asyncpg.connect(empty_url)
    name = await connection.fetchval("SELECT current_database()")
    await connection.execute(
        f'CREATE USER "{owner}"; ALTER DATABASE {name} OWNER TO "{owner}"; CREATE EXTENSION vector'
    )
    await connection.close()
    owners_url = empty_url.replace("afterturn@", f"{owner}:p%40ss@")
    await restore(file, tmp_path, owners_url)
    async with running(owners_url, ["gateway", "sessions"]) as stack:
        assert await stack.rest.using(reader.token).history(session) == ["kept"]


async def test_a_failed_backup_names_its_cause_and_keeps_the_earlier_file(tmp_path):
    file = tmp_path / "afterturn.dump"
    file.write_text("earlier")
    with pytest.raises(SetupError, match="holds no database"):
        await backup(file, tmp_path, None)
    with pytest.raises(SetupError, match="not of the form"):
        await backup(file, tmp_path, f"postgersql:///db?host={tmp_path}")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]
