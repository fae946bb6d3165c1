import pytest

from afterturn.db.migrations import migrate
from afterturn.errors import SetupError
from afterturn.server.serve import open_database
from afterturn.server.settings import ServerSettings


@pytest.mark.parametrize(
    ("setup", "complaint"),
    [
        ("CREATE SCHEMA extensions; CREATE EXTENSION vector SCHEMA extensions", "schema extensions.*search_path"),
        ("CREATE EXTENSION vector; UPDATE pg_extension SET extversion = '0.5.1'", "pgvector 0.5.1 is too old"),
    ],
)
async def test_a_pgvector_that_cannot_serve_is_named_in_one_line(database_url, setup, complaint):
    async with open_database(ServerSettings(database_url=database_url)) as db:
        await db.execute(setup)
        with pytest.raises(SetupError, match=complaint):
            await migrate(db, "memory")
