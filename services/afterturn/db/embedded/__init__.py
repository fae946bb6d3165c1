"""A private Postgres with pgvector, for people who have none."""

from afterturn.db.embedded.server import EmbeddedPostgres, embedded_postgres

__all__ = ["EmbeddedPostgres", "embedded_postgres"]
