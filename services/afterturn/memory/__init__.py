"""Long-term memory: entries, their facts and history, and the ledger that pipelines commit through."""
