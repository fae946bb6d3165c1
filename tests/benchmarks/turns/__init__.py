"""A whole turn of each framework, with a model that answers at once, and a bare turn with no framework.

Each module's `store` is an async context manager that takes a database's URL for the framework's own store, a server
for Afterturn, or None for a store in memory. It gives `open_session(messages)`, which gives that session's `turn()`.
"""
