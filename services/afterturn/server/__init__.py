"""One server process: its settings, its listeners, and the one way from them to a handler."""
