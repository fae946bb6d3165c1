"""Turns conversations into edits of memory, without a database. A distiller proposes; this code decides."""
