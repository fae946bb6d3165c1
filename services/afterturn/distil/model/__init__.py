"""The distiller that asks a language model."""
