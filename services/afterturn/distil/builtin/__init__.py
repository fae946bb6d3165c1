"""The distiller that needs no language model: it selects the user's own sentences, so it cannot invent."""
