"""The last segment of a fact's name."""

import secrets


def new_fact_id() -> str:
    """Random, so that a worker can name a fact before it is stored, and no restore can give a name twice."""
    return secrets.token_hex(10)
