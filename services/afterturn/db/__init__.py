"""Postgres: the pool, migrations, and a private server for `afterturn up`."""
