"""A pytest plugin that swaps the tests' Postgres for the oldest one supported: `pytest -p tests.postgres.oldest`."""

from afterturn.db.embedded import binaries, server
from afterturn.db.requirements import OLDEST_PGVECTOR, OLDEST_POSTGRES

binaries.MAJOR_VERSION = OLDEST_POSTGRES
binaries.PACKAGES = (f"postgresql {OLDEST_POSTGRES}.*", f"pgvector >={'.'.join(map(str, OLDEST_PGVECTOR))}")
server.INITDB_OPTIONS = ("--username", server.USER, "--auth", "trust", "--encoding", "UTF8", "--locale", "C.UTF-8")
