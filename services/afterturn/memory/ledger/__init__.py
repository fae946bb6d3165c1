"""The MemoryLedger service: how pipelines and extractions read an actor and commit."""
