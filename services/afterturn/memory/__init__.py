"""Long-term memory: entries, their sources and history, and the ledger that pipelines commit through."""
