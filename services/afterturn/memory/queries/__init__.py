"""The SQL for actors, entries and history."""
