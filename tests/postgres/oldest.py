"""A pytest plugin that swaps the tests' Postgres for an old one: `pytest -p tests.postgres.oldest`."""

from afterturn.db.embedded import binaries, server
from afterturn.db.requirements import OLDEST_PGVECTOR

# For Postgres 15, the oldest supported, conda-forge has no pgvector that is new enough.
binaries.MAJOR_VERSION = 16
binaries.PACKAGES = (f"postgresql {binaries.MAJOR_VERSION}.*", f"pgvector =={'.'.join(map(str, OLDEST_PGVECTOR))}")
server.INITDB_OPTIONS = ("--username", server.USER, "--auth", "trust", "--encoding", "UTF8", "--locale", "C.UTF-8")
